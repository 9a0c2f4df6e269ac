"""A file's time as its clock showed it."""

from dataclasses import dataclass

from ..catalog.files import Entry
from ..clocks.vouching import Clock


@dataclass(frozen=True)
class Reading:
    entry: Entry  # with its zone filled in
    clock: int
    time_s: float  # on that clock, in its usual zone
    shift_s: float = 0.0  # what was added to get there, zones aside
    pinned: bool = False  # a person tied its gallery to that clock


def clock_time_s(entry: Entry, clock: Clock) -> float:
    """The recorded time in the clock's usual zone, so that a phone which crosses zones still has one offset."""
    recorded_s, zone_s = entry.metadata.recorded_s or 0.0, entry.metadata.utc_offset_s
    return recorded_s if zone_s is None or clock.utc_offset_s is None else recorded_s - zone_s + clock.utc_offset_s
