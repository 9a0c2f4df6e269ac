"""Taking back what was written outside the catalog."""

from os import PathLike
from pathlib import Path

from sqlite_utils import Database

from ..catalog import events, ledger, notices, publishing
from ..errors import SemsyncError
from ..pipeline import sources
from ..pipeline.settings import HOSTS
from ..records import Notice, State, UndoReport
from ..text import folded
from . import albums, immich, sidecars
from .writer import Writer


def undo(db: Database, name: str | PathLike[str] | None, dry_run: bool) -> UndoReport:
    """For one event or for all. One that the catalog has forgotten is named by its path."""
    written = ledger.writers(db)
    only = None if name is None else Path(name) if Path(name) in dict(written) else Path(name).resolve()
    if name is not None and only not in dict(written):
        only = _called(db, name, [path for path, plugin in written if plugin == immich.Immich.name])
    report = UndoReport([], [])
    for event_path, plugin in written:
        if only not in (None, event_path):
            continue
        writer, rows = Writer(db, event_path, plugin, dry_run), ledger.rows(db, event_path, plugin)
        event = events.at(db, event_path)
        if plugin in HOSTS:
            sources.at(db, event_path).withdraw(writer)
        elif plugin == albums.NAME:
            for place in {row.place for row in rows}:
                albums.Albums(Path(place)).withdraw(event_path, writer)
        elif plugin != sidecars.NAME:
            for row in rows:
                with writer.attempt(row.path):
                    writer.restore(row)
        elif event and not any(event_path.glob("*")):
            cause = "it is offline or has gone, so its sidecars stay on record. If it has moved, sync it and undo again"
            writer.problems.append((State.OFFLINE, event_path, cause))
        else:
            sidecars.trace(event_path, rows, {row.path for row in rows})
            for row in rows:
                sidecars.withdraw(writer, row, event_path if event else None)
        if event and not dry_run:
            publishing.reset(db, event, plugin)
            notices.replace(db, event_path, "publishing", [])
        report.changes.extend(writer.changes)
        report.notices.extend(Notice(event.name if event else event_path.name, *p) for p in writer.problems)
    return report


def _called(db: Database, name: str | PathLike[str], on_immich: list[Path]) -> Path:
    """An event keeps its first name, and its album may have another by now."""
    try:
        return events.find(db, name).path
    except SemsyncError:
        wanted = folded(str(name).strip())
        fitting = [path for path in on_immich if folded(immich.stored(db, path).present_name() or "") == wanted != ""]
        if len(fitting) != 1:
            raise
        return fitting[0]
