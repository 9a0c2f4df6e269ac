"""Each kind of record as a table for people."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import click

from .. import wording
from ..pipeline import notes
from ..records import EventSummary, File, GalleryClock, GalleryConnection, PlacedBy, SubEvent
from ..subevents.naming import is_dated
from ..text import printable
from .printing import show_columns, show_table, warn


def show_records(records: Sequence) -> None:
    if not records:
        warn("Nothing found.")
    elif isinstance(records[0], File):
        _files(records)
    elif isinstance(records[0], EventSummary):
        _events(records)
    else:
        tables: dict[type, Callable] = {
            GalleryClock: show_clocks,
            GalleryConnection: _connections,
            SubEvent: show_subevents,
        }
        by_event = defaultdict(list)
        for record in records:
            by_event[record.event].append(record)
        for event, own in by_event.items():
            click.secho(printable(event), bold=True)
            tables[type(own[0])](own)


def show_clocks(clocks: Sequence[GalleryClock]) -> None:
    rows = [(wording.sentence(clock), clock.files, clock.clock_status) for clock in clocks]
    show_table(("Clock", "Files", "Status"), rows)
    if any(clock.note == notes.UNANCHORED for clock in clocks):
        click.echo("Name the right clock with --reference, or on the page of semsync serve.")
    elif any(clock.note == notes.UNMATCHED or clock.clock_status == "likely" for clock in clocks):
        click.echo("To settle a clock that is in doubt, use semsync serve or semsync decide.")


def _connections(connections: Sequence[GalleryConnection]) -> None:
    numbers = {
        "Magnitude": [f"{own.magnitude:.3f}" for own in connections],
        "Matches": [str(own.matches) for own in connections],
        "Spread": [wording.duration(own.spread_s) for own in connections],
    }
    names = {"Gallery": [own.a for own in connections], "With": [own.b for own in connections]}
    show_columns(names | numbers, right=list(numbers))


def _events(events: Sequence[EventSummary]) -> None:
    rows = [(e.event, _days(e), e.files, e.contributors, e.galleries, e.subevents, e.path) for e in events]
    show_table(("Event", "When", "Files", "People", "Cameras", "Sub-events", "Folder"), rows)


def show_subevents(subevents: Sequence[SubEvent]) -> None:
    rows = [(s.position, _called(s), wording.duration(_length_s(s)), s.files, s.galleries, s.id) for s in subevents]
    show_table(("No.", "Sub-event", "Length", "Files", "Cameras", "Id"), rows)


def _called(subevent: SubEvent) -> str:
    return subevent.name if is_dated(subevent.name) else f"{subevent.start:%Y-%m-%d %H:%M} {subevent.name}"


def _files(files: Sequence[File]) -> None:
    columns = {
        "Time": [_time(file) for file in files],
        "Status": [str(file.clock_status) for file in files],
        "Sub-event": [str(file.subevent or "-") for file in files],
        "Contributor": [file.contributor or "-" for file in files],
        "Kind": [f"{f.kind} {wording.duration(f.duration_s)}" if f.duration_s else f.kind for f in files],
        "Id": [str(file.id) for file in files],
        "Path": [str(file.path) for file in files],
    }
    show_columns(columns)


def _time(file: File) -> str:
    if not file.time:
        return "undated"
    if file.day_only:
        return f"{file.time.date()} (day only)"
    if file.placed_by is PlacedBy.LOOK:
        return f"{file.time.replace(tzinfo=None).isoformat(' ', 'minutes')} (by look)"
    return file.time.isoformat(" ", "seconds")


def _days(event: EventSummary) -> str:
    days = " to ".join(dict.fromkeys(str(time.date()) for time in (event.start, event.end) if time))
    return (days if event.anchored else f"{days} (unconfirmed)") if days else "undated"


def _length_s(subevent: SubEvent) -> float:
    start, end = subevent.start, subevent.end
    if None in (start.tzinfo, end.tzinfo):
        start, end = start.replace(tzinfo=None), end.replace(tzinfo=None)
    return (end - start).total_seconds()
