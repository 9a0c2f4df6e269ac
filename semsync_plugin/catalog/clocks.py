"""An event's clocks, as records."""

from collections import defaultdict

from sqlite_utils import Database

from ..clocks.status import ClockStatus
from ..records import GalleryClock, Stretch
from ..times import to_datetime
from .events import Event, only
from .scope import among


def clocks(db: Database, event: Event | None) -> list[GalleryClock]:
    clause, values = only(event)
    rows = list(db.query(f"SELECT * FROM gallery_clocks {clause}", values))
    test, ids = among("gallery_id", (row["gallery_id"] for row in rows))
    stretches = defaultdict(list)
    for gallery, _, files, start_s, end_s, offset_s, drift, uncertainty_s, status, videos in db.execute(
        f"SELECT * FROM stretches WHERE {test} ORDER BY gallery_id, position", ids
    ):
        span = to_datetime(start_s), to_datetime(end_s)
        stretches[gallery].append(
            Stretch(files, *span, offset_s, drift, uncertainty_s, ClockStatus(status), bool(videos))
        )
    for row in rows:
        row["id"] = row.pop("gallery_id")
        row["clock_status"] = ClockStatus(row["clock_status"])
    return [GalleryClock(**row, stretches=tuple(stretches[row["id"]])) for row in rows]
