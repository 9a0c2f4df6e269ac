"""Storing an event's connections, offsets, timeline and sub-events, all at once."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, field

from sqlite_utils import Database

from ..clocks.status import ClockStatus, Estimate
from ..matching.connections import Connection
from ..records import PlacedBy
from ..subevents.identity import inherit_ids
from ..times import DAY
from .database import writing
from .events import Event


@dataclass(frozen=True)
class Placement:
    time_s: float  # corrected local time
    utc_offset_s: int | None
    order_s: float  # the same moment in the event's main zone
    status: ClockStatus
    by: PlacedBy = PlacedBy.CLOCK
    gallery_id: int | None = None  # whose one offset it follows


@dataclass(frozen=True)
class Stretch:
    files: int
    start_s: float  # as recorded
    end_s: float
    estimate: Estimate
    videos: bool


@dataclass(frozen=True)
class Verdict:
    estimate: Estimate  # of its main stretch
    note: str | None  # for people
    stretches: Sequence[Stretch] = ()  # if there are several, or it drifts


@dataclass(frozen=True)
class Results:
    connections: Sequence[Connection]  # between gallery ids
    verdicts: Mapping[int, Verdict]  # by gallery id
    placements: Mapping[int, Placement]  # by file id
    subevents: Sequence[Sequence[int]]  # file ids, the groups in order of time
    anchored: bool
    names: Mapping[int, str] = field(default_factory=dict)  # that people decided on, by index into `subevents`


def save(db: Database, event: Event, results: Results, solved_for: str | None, settings: str) -> None:
    galleries, files = (f"(SELECT id FROM {table} WHERE event_id = ?)" for table in ("galleries", "files"))
    with writing(db):
        before = dict(db.execute(f"SELECT file_id, subevent_id FROM placements WHERE file_id IN {files}", [event.id]))
        db.execute(f"DELETE FROM placements WHERE file_id IN {files}", [event.id])
        for table in ("offsets", "stretches"):
            db.execute(f"DELETE FROM {table} WHERE gallery_id IN {galleries}", [event.id])
        db.execute(f"DELETE FROM connections WHERE gallery_a IN {galleries}", [event.id])
        db.conn.executemany(
            "INSERT INTO connections (gallery_a, gallery_b, magnitude, matches, spread_s) VALUES (?, ?, ?, ?, ?)",
            map(astuple, results.connections),
        )
        for gallery, verdict in results.verdicts.items():
            _save_verdict(db, gallery, verdict)
        subevent_of = _save_subevents(db, event, results, before)
        db.conn.executemany(
            """INSERT INTO placements
            (file_id, subevent_id, time_s, utc_offset_s, order_s, clock_status, placed_by, set_by)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            [(file, subevent_of.get(file), *vars(place).values()) for file, place in results.placements.items()],
        )
        db.execute(
            "UPDATE events SET anchored = ?, solved_for = ?, solved_with = ? WHERE id = ?",
            [results.anchored, solved_for, settings, event.id],
        )


def solved_with(db: Database, event: Event) -> str | None:
    """The `settings` that `save` was last given."""
    (settings,) = db.execute("SELECT solved_with FROM events WHERE id = ?", [event.id]).fetchone()
    return settings


def _save_verdict(db: Database, gallery: int, verdict: Verdict) -> None:
    main = verdict.estimate
    db.execute(
        """INSERT INTO offsets (gallery_id, note, clock_status, offset_s, uncertainty_s, guess_s, scenes)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        [gallery, verdict.note, main.status, main.offset_s, main.uncertainty_s, main.guess_s, main.scenes],
    )
    for position, stretch in enumerate(verdict.stretches, start=1):
        own = stretch.estimate
        files = gallery, position, stretch.files, stretch.start_s, stretch.end_s
        offset = own.offset_s, round(own.drift * DAY, 1), own.uncertainty_s, own.status
        db.execute("INSERT INTO stretches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [*files, *offset, stretch.videos])


def _save_subevents(db: Database, event: Event, results: Results, before: Mapping[int, int | None]) -> dict[int, int]:
    ids = inherit_ids(results.subevents, before)
    stored = {number for (number,) in db.execute("SELECT id FROM subevents WHERE event_id = ?", [event.id])}
    db.conn.executemany("DELETE FROM subevents WHERE id = ?", [[number] for number in stored - set(ids)])
    subevent_of: dict[int, int] = {}
    for position, (group, inherited) in enumerate(zip(results.subevents, ids, strict=True), start=1):
        ((number,),) = db.execute(
            """INSERT INTO subevents (id, event_id, position, name) VALUES (?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET position = excluded.position, name = excluded.name RETURNING id""",
            [inherited, event.id, position, results.names.get(position - 1)],
        ).fetchall()
        subevent_of |= dict.fromkeys(group, number)
    return subevent_of
