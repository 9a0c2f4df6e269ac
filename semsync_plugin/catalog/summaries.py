"""Events, and their connections and sub-events, as records."""

from dataclasses import replace
from datetime import datetime

from sqlite_utils import Database

from ..records import EventSummary, GalleryConnection, SubEvent
from ..subevents.naming import albums
from ..times import to_datetime
from . import events, publishing
from .events import Event


def overview(db: Database) -> list[EventSummary]:
    return [summary(db, event) for event in events.every(db)]


def summary(db: Database, event: Event) -> EventSummary:
    counts = db.execute(
        """SELECT (SELECT count(*) FROM files WHERE event_id = :id), count(DISTINCT nullif(contributor, '')),
        count(*), (SELECT count(*) FROM subevents WHERE event_id = :id) FROM galleries WHERE event_id = :id""",
        {"id": event.id},
    ).fetchone()
    span = _end(db, event, "ASC"), _end(db, event, "DESC")
    return EventSummary(event.name, event.id, event.path, *span, event.anchored, *counts)


def connections(db: Database, event: Event | None) -> list[GalleryConnection]:
    clause, values = events.only(event)
    return [GalleryConnection(**row) for row in db.query(f"SELECT * FROM gallery_connections {clause}", values)]


def subevents(db: Database, event: Event | None) -> list[SubEvent]:
    if event is None:
        return [subevent for each in events.every(db) for subevent in subevents(db, each)]
    rows = db.execute(
        """SELECT subevent_id, count(*), count(DISTINCT gallery_id) FROM files JOIN placements ON file_id = id
        WHERE event_id = ? GROUP BY subevent_id""",
        [event.id],
    )
    counts = {number: (files, galleries) for number, files, galleries in rows}
    starts, ends = _starts(db, event, "ASC"), {s.id: s.start for s in _starts(db, event, "DESC")}
    called = _names(db, event, starts)
    return [
        replace(s, end=ends[s.id], files=counts[s.id][0], galleries=counts[s.id][1], name=called[s.id])
        for s in starts
        if s.id in counts and s.id in ends  # another process may have regrouped meanwhile
    ]


def names(db: Database, event: Event) -> dict[int, str]:
    """By sub-event id: a person's, or else what its album is or would be called."""
    return _names(db, event, _starts(db, event, "ASC"))


def _names(db: Database, event: Event, starts: list[SubEvent]) -> dict[int, str]:
    rows = db.execute(
        """SELECT id, coalesce(subevents.name, chosen) FROM subevents LEFT JOIN album_names ON subevent_id = id
        WHERE event_id = ?""",
        [event.id],
    )
    chosen = dict(rows.fetchall())
    defaults = albums(starts, event.anchored, publishing.names(db, event))
    return {number: chosen.get(number) or name for number, (name, _) in defaults.items()}


def _starts(db: Database, event: Event, direction: str) -> list[SubEvent]:
    """Each sub-event as far as its first file, or its last, tells."""
    rows = db.execute(
        f"""SELECT id, position, time_s, utc_offset_s FROM subevents CROSS JOIN placements ON file_id = (
            SELECT file_id FROM placements WHERE subevent_id = subevents.id ORDER BY order_s {direction} LIMIT 1
        ) WHERE event_id = ? ORDER BY position""",
        [event.id],
    )
    return [
        SubEvent(event.name, number, position, time := to_datetime(time_s, zone_s), time, 0, 0)
        for number, position, time_s, zone_s in rows
    ]


def _end(db: Database, event: Event, direction: str) -> datetime | None:
    """A clock that could not be set counts only if there is no other: it may say 1970."""
    row = db.execute(
        f"""SELECT time_s, utc_offset_s FROM files JOIN placements ON file_id = id WHERE event_id = ?
        ORDER BY clock_status = 'unsynced', order_s {direction} LIMIT 1""",
        [event.id],
    ).fetchone()
    return to_datetime(*row) if row else None
