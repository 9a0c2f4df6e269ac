"""An event's clocks, as records."""

from sqlite_utils import Database

from ..clocks.status import ClockStatus
from ..records import GalleryClock
from .events import Event


def clocks(db: Database, event: Event | None) -> list[GalleryClock]:
    rows = list(
        db.query("SELECT * FROM gallery_clocks WHERE :event IS NULL OR event = :event", {"event": event and event.name})
    )
    for row in rows:
        row["id"] = row.pop("gallery_id")
        row["clock_status"] = ClockStatus(row["clock_status"])
    return [GalleryClock(**row) for row in rows]
