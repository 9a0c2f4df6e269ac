"""Events, and what people decided about them."""

import json
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from ..errors import SemsyncError
from ..text import folded
from . import notices
from .database import writing


@dataclass(frozen=True)
class Event:
    id: int
    path: Path  # a folder's is absolute; a host's album is HOST:ID
    name: str
    anchored: bool
    solved_for: str | None


def every(db: Database) -> list[Event]:
    return _select(db, "ORDER BY name")


def only(event: Event | None) -> tuple[str, list[str]]:
    """A clause for a view with the column `event`. None means all."""
    return ("WHERE event = ?", [event.name]) if event else ("", [])


def at(db: Database, path: Path) -> Event | None:
    return _matching(db, "path = ?", str(path))


def get(db: Database, event_id: int) -> Event:
    return _select(db, "WHERE id = ?", event_id)[0]


def find(db: Database, name_or_path: str | PathLike[str]) -> Event:
    """The event with this name, in any case, or else in this folder."""
    if isinstance(name_or_path, str):
        for test, name in (("name = ?", name_or_path), ("folded(name) = ?", folded(name_or_path))):
            if found := _matching(db, test, name):
                return found
    for path in (Path(name_or_path), Path(name_or_path).resolve()):
        if found := at(db, path):
            return found
    names = ", ".join(f'"{event.name}"' for event in every(db)) or "none yet"
    raise SemsyncError(f'The catalog has no event "{name_or_path}". Its events: {names}.')


def add(db: Database, path: Path, called: Path | None = None) -> Event:
    """It is named after its path, or else after `called`."""
    with writing(db):
        name = _free_name(db, called or path)
        added = db.execute("INSERT INTO events (path, name) VALUES (?, ?)", [str(path), name])
    return get(db, added.lastrowid or 0)


def move(db: Database, event: Event, path: Path) -> Event:
    with writing(db):
        name = event.name if path.name == event.path.name else _free_name(db, path)
        db.execute("UPDATE events SET path = ?, name = ? WHERE id = ?", [str(path), name, event.id])
        db.execute("UPDATE OR REPLACE ledger SET event_path = ? WHERE event_path = ?", [str(path), str(event.path)])
        notices.clear(db, event.path)
    return get(db, event.id)


def remove(db: Database, event: Event) -> None:
    with writing(db):
        db.execute("DELETE FROM events WHERE id = ?", [event.id])
        notices.clear(db, event.path)


def decisions(db: Database, event: Event) -> dict[str, Any]:
    """Those that an option can make."""
    query = "SELECT kind, value FROM decisions WHERE event_id = ? AND kind IN ('reference', 'granularity') ORDER BY id"
    rows = db.execute(query, [event.id])
    return {kind: json.loads(value) for kind, value in rows}


def decide(db: Database, event: Event, kind: str, value: Any) -> None:
    """Replace the event's decision of this kind; None takes it back."""
    if decisions(db, event).get(kind) == value:
        return
    with writing(db):
        db.execute("DELETE FROM decisions WHERE event_id = ? AND kind = ?", [event.id, kind])
        if value is not None:
            db.table("decisions").insert({"event_id": event.id, "kind": kind, "value": json.dumps(value)})


def _matching(db: Database, test: str, text: str) -> Event | None:
    with suppress(UnicodeEncodeError):  # what is typed may hold bytes that are no text, and no event does
        return next(iter(_select(db, f"WHERE {test}", text)), None)
    return None


def _select(db: Database, clause: str, *values: object) -> list[Event]:
    rows = db.execute(f"SELECT id, path, name, anchored, solved_for FROM events {clause}", values)
    return [Event(number, Path(path), name, bool(anchored), solved) for number, path, name, anchored, solved in rows]


def _free_name(db: Database, path: Path) -> str:
    """Christmas, then Christmas (2024) after its parent folder, then numbered."""
    taken = {folded(event.name) for event in every(db)}
    name = path.name or str(path)
    for candidate in (name, f"{name} ({path.parent.name})"):
        if folded(candidate) not in taken:
            return candidate
    return next(f"{name} ({number})" for number in count(2) if folded(f"{name} ({number})") not in taken)
