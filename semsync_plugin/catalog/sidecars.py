"""What the sidecars said: above all, people's corrections."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from datetime import datetime

from sqlite_utils import Database

from .database import writing
from .events import Event

Key = tuple[int, str]  # file id and place
_OF_EVENT = "FROM sidecars JOIN files ON files.id = file_id WHERE event_id = ?"


@dataclass(frozen=True)
class Reading:
    path: str
    stamp: str
    corrected: str | None
    noticed_s: float
    written_s: float | None


def readings(db: Database, event: Event) -> dict[Key, Reading]:
    columns = "file_id, place, sidecars.path, sidecars.stamp, corrected, noticed_s, written_s"
    return {(row[0], row[1]): Reading(*row[2:]) for row in db.execute(f"SELECT {columns} {_OF_EVENT}", [event.id])}


def update(db: Database, changes: Mapping[Key, Reading | None]) -> None:
    if not changes:
        return
    with writing(db):
        db.conn.executemany("DELETE FROM sidecars WHERE file_id = ? AND place = ?", list(changes))
        db.conn.executemany(
            """INSERT INTO sidecars (file_id, place, path, stamp, corrected, noticed_s, written_s)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
            [(*key, *astuple(reading)) for key, reading in changes.items() if reading],
        )


def corrections(db: Database, event: Event) -> dict[int, datetime]:
    """By file id. Where a file's sidecars differ, the later correction counts."""
    rows = db.execute(
        f"SELECT file_id, corrected {_OF_EVENT} AND corrected IS NOT NULL ORDER BY noticed_s, place DESC", [event.id]
    )
    return {file_id: datetime.fromisoformat(time) for file_id, time in rows}
