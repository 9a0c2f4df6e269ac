"""What a run did, and what went wrong, for people to read."""

from collections import Counter
from collections.abc import Iterable, Sequence

import click

from ..api import Catalog
from ..errors import SemsyncError
from ..records import Change, EventReport, Notice, State
from ..text import counted, printable
from . import tables
from .printing import warn


def troubles(report: EventReport) -> list[str]:
    skipped = [Notice(report.event, State.SKIPPED, file.path, file.cause) for file in report.skipped]
    return trouble_lines(skipped + report.notices)


def trouble_lines(notices: Iterable[Notice]) -> list[str]:
    """On a server, one cause such as a missing key can hold for thousands of files. Those share a line."""
    alike: dict[object, list[Notice]] = {}
    for notice in notices:
        alike.setdefault(notice if notice.path.is_absolute() else (notice.state, notice.cause), []).append(notice)
    return [trouble(first, len(more)) for first, *more in alike.values()]


def trouble(notice: Notice, more: int = 0) -> str:
    return f"{notice.state.capitalize()} {notice.path}{f' and {more:,} more' if more else ''}: {notice.cause}"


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


def show_report(report: EventReport, catalog: Catalog) -> None:
    for line in troubles(report):
        warn(line)
    summary = counted(report.files, "photo") if report.files else "no photos"
    skipped_count = f", {len(report.skipped):,} skipped" if report.skipped else ""
    click.secho(printable(f"{report.event}: {summary}{skipped_count}"), bold=True)
    if not report.files:  # a folder that was refused is not in the catalog
        return
    tables.show_clocks(catalog.clocks(report.path))
    if subevents := catalog.subevents(report.path):
        tables.show_subevents(subevents)
