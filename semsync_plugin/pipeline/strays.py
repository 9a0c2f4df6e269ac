"""Files that no clock can place: undated ones, those known to the day, and those of a clock that keeps restarting."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..catalog.files import Entry
from ..catalog.results import Placement
from ..clocks.status import ClockStatus
from ..matching import looks, placing
from ..records import PlacedBy
from ..times import DAY, HOUR
from .evidence import Evidence

_SMALL_HOURS_S = 4 * HOUR  # what is sent on one day may have been taken late the night before


def by_look(
    entries: Sequence[Entry], evidence: Evidence, placed: Mapping[int, Placement], stored_looks: Mapping[int, bytes]
) -> dict[int, tuple[int, Placement]]:
    """By file id: the file that it goes beside, and its place. That is a guess, and never evidence about a clock."""
    lost = [entry for entry in entries if entry.id not in evidence.follows and _lost(entry, evidence, placed)]
    found = [entry for entry in evidence.entries if placed[entry.id].status is not ClockStatus.UNSYNCED]
    if not lost or not found:
        return {}
    rows = looks.centred([stored_looks[entry.picture_id] for entry in (*found, *lost)])
    time_s = np.array([placed[entry.id].time_s + (entry.at_s or 0) for entry in found])
    beside = {}
    for entry, look in zip(lost, rows[len(found) :], strict=True):
        day_s = None if entry.id in evidence.readings else entry.metadata.recorded_s
        open_to = np.arange(len(found))
        if day_s is not None:
            open_to = np.flatnonzero((time_s >= day_s - _SMALL_HOURS_S) & (time_s < day_s + DAY))
        rejected = {a + b - entry.id for a, b in evidence.said.rejected if entry.id in (a, b)}
        open_to = open_to[[found[index].id not in rejected for index in open_to]] if rejected else open_to
        cosines = (rows[: len(found)] @ look)[open_to]
        if (best := placing.partner(cosines, time_s[open_to], day_s is not None)) is not None:
            partner = found[open_to[best]]
            at, into_s = placed[partner.id], partner.at_s or 0
            at = replace(at, time_s=at.time_s + into_s, order_s=at.order_s + into_s, gallery_id=None)
            beside[entry.id] = partner.id, replace(at, status=ClockStatus.LIKELY, by=PlacedBy.LOOK)
    return beside


def by_day(entry: Entry) -> Placement | None:
    """At the start of its day, which is all that is known."""
    day_s = entry.metadata.recorded_s
    return None if day_s is None else Placement(day_s, None, day_s, ClockStatus.UNSYNCED, PlacedBy.DAY)


def _lost(entry: Entry, evidence: Evidence, placed: Mapping[int, Placement]) -> bool:
    if entry.id not in placed:
        return True
    reading = evidence.readings.get(entry.id)
    return bool(reading and evidence.clocks[reading.clock].restarts and placed[entry.id].by is PlacedBy.CLOCK)
