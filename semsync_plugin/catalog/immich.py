"""What is known of Immich's albums and assets."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from .database import writing
from .events import Event


@dataclass(frozen=True)
class Watermark:
    members_at: str = ""
    assets_at: str = ""
    listed_s: float = 0.0


@dataclass(frozen=True)
class Member:
    asset_id: str
    owner_id: str
    path: str
    preview: str
    metadata: Mapping[str, Any] = field(hash=False)  # fields of Metadata


class Outcome(StrEnum):
    SETTLED = ""
    SENDING = "sending"  # it may or may not have arrived
    ACCEPTED = "accepted"  # Immich has it, and has yet to show it
    LOST = "lost"  # Immich accepted it and went back to the old time


@dataclass
class History:
    """One asset's times. The migration describes the fields."""

    asset_id: str
    owner_id: str
    recorded: Mapping[str, Any]  # fields of Metadata
    before: datetime
    seen: datetime
    corrected: datetime | None = None
    sent: list[datetime] = field(default_factory=list)
    outcome: Outcome = Outcome.SETTLED
    sent_s: float | None = None
    event_path: str | None = None
    path: str | None = None


def catalog_file(db: Database) -> Path:
    return Path(db.execute("SELECT file FROM pragma_database_list WHERE name = 'main'").fetchone()[0])


def watermark(db: Database, event: Event) -> Watermark:
    query = "SELECT members_at, assets_at, listed_s FROM immich_events WHERE event_id = ?"
    return Watermark(*db.execute(query, [event.id]).fetchone() or ())


def members(db: Database, event: Event) -> dict[str, Member]:
    query = "SELECT asset_id, owner_id, path, preview, metadata FROM immich_assets WHERE event_id = ?"
    return {
        asset: Member(asset, owner, path, preview, json.loads(metadata))
        for asset, owner, path, preview, metadata in db.execute(query, [event.id])
    }


def set_members(db: Database, event: Event, listed: Mapping[str, Member], mark: Watermark) -> None:
    """If nothing has changed, nothing is written."""
    old = members(db, event)
    if (old, watermark(db, event)) == (listed, mark):
        return
    with writing(db):
        db.execute("INSERT OR REPLACE INTO immich_events VALUES (?, ?, ?, ?)", [event.id, *astuple(mark)])
        gone = [(event.id, asset) for asset in old.keys() - listed.keys()]
        db.conn.executemany("DELETE FROM immich_assets WHERE (event_id, asset_id) = (?, ?)", gone)
        changed = [member for asset, member in listed.items() if old.get(asset) != member]
        db.conn.executemany(
            "INSERT OR REPLACE INTO immich_assets VALUES (?, ?, ?, ?, ?, ?)",
            [(event.id, m.asset_id, m.owner_id, m.path, m.preview, json.dumps(m.metadata)) for m in changed],
        )


def histories(db: Database, asset_ids: Iterable[str]) -> dict[str, History]:
    return _histories(db, "asset_id IN (SELECT value FROM json_each(?))", json.dumps(list(asset_ids)))


def sent_by(db: Database, event_path: Path) -> dict[str, History]:
    return _histories(db, "event_path = ?", str(event_path))


def save(db: Database, *changed: History) -> None:
    """All or none."""
    if rows := [_row(history) for history in changed]:
        with writing(db):
            db.conn.executemany(f"INSERT OR REPLACE INTO immich_times VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _row(history: History) -> list[Any]:
    row = vars(history) | {
        "recorded": json.dumps(history.recorded),
        "before": history.before.isoformat(),
        "seen": history.seen.isoformat(),
        "corrected": history.corrected and history.corrected.isoformat(),
        "sent": json.dumps([time.isoformat() for time in history.sent]),
    }
    return list(row.values())


def kept_elsewhere(db: Database, event: Event) -> dict[str, str]:
    """By asset id, the name of another event that has written the asset's time and still holds the asset."""
    rows = db.execute(
        """SELECT asset_id, name FROM immich_times JOIN events ON events.path = event_path
        JOIN immich_assets USING (asset_id) WHERE event_id = events.id AND events.id != ? AND sent != '[]'""",
        [event.id],
    )
    return dict(rows)


def prune(db: Database) -> None:
    """Drop the histories that no event needs, and that say nothing which Immich does not."""
    with writing(db):
        db.execute(
            """DELETE FROM immich_times
            WHERE sent = '[]' AND corrected IS NULL AND asset_id NOT IN (SELECT asset_id FROM immich_assets)"""
        )


def _histories(db: Database, condition: str, value: str) -> dict[str, History]:
    parse, found = datetime.fromisoformat, {}
    for row in db.query(f"SELECT * FROM immich_times WHERE {condition} ORDER BY path", [value]):
        row |= {name: row[name] and parse(row[name]) for name in ("before", "seen", "corrected")}
        row |= {"recorded": json.loads(row["recorded"]), "sent": [parse(time) for time in json.loads(row["sent"])]}
        row["outcome"] = Outcome(row["outcome"])
        found[row["asset_id"]] = History(**row)
    return found
