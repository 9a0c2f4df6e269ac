"""Storing an event's connections, offsets, timeline and sub-events, all at once."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

from sqlite_utils import Database

from ..clocks.status import ClockStatus, Estimate
from ..matching.connections import Connection
from ..subevents.identity import inherit_ids
from .database import writing
from .events import Event


@dataclass(frozen=True)
class Placement:
    time_s: float  # corrected local time
    utc_offset_s: int | None
    order_s: float  # the same moment in the event's main zone
    status: ClockStatus


@dataclass(frozen=True)
class Results:
    connections: Sequence[Connection]  # between gallery ids
    estimates: Mapping[int, tuple[Estimate, str | None]]  # by gallery id, each with a note for people
    placements: Mapping[int, Placement]  # by file id
    subevents: Sequence[Sequence[int]]  # file ids, the groups in order of time
    anchored: bool


def save(db: Database, event: Event, results: Results, solved_for: str | None) -> None:
    galleries, files = (f"(SELECT id FROM {table} WHERE event_id = ?)" for table in ("galleries", "files"))
    with writing(db):
        before = dict(db.execute(f"SELECT file_id, subevent_id FROM placements WHERE file_id IN {files}", [event.id]))
        db.execute(f"DELETE FROM placements WHERE file_id IN {files}", [event.id])
        db.execute(f"DELETE FROM offsets WHERE gallery_id IN {galleries}", [event.id])
        db.execute(f"DELETE FROM connections WHERE gallery_a IN {galleries}", [event.id])
        db.conn.executemany(
            "INSERT INTO connections (gallery_a, gallery_b, magnitude, matches, spread_s) VALUES (?, ?, ?, ?, ?)",
            map(astuple, results.connections),
        )
        db.conn.executemany(
            """INSERT INTO offsets (gallery_id, note, clock_status, offset_s, uncertainty_s, guess_s, scenes)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
            [(gallery, note, *astuple(estimate)) for gallery, (estimate, note) in results.estimates.items()],
        )
        subevent_of = _save_subevents(db, event, results.subevents, before)
        db.conn.executemany(
            """INSERT INTO placements (file_id, subevent_id, time_s, utc_offset_s, order_s, clock_status)
            VALUES (?, ?, ?, ?, ?, ?)""",
            [(file, subevent_of.get(file), *vars(place).values()) for file, place in results.placements.items()],
        )
        db.execute(
            "UPDATE events SET anchored = ?, solved_for = ? WHERE id = ?", [results.anchored, solved_for, event.id]
        )


def _save_subevents(
    db: Database, event: Event, groups: Sequence[Sequence[int]], before: Mapping[int, int | None]
) -> dict[int, int]:
    ids = inherit_ids(groups, before)
    stored = {number for (number,) in db.execute("SELECT id FROM subevents WHERE event_id = ?", [event.id])}
    db.conn.executemany("DELETE FROM subevents WHERE id = ?", [[number] for number in stored - set(ids)])
    subevent_of: dict[int, int] = {}
    for position, (group, inherited) in enumerate(zip(groups, ids, strict=True), start=1):
        ((number,),) = db.execute(
            """INSERT INTO subevents (id, event_id, position) VALUES (?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET position = excluded.position RETURNING id""",
            [inherited, event.id, position],
        ).fetchall()
        subevent_of |= dict.fromkeys(group, number)
    return subevent_of
