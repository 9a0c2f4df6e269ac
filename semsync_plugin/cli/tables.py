"""Results for people to read. Every name goes out as plain text, never as markup."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

import click
from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from .. import wording
from ..errors import SemsyncError
from ..records import Change, EventReport, File, GalleryClock, GalleryConnection, Notice, State, SubEvent
from ..text import counted, printable

_STYLES = {"reference": "bold", "trusted": "green", "synced": "green", "likely": "yellow", "unsynced": "red"}
_NUMBERS = {"Files", "Cameras", "Id", "Magnitude", "Matches", "Spread"}


def warn(message: str) -> None:
    click.secho(printable(message), fg="yellow", err=True)


def troubles(report: EventReport) -> list[str]:
    skipped = [Notice(report.event, State.SKIPPED, file.path, file.cause) for file in report.skipped]
    return [trouble(notice) for notice in skipped + report.notices]


def trouble(notice: Notice) -> str:
    return f"{notice.state.capitalize()} {notice.path}: {notice.cause}"


def stop_if_failed(notices: Iterable[Notice]) -> None:
    if failed := sum(notice.state is State.FAILED for notice in notices):
        raise SemsyncError(f"{counted(failed, 'failure')}, named above. Everything else was done.")


def change_lines(changes: Sequence[Change], dry_run: bool) -> list[str]:
    """A dry run lists each write; a real one counts them."""
    if dry_run:
        return [f"Would {c.action} {c.path}" + (f" to {c.to}" if c.to else "") for c in changes]
    counts = ", ".join(f"{count:,} {action}d" for action, count in Counter(c.action for c in changes).items())
    return [f"Files and folders: {counts}."] if changes else []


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
        rows = [
            (f"{s.position}. {s.start:%a %Y-%m-%d %H:%M}", wording.duration(_length_s(s)), s.files, s.galleries, s.id)
            for s in subevents
        ]
        show_table(("Sub-event", "Length", "Files", "Cameras", "Id"), rows)


def show_records(records: Sequence) -> None:
    if not records:
        warn("Nothing found.")
    elif isinstance(records[0], File):
        _files(records)
    else:
        for event in Counter(record.event for record in records):
            click.secho(printable(event), bold=True)
            own = [record for record in records if record.event == event]
            (_clocks if isinstance(records[0], GalleryClock) else _connections)(own)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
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


def _connections(connections: Sequence[GalleryConnection]) -> None:
    rows = [(c.a, c.b, f"{c.magnitude:.3f}", c.matches, wording.duration(c.spread_s)) for c in connections]
    show_table(("Gallery", "With", "Magnitude", "Matches", "Spread"), rows)


def _files(files: Sequence[File]) -> None:
    """Plain columns: this list can be very long, and a path must stay on one line."""
    rows = [("Time", "Status", "Sub-event", "Contributor", "Path")]
    rows += [
        (_time(f.time), f.clock_status, str(f.subevent or "-"), printable(f.contributor or "-"), printable(f.path))
        for f in files
    ]
    widths = [max(map(cell_len, column)) for column in list(zip(*rows, strict=True))[:-1]]
    click.echo("\n".join("  ".join([*map(set_cell_size, row, widths), row[-1]]) for row in rows))


def _time(time: datetime | None) -> str:
    return time.isoformat(" ", "seconds") if time else "undated"


def _length_s(subevent: SubEvent) -> float:
    start, end = subevent.start, subevent.end
    if None in (start.tzinfo, end.tzinfo):
        start, end = start.replace(tzinfo=None), end.replace(tzinfo=None)
    return (end - start).total_seconds()
