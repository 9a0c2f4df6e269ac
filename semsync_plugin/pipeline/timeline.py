"""Putting each file on the corrected timeline, and into a sub-event."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime

import numpy as np

from ..catalog.files import Entry
from ..catalog.results import Placement
from ..clocks.status import ClockStatus, Solution
from ..matching import looks
from ..shots import Indices
from ..subevents.segmentation import Timeline
from ..times import to_seconds, zone_of
from .corrections import clock_time_s
from .evidence import Evidence


def place(evidence: Evidence, solution: Solution) -> dict[int, Placement]:
    """By file id. A copy lies where its original does."""
    main_zone_s = solution.utc_offset_s
    # Local time follows the reference, should it cross zones.
    own = evidence.shots.members[solution.reference]
    times_s = evidence.shots.time_s[own]
    changes_s = (times_s[1:] + times_s[:-1]) / 2
    local_zones_s = [evidence.entries[index].metadata.utc_offset_s for index in own]
    placements = {}
    for file_id, original in evidence.original_of.items():
        number = evidence.clock_of[original.gallery_id]
        estimate, zone_s = solution.estimates[number], original.metadata.utc_offset_s
        if estimate.status is ClockStatus.UNSYNCED:
            time_s = original.metadata.recorded_s or 0.0
            order_s = time_s if zone_s is None or main_zone_s is None else time_s - zone_s + main_zone_s
        else:
            order_s = clock_time_s(original, evidence.clocks[number]) + estimate.offset_s
            if estimate.status is not ClockStatus.REFERENCE:
                zone_s = local_zones_s[np.searchsorted(changes_s, order_s)]
            zone_s = main_zone_s if zone_s is None else zone_s
            time_s = order_s + (zone_s or 0) - (main_zone_s or 0)
        placements[file_id] = Placement(time_s, zone_s, order_s, estimate.status)
    return placements


def place_by_hand(time: datetime, estimated: Placement | None, solution: Solution) -> Placement:
    """A person's time that names no zone is local time."""
    main_zone_s, zone_s = solution.utc_offset_s, zone_of(time)
    if zone_s is None:
        zone_s = estimated.utc_offset_s if estimated and estimated.status is not ClockStatus.UNSYNCED else main_zone_s
    time_s = to_seconds(time)
    order_s = time_s if zone_s is None or main_zone_s is None else time_s - zone_s + main_zone_s
    return Placement(time_s, zone_s, order_s, ClockStatus.MANUAL)


def split(
    evidence: Evidence,
    placements: Mapping[int, Placement],
    stored_looks: Mapping[int, bytes],
    segment: Callable[[list[Entry], Timeline], list[Indices]],
) -> list[list[int]]:
    """The file ids of each sub-event, in order."""
    copies = defaultdict(list)
    for file_id, original in evidence.original_of.items():
        copies[original].append(file_id)
    ordered = sorted(copies, key=lambda entry: (placements[entry.id].order_s, entry.picture))
    timeline = Timeline(
        np.array([placements[entry.id].order_s for entry in ordered]),
        looks.centred([stored_looks[entry.picture_id] for entry in ordered]),
        np.array([(entry.metadata.latitude, entry.metadata.longitude) for entry in ordered], float),
    )
    return [[file_id for i in group for file_id in copies[ordered[i]]] for group in segment(ordered, timeline)]
