"""Results for people to read. Every name goes out as plain text, never as markup."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import click

from .. import wording
from ..errors import SemsyncError
from ..hosts.names import is_dated
from ..pipeline import notes
from ..records import (
    Change,
    EventReport,
    EventSummary,
    File,
    GalleryClock,
    GalleryConnection,
    Notice,
    PlacedBy,
    State,
    SubEvent,
)
from ..text import counted, printable

_STYLES = {"reference": "bold", "trusted": "green", "synced": "green", "likely": "yellow", "unsynced": "red"}
_NUMBERS = {"Files", "Cameras", "People", "Sub-events", "No.", "Id", "Magnitude", "Matches", "Spread"}


def warn(message: str) -> None:
    click.secho(printable(message), fg="yellow", err=True)


def troubles(report: EventReport) -> list[str]:
    skipped = [Notice(report.event, State.SKIPPED, file.path, file.cause) for file in report.skipped]
    return trouble_lines(skipped + report.notices)


def trouble_lines(notices: Iterable[Notice]) -> list[str]:
    """On a server, one cause such as a missing key can hold for thousands of files. Those share a line."""
    alike: dict[object, list[Notice]] = {}
    for notice in notices:
        alike.setdefault(notice if notice.path.is_absolute() else (notice.state, notice.cause), []).append(notice)
    return [
        f"{first.state.capitalize()} {first.path}{f' and {len(more):,} more' if more else ''}: {first.cause}"
        for first, *more in alike.values()
    ]


def trouble(notice: Notice) -> str:
    return f"{notice.state.capitalize()} {notice.path}: {notice.cause}"


def stop_if_failed(notices: Iterable[Notice]) -> None:
    if failed := sum(notice.state is State.FAILED for notice in notices):
        raise SemsyncError(f"{counted(failed, 'failure')}, named above. Everything else was done.")


def change_lines(changes: Sequence[Change], dry_run: bool) -> list[str]:
    """A dry run lists each write; a real one counts them."""
    if dry_run:
        return [
            f"Would {c.action} {c.path}" + (f" to {c.to}" if c.to else f": {c.detail}" if c.detail else "")
            for c in changes
        ]
    actions: dict[str, dict] = {}
    for change in changes:
        # On a server, albums lie directly below the event, and files below their owners.
        things = "Files and folders" if change.path.is_absolute() else "Times" if change.path.parts[2:] else "Albums"
        actions.setdefault(things, {})[change.path, change.action] = change.action
    return [
        f"{things}: {', '.join(f'{count:,} {action}d' for action, count in Counter(own.values()).items())}."
        for things, own in actions.items()
    ]


def show_changes(changes: Sequence[Change], dry_run: bool) -> None:
    for line in change_lines(changes, dry_run) or (["Nothing would be written."] if dry_run else []):
        click.echo(printable(line))


def show_report(report: EventReport, clocks: Sequence[GalleryClock], subevents: Sequence[SubEvent]) -> None:
    for line in troubles(report):
        warn(line)
    summary = counted(report.files, "photo") if report.files else "no photos"
    skipped_count = f", {len(report.skipped):,} skipped" if report.skipped else ""
    click.secho(printable(f"{report.event}: {summary}{skipped_count}"), bold=True)
    if clocks:
        _clocks(clocks)
    if subevents:
        _subevents(subevents)


def show_records(records: Sequence) -> None:
    if not records:
        warn("Nothing found.")
    elif isinstance(records[0], File):
        _files(records)
    elif isinstance(records[0], EventSummary):
        _events(records)
    else:
        tables: dict[type, Callable] = {GalleryClock: _clocks, GalleryConnection: _connections, SubEvent: _subevents}
        for event in Counter(record.event for record in records):
            click.secho(printable(event), bold=True)
            own = [record for record in records if record.event == event]
            tables[type(own[0])](own)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box  # slow to load, and a query's list does without it
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(name, justify="right" if name in _NUMBERS else "left", overflow="fold") for name in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
    status = headings.index("Status") if "Status" in headings else None
    for row in rows:
        table.add_row(*(Text(printable(v), _STYLES.get(str(v), "") if i == status else "") for i, v in enumerate(row)))
    console = Console()
    if not console.is_terminal:
        console.width = 400  # a pipe or a log gets each row on one line
    console.print(table)


def _clocks(clocks: Sequence[GalleryClock]) -> None:
    rows = [
        (f"{wording.gallery(c.contributor, c.camera)} {wording.verdict(c)}", c.files, c.clock_status) for c in clocks
    ]
    show_table(("Clock", "Files", "Status"), rows)
    if any(clock.note == notes.UNANCHORED for clock in clocks):
        click.echo("Name the right clock with --reference, or on the page of semsync serve.")
    elif any(clock.note == notes.UNMATCHED or clock.clock_status == "likely" for clock in clocks):
        click.echo("To settle a clock that is in doubt, use semsync serve or semsync decide.")


def _connections(connections: Sequence[GalleryConnection]) -> None:
    rows = [(c.a, c.b, f"{c.magnitude:.3f}", c.matches, wording.duration(c.spread_s)) for c in connections]
    show_table(("Gallery", "With", "Magnitude", "Matches", "Spread"), rows)


def _events(events: Sequence[EventSummary]) -> None:
    rows = [(e.event, _days(e), e.files, e.contributors, e.galleries, e.subevents, e.path) for e in events]
    show_table(("Event", "When", "Files", "People", "Cameras", "Sub-events", "Folder"), rows)


def _subevents(subevents: Sequence[SubEvent]) -> None:
    rows = [(s.position, _called(s), wording.duration(_length_s(s)), s.files, s.galleries, s.id) for s in subevents]
    show_table(("No.", "Sub-event", "Length", "Files", "Cameras", "Id"), rows)


def _called(subevent: SubEvent) -> str:
    return subevent.name if is_dated(subevent.name) else f"{subevent.start:%Y-%m-%d %H:%M} {subevent.name}"


def _files(files: Sequence[File]) -> None:
    """Plain columns: this list can be very long, and a path must stay on one line."""
    columns = [
        ["Time", *map(_time, files)],
        ["Status", *(file.clock_status for file in files)],
        ["Sub-event", *(str(file.subevent or "-") for file in files)],
        ["Contributor", *(file.contributor or "-" for file in files)],
        ["Kind", *(f"{f.kind} {wording.duration(f.duration_s)}" if f.duration_s else f.kind for f in files)],
        ["Id", *(str(file.id) for file in files)],
    ]
    paths = ["Path", *(printable(file.path) for file in files)]
    click.echo("\n".join(map("  ".join, zip(*map(_padded, columns), paths, strict=True))))


def _padded(column: Sequence[str]) -> list[str]:
    shown = {text: printable(text) for text in set(column)}
    widths = {text: _width(safe) for text, safe in shown.items()}
    widest = max(widths.values())
    return [shown[text] + " " * (widest - widths[text]) for text in column]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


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
