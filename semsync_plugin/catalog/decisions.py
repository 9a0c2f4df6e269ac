"""The stored form of what people decided."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from sqlite_utils import Database

from .database import writing

MAX_ID = 2**63 - 1


@dataclass(frozen=True)
class Row:
    kind: str
    value: Any = None
    anchors: dict[str, Any] = field(default_factory=dict)
    id: int = 0  # until it is stored


def rows(db: Database, event_id: int) -> list[Row]:
    """Oldest first."""
    found = db.execute("SELECT kind, value, anchors, id FROM decisions WHERE event_id = ? ORDER BY id", [event_id])
    return [Row(kind, json.loads(value), json.loads(anchors), number) for kind, value, anchors, number in found]


def ids(db: Database, event_id: int) -> list[int]:
    return [number for (number,) in db.execute("SELECT id FROM decisions WHERE event_id = ? ORDER BY id", [event_id])]


def add(db: Database, event_id: int, row: Row) -> Row:
    with writing(db):
        added = db.execute(
            "INSERT INTO decisions (event_id, kind, value, anchors) VALUES (?, ?, ?, ?)",
            [event_id, row.kind, json.dumps(row.value), json.dumps(row.anchors)],
        )
    return replace(row, id=added.lastrowid or 0)


def update(db: Database, row: Row) -> None:
    with writing(db):
        values = [json.dumps(row.value), json.dumps(row.anchors), row.id]
        db.execute("UPDATE decisions SET value = ?, anchors = ? WHERE id = ?", values)


def remove(db: Database, numbers: Iterable[int]) -> None:
    with writing(db):
        db.conn.executemany("DELETE FROM decisions WHERE id = ?", [[number] for number in numbers])


def event_of(db: Database, table: str, number: int) -> int | None:
    """The id of the event that holds this file, gallery, sub-event or decision."""
    found = 0 < number <= MAX_ID and db.execute(f"SELECT event_id FROM {table} WHERE id = ?", [number]).fetchone()
    return found[0] if found else None


def subevent_of(db: Database, file_ids: Iterable[int]) -> int | None:
    """The one that holds most of these files or, of several, the earliest."""
    found = db.execute(
        """SELECT subevent_id FROM placements JOIN subevents ON id = subevent_id
        WHERE file_id IN (SELECT value FROM json_each(?)) ORDER BY position""",
        [json.dumps(list(file_ids))],
    )
    return next((number for (number,), _ in Counter(found).most_common(1)), None)


def naming(db: Database, subevent_id: int) -> list[int]:
    """The ids of the decisions that name this sub-event."""
    return [
        row.id
        for row in rows(db, event_of(db, "subevents", subevent_id) or 0)
        if row.kind == "rename" and subevent_of(db, (file["id"] for file in row.anchors["files"])) == subevent_id
    ]
