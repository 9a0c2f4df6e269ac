"""Guessing the local time of files that are kept in UTC and share no scene, from what other files show of the zone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..catalog.results import Placement
from ..clocks import zones
from ..clocks.status import ClockStatus, Estimate, Solution
from ..media.metadata import TimeSource
from ..media.phones import is_phone
from ..shots import Floats, nearest
from ..times import MINUTE
from . import timeline
from .bodies import counter
from .evidence import Evidence
from .readings import Reading

_ZONE_AGREES_S = 5 * MINUTE
_AMONG_S, _OUTSIDE_S = 15 * MINUTE, 30 * MINUTE


def guessed(evidence: Evidence, solution: Solution) -> Solution:
    """Such a clock becomes `likely`, so its time orders the catalog and is written nowhere."""
    by_clock: dict[int, list[Reading]] = defaultdict(list)
    for reading in evidence.readings.values():
        by_clock[reading.clock].append(reading)
    adrift = [
        number
        for number, own in by_clock.items()
        if solution.estimates[number].status is ClockStatus.UNSYNCED and not evidence.clocks[number].pinned
        if (solution.utc_offset_s is None and evidence.clocks[number].in_utc) or _nameless(own, evidence)
    ]
    if not adrift:
        return solution
    placed = timeline.place(evidence, solution, timeline.stretches(evidence, solution))
    others = {n: place for n, place in placed.items() if evidence.readings[n].clock not in adrift}
    event_s = np.sort([place.order_s for place in others.values() if place.status is not ClockStatus.UNSYNCED])
    if not len(event_s):
        return solution
    shown = Counter(_shown(evidence, others) if solution.utc_offset_s is None else [(solution.utc_offset_s, True)])
    estimates = list(solution.estimates)
    for number in adrift:
        own_s = np.array([reading.time_s for reading in by_clock[number]])
        fitting = [key for key in shown if _fits(own_s, *key, evidence.clocks[number].in_utc, event_s)]
        if zone_s := max(fitting, key=lambda key: (key[1], shown[key], key[0]), default=(0,))[0]:
            estimates[number] = Estimate(ClockStatus.LIKELY, float(zone_s), float(abs(zone_s)))
    return replace(solution, estimates=estimates)


def _nameless(own: Sequence[Reading], evidence: Evidence) -> bool:
    """Videos with only the header's time, which should be UTC, and with no sign of a camera: those write local time."""
    for reading in own:
        said = reading.entry.metadata
        if said.time_source != TimeSource.VIDEO or said.make or said.model or said.utc_offset_s is not None:
            return False
        if counter(reading.entry) is not None:
            return False
    beside = (r.entry.metadata for r in evidence.readings.values() if r.entry.contributor == own[0].entry.contributor)
    return all(is_phone(said) or not said.make for said in beside)


def _shown(evidence: Evidence, placed: Mapping[int, Placement]) -> Iterator[tuple[int, bool]]:
    """A file whose instant is known shows the zone by where it was placed. That is firm if it is kept in UTC and was
    tied in; a tag may be forgotten, and a fix stale."""
    for number, place in placed.items():
        said = evidence.readings[number].entry.metadata
        tagged_s = None if said.utc_offset_s is None else (said.recorded_s or 0) - said.utc_offset_s
        for instant_s in filter(None, (tagged_s, said.gps_utc_s)):
            if (zone_s := zones.near(place.order_s - instant_s, _ZONE_AGREES_S)) is not None:
                yield zone_s, said.in_utc and place.status in (ClockStatus.SYNCED, ClockStatus.MANUAL)


def _fits(own_s: Floats, zone_s: int, firm: bool, in_utc: bool, event_s: Floats) -> bool:
    def gap_s(at_s: Floats) -> float:
        return float(np.median(np.abs(event_s[nearest(event_s, at_s)] - at_s)))

    if in_utc:
        return firm or gap_s(own_s + zone_s) < gap_s(own_s)
    # It may be local time after all, and is then left wherever that could be right.
    outside = own_s.min() < event_s[0] - _OUTSIDE_S or own_s.max() > event_s[-1] + _OUTSIDE_S
    inside = event_s[0] - _AMONG_S <= own_s.min() + zone_s and own_s.max() + zone_s <= event_s[-1] + _AMONG_S
    return bool(outside and inside and gap_s(own_s + zone_s) <= _AMONG_S and gap_s(own_s) > _OUTSIDE_S)
