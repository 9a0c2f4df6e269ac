"""Where the stored results put an event's files."""

from dataclasses import dataclass

from sqlite_utils import Database

from ..clocks.status import ClockStatus
from ..records import DOUBTED, PlacedBy
from .events import Event


@dataclass(frozen=True)
class Placed:
    time_s: float  # corrected local time
    utc_offset_s: int | None
    order_s: float  # the same moment in the event's main zone
    subevent: int | None
    status: ClockStatus
    by: PlacedBy

    @property
    def settled(self) -> bool:
        return self.status not in DOUBTED


def load(db: Database, event: Event) -> dict[int, Placed]:
    """By file id, in corrected order."""
    rows = db.execute(
        """SELECT id, time_s, utc_offset_s, order_s, subevent_id, clock_status, placed_by
        FROM files JOIN placements ON file_id = id WHERE event_id = ? ORDER BY order_s, path""",
        [event.id],
    )
    return {
        number: Placed(time_s, zone_s, order_s, subevent, ClockStatus(status), PlacedBy(by))
        for number, time_s, zone_s, order_s, subevent, status, by in rows
    }


def main_zone_s(placed: dict[int, Placed]) -> int | None:
    """The zone of `order_s`, if it is known."""
    zoned = (p for p in placed.values() if p.status is not ClockStatus.UNSYNCED and p.by is not PlacedBy.HAND)
    return next((round(p.order_s - p.time_s + p.utc_offset_s) for p in zoned if p.utc_offset_s is not None), None)
