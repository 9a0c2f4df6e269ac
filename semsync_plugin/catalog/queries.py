"""Finding files."""

from collections.abc import Iterable
from pathlib import Path

from sqlite_utils import Database

from ..clocks.status import ClockStatus
from ..records import File
from ..times import to_datetime
from . import terms


def files(db: Database, query: Iterable[str]) -> list[File]:
    conditions = [terms.condition(db, term) for term in query]
    rows = db.execute(
        f"""SELECT events.path, files.path, events.name, nullif(contributor, ''), camera, recorded_s,
            recorded_utc_offset_s, time_s, utc_offset_s, clock_status, subevent_id, latitude, longitude
        FROM files JOIN events ON events.id = files.event_id JOIN galleries ON galleries.id = gallery_id
        LEFT JOIN placements ON file_id = files.id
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
