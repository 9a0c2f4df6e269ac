"""Reading results out as records."""

from collections.abc import Iterable
from pathlib import Path

from sqlite_utils import Database

from ..clocks.status import ClockStatus
from ..records import File, GalleryClock, GalleryConnection, SubEvent
from ..times import to_datetime
from . import terms
from .events import Event


def files(db: Database, query: Iterable[str]) -> list[File]:
    conditions = [terms.condition(db, term) for term in query]
    rows = db.execute(
        f"""SELECT events.path, files.path, events.name, nullif(contributor, ''), camera, recorded_s,
            contents.utc_offset_s, time_s, placements.utc_offset_s, clock_status, subevent_id, latitude, longitude
        FROM files JOIN events ON events.id = files.event_id JOIN galleries ON galleries.id = gallery_id
        JOIN contents USING (sha256) LEFT JOIN placements ON file_id = files.id
        WHERE {" AND ".join(clause for clause, _ in conditions) or 1}
        ORDER BY order_s NULLS LAST, events.path, files.path""",
        [value for _, values in conditions for value in values],
    )
    return [
        File(
            Path(folder, path),
            event,
            contributor,
            camera,
            None if recorded_s is None else to_datetime(recorded_s, recorded_zone_s),
            None if time_s is None else to_datetime(time_s, zone_s),
            ClockStatus(status or ClockStatus.UNSYNCED),
            *rest,
        )
        for folder, path, event, contributor, camera, recorded_s, recorded_zone_s, time_s, zone_s, status, *rest in rows
    ]


def clocks(db: Database, event: Event | None) -> list[GalleryClock]:
    rows = _view(db, "gallery_clocks", event)
    for row in rows:
        del row["gallery_id"]
        row["clock_status"] = ClockStatus(row["clock_status"])
    return [GalleryClock(**row) for row in rows]


def connections(db: Database, event: Event | None) -> list[GalleryConnection]:
    return [GalleryConnection(**row) for row in _view(db, "gallery_connections", event)]


def subevents(db: Database, event: Event | None) -> list[SubEvent]:
    ends = (
        f"""(SELECT {column} FROM placements WHERE subevent_id = subevent ORDER BY order_s {direction} LIMIT 1)"""
        for direction in ("ASC", "DESC")
        for column in ("time_s", "utc_offset_s")
    )
    rows = db.execute(
        f"""SELECT event, subevent, position, files, galleries, {", ".join(ends)} FROM subevent_spans
        WHERE :event IS NULL OR event = :event ORDER BY event, position""",
        {"event": event and event.name},
    )
    return [
        SubEvent(name, number, position, to_datetime(*ends[:2]), to_datetime(*ends[2:]), files, galleries)
        for name, number, position, files, galleries, *ends in rows
    ]


def _view(db: Database, view: str, event: Event | None) -> list[dict]:
    return list(
        db.query(f"SELECT * FROM {view} WHERE :event IS NULL OR event = :event", {"event": event and event.name})
    )
