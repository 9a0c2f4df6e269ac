"""The record of everything written outside the catalog."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from .database import writing


@dataclass
class Row:
    place: str
    key: str
    path: Path
    state: dict[str, Any] = field(default_factory=dict)
    before: bytes | None = None


def rows(db: Database, event_path: Path, plugin: str) -> list[Row]:
    found = db.execute(
        "SELECT place, key, path, state, before FROM ledger WHERE event_path = ? AND plugin = ?",
        [str(event_path), plugin],
    )
    return [Row(place, key, Path(os.fsdecode(path)), json.loads(state), old) for place, key, path, state, old in found]


def writers(db: Database) -> list[tuple[Path, str]]:
    """Each event's folder with each plugin that has written for it."""
    return [(Path(path), plugin) for path, plugin in db.execute("SELECT DISTINCT event_path, plugin FROM ledger")]


def places(db: Database, plugin: str) -> list[Path]:
    return [Path(place) for (place,) in db.execute("SELECT DISTINCT place FROM ledger WHERE plugin = ?", [plugin])]


def path_of(db: Database, event_path: Path, plugin: str, place: str, key: str) -> Path | None:
    found = db.execute(
        "SELECT path FROM ledger WHERE (event_path, plugin, place, key) = (?, ?, ?, ?)",
        [str(event_path), plugin, place, key],
    ).fetchone()
    return found and Path(os.fsdecode(found[0]))


def put(db: Database, event_path: Path, plugin: str, row: Row) -> None:
    with writing(db):
        db.execute(
            """INSERT OR REPLACE INTO ledger (event_path, plugin, place, key, path, state, before)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
            [str(event_path), plugin, row.place, row.key, os.fsencode(row.path), json.dumps(row.state), row.before],
        )


def drop(db: Database, event_path: Path, plugin: str, row: Row) -> None:
    with writing(db):
        db.execute(
            "DELETE FROM ledger WHERE (event_path, plugin, place, key) = (?, ?, ?, ?)",
            [str(event_path), plugin, row.place, row.key],
        )
