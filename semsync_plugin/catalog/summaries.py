"""An event's connections and sub-events, as records."""

from sqlite_utils import Database

from ..records import GalleryConnection, SubEvent
from ..times import to_datetime
from .events import Event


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
