"""Putting each file whose time a clock gave on the corrected timeline, in the event's local time."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime

import numpy as np

from ..catalog.results import Placement
from ..clocks import zones
from ..clocks.status import ClockStatus, Solution
from ..clocks.vouching import Vouch
from ..records import DOUBTED, PlacedBy
from ..shots import nearest
from ..times import to_seconds, zone_of
from .evidence import Evidence
from .readings import Reading


def stretches(evidence: Evidence, solution: Solution) -> dict[int, int]:
    """By file id, the number of its estimate. A file that had no vote goes with the nearest that had."""
    shots, first_shot = (
        evidence.shots,
        {entry.id: index for index, entry in reversed(list(enumerate(evidence.entries)))},
    )
    found = {}
    for number, reading in evidence.readings.items():
        own = shots.members[reading.clock]
        shot = first_shot[number] if number in first_shot else own[nearest(shots.time_s[own], np.array(reading.time_s))]
        found[number] = solution.split_off.get(int(shot), reading.clock)
    return found


def status(reading: Reading, estimated: ClockStatus) -> ClockStatus:
    if not reading.pinned:
        return estimated
    return ClockStatus.LIKELY if estimated in DOUBTED else ClockStatus.MANUAL


def place(evidence: Evidence, solution: Solution, stretch_of: Mapping[int, int]) -> dict[int, Placement]:
    """By file id, for each reading."""
    main_s, doubtful = solution.utc_offset_s, {evidence.entries[shot].id for shot in solution.doubtful}
    found = {}
    for number, reading in evidence.readings.items():
        estimate, said = solution.estimates[stretch_of[number]], reading.entry.metadata
        own_status, order_s = status(reading, estimate.status), estimate.corrected(reading.time_s)
        if own_status is ClockStatus.UNSYNCED:
            found[number] = _at((said.recorded_s or 0.0) + reading.shift_s, said.utc_offset_s, main_s, own_status)
        else:
            own_status = ClockStatus.LIKELY if number in doubtful else own_status
            found[number] = Placement(order_s, main_s, order_s, own_status)
    if main_s is None:
        return found
    moved = [
        n
        for n, p in found.items()
        if p.status is not ClockStatus.UNSYNCED or evidence.readings[n].entry.metadata.in_utc
    ]
    witnesses = dict(_witnesses(evidence, solution, found))
    at_s = np.array([found[number].order_s for number in moved])
    zones_s = zones.local(list(witnesses.values()), solution.reference, at_s) if witnesses else [main_s] * len(moved)
    for number, zone_s in zip(moved, map(int, zones_s), strict=True):
        lent = (
            found[number].status is ClockStatus.TRUSTED and evidence.clocks[evidence.readings[number].clock].zones_lent
        )
        if (lent or found[number].status is ClockStatus.REFERENCE) and number in witnesses:
            zone_s = witnesses[number].zone_s
        found[number] = replace(found[number], time_s=found[number].order_s + zone_s - main_s, utc_offset_s=zone_s)
    return found


def by_hand(time: datetime, estimated: Placement | None, solution: Solution) -> Placement:
    """A person's time that names no zone is local time."""
    main_s, zone_s = solution.utc_offset_s, zone_of(time)
    if zone_s is None:
        zone_s = estimated.utc_offset_s if estimated and estimated.status is not ClockStatus.UNSYNCED else main_s
    return replace(_at(to_seconds(time), zone_s, main_s, ClockStatus.MANUAL), by=PlacedBy.HAND)


def _at(time_s: float, zone_s: int | None, main_s: int | None, status: ClockStatus) -> Placement:
    return Placement(time_s, zone_s, time_s if zone_s is None or main_s is None else time_s - zone_s + main_s, status)


def _witnesses(
    evidence: Evidence, solution: Solution, placed: Mapping[int, Placement]
) -> Iterator[tuple[int, zones.Witness]]:
    main_s = solution.utc_offset_s
    for number, reading in evidence.readings.items():
        clock, said, at = evidence.clocks[reading.clock], reading.entry.metadata, placed[number]
        if at.status in DOUBTED or reading.pinned:
            continue
        shown_s = None if said.in_utc or clock.utc_offset_s is None else said.utc_offset_s
        leads = reading.clock == solution.reference
        if leads and not clock.in_utc and (clock.phone or clock.named or clock.vouch != Vouch.GPS):
            # Nothing says that its owner lived by another time than it shows.
            zone_s, there_s = main_s if shown_s is None or clock.manual_s is not None else shown_s, None
        elif (there_s := zones.at_position(said, at.order_s, main_s)) is not None:
            zone_s = shown_s if clock.phone and shown_s is not None else there_s
        else:
            zone_s = shown_s if clock.phone or (leads and not clock.away) else None
        if zone_s is not None:
            yield number, zones.Witness(at.order_s, zone_s, reading.clock, zone_s == there_s)
