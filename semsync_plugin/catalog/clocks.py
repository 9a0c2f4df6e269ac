"""An event's clocks, as records."""

from collections import defaultdict

from sqlite_utils import Database

from ..clocks.status import ClockStatus
from ..records import GalleryClock, Stretch
from ..times import to_datetime
from .events import Event


def clocks(db: Database, event: Event | None) -> list[GalleryClock]:
    rows = list(
        db.query("SELECT * FROM gallery_clocks WHERE :event IS NULL OR event = :event", {"event": event and event.name})
    )
    stretches = defaultdict(list)
    for gallery, _, files, start_s, end_s, offset_s, drift, uncertainty_s, status, videos in db.execute(
        "SELECT * FROM stretches ORDER BY gallery_id, position"
    ):
        span = to_datetime(start_s), to_datetime(end_s)
        stretches[gallery].append(
            Stretch(files, *span, offset_s, drift, uncertainty_s, ClockStatus(status), bool(videos))
        )
    for row in rows:
        row["id"] = row.pop("gallery_id")
        row["clock_status"] = ClockStatus(row["clock_status"])
    return [GalleryClock(**row, stretches=tuple(stretches[row["id"]])) for row in rows]
