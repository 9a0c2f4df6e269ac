"""What is pending, skipped, offline or failing, and why."""

from collections.abc import Iterable
from pathlib import Path

from sqlite_utils import Database

from ..records import Notice, State
from ..text import printable
from .database import writing

Problem = tuple[State, Path, str]


def replace(db: Database, event_path: Path, source: str, problems: Iterable[Problem]) -> None:
    """Each stage replaces its own notices. If they are the same, nothing is written."""
    key = [printable(event_path), source]
    rows = sorted({(str(state), printable(path), printable(cause)) for state, path, cause in problems})
    if rows != sorted(db.execute("SELECT state, path, cause FROM notices WHERE event_path = ? AND source = ?", key)):
        with writing(db):
            db.execute("DELETE FROM notices WHERE event_path = ? AND source = ?", key)
            db.conn.executemany(
                "INSERT INTO notices (event_path, source, state, path, cause) VALUES (?, ?, ?, ?, ?)",
                [(*key, *row) for row in rows],
            )


def clear(db: Database, event_path: Path | None = None, source: str | None = None) -> None:
    """Those of one event, or those of one source."""
    with writing(db):
        db.execute(
            "DELETE FROM notices WHERE event_path = ? OR source = ?", [event_path and printable(event_path), source]
        )


def every(db: Database, event_path: Path | None = None, waiting: bool = True) -> list[Notice]:
    """`waiting` includes the files that a watcher is waiting for."""
    rows = db.execute(
        """SELECT DISTINCT name, event_path, state, found.path, cause FROM (
            SELECT event_path, state, path, cause FROM notices WHERE :waiting OR source != 'waiting'
            UNION ALL SELECT events.path, 'skipped', events.path || '/' || skipped.path, cause
            FROM skipped JOIN events ON events.id = event_id
            UNION ALL SELECT path, 'pending', path, 'its update has not finished' FROM events
            WHERE solved_for IS NULL AND EXISTS (SELECT 1 FROM files WHERE event_id = events.id)
        ) AS found LEFT JOIN events ON events.path = event_path
        WHERE :path IS NULL OR event_path = :path ORDER BY event_path, state, found.path""",
        {"path": event_path and printable(event_path), "waiting": waiting},
    )
    return [
        Notice(name or Path(folder).name, State(state), Path(path), cause) for name, folder, state, path, cause in rows
    ]


def wake(db: Database) -> None:
    with writing(db):
        db.execute("UPDATE wakeups SET count = count + 1")


def others_commits(db: Database) -> int:
    """A number that changes whenever another connection commits."""
    return int(db.execute("PRAGMA data_version").fetchone()[0])
