"""The files and folders that could not be read."""

from collections.abc import Mapping

from sqlite_utils import Database

from .events import Event


def every(db: Database, event: Event) -> dict[str, tuple[str | None, str]]:
    """For each path, its stamp (None to try it again regardless) and the cause."""
    rows = db.execute("SELECT path, stamp, cause FROM skipped WHERE event_id = ? ORDER BY path", [event.id])
    return {path: (stamp, cause) for path, stamp, cause in rows}


def replace(db: Database, event: Event, problems: Mapping[str, tuple[str | None, str]]) -> None:
    if problems != every(db, event):
        db.execute("DELETE FROM skipped WHERE event_id = ?", [event.id])
        rows = [(event.id, path, *problem) for path, problem in problems.items()]
        db.conn.executemany("INSERT INTO skipped (event_id, path, stamp, cause) VALUES (?, ?, ?, ?)", rows)
