"""A file's time as its clock showed it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..catalog.files import Entry
from ..clocks.vouching import Clock, usual_zone_s
from ..shots import nearest
from .bodies import Body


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


def lend_zones(bodies: Sequence[Body], clocks: Sequence[Clock]) -> tuple[list[Body], list[Clock]]:
    """Where the phones change their zone, on a trip or for summer time, so does one that names none.

    Each of its files gets the zone of theirs that shows the nearest time. A phone on its home zone has no say.
    """
    usual_s, shown = usual_zone_s(clocks), []
    for body, clock in zip(bodies, clocks, strict=True):
        photos = [entry.metadata for entry in body.entries if not entry.metadata.in_utc]
        if clock.phone and usual_s is not None and any(photo.utc_offset_s == usual_s for photo in photos):
            shown += [(photo.recorded_s, photo.utc_offset_s) for photo in photos if photo.utc_offset_s is not None]
    bodies, clocks = list(bodies), list(clocks)
    if len({zone_s for _, zone_s in shown}) < 2:
        return bodies, clocks
    at_s, zones_s = np.array(sorted(shown), float).T
    for number, (body, clock) in enumerate(zip(bodies, clocks, strict=True)):
        if clock.phone and clock.vouch and clock.utc_offset_s is None:
            lent_s = zones_s[nearest(at_s, np.array([entry.metadata.recorded_s for entry in body.entries]))]
            entries = [
                replace(entry, metadata=replace(entry.metadata, utc_offset_s=int(zone_s)))
                for entry, zone_s in zip(body.entries, lent_s, strict=True)
            ]
            bodies[number] = replace(body, entries=entries)
            clocks[number] = replace(clock, utc_offset_s=usual_s, zones_lent=True)
    return bodies, clocks
