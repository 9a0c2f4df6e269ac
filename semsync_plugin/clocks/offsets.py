"""One offset for each clock."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..matching.blocks import Spread
from ..matching.connections import connect
from ..shots import Matches, Shots, Tie
from ..times import DAY
from . import grading, merging, reference
from .affinities import Affinities
from .posterior import Group, Link, Linker
from .status import ClockStatus, Estimate, Solution
from .vouching import GPS_ERROR_S, Clock, Vouch, usual_zone_s
from .weights import Weights

_SAME_SCENE_S = 600.0
_SCENES_TO_CHANGE_YEAR = 3
_VOUCHED_S = 2.0  # the uncertainty of a clock that keeps its word


def estimate(
    shots: Shots, matches: Matches, clocks: Sequence[Clock], ties: Sequence[Tie], weights: Weights, spread: Spread
) -> tuple[Solution, Linker, list[Group]]:
    """The solution, and the linker and groups of clocks behind it."""
    clocks = [clock if clock.gps_s is None else replace(clock, vouch=Vouch.GPS) for clock in clocks]
    usual_s = usual_zone_s(clocks)  # a clock that names no zone is taken to be in this one
    zones_s = np.array([(usual_s or 0) if clock.utc_offset_s is None else clock.utc_offset_s for clock in clocks])
    known_s = np.array([clock.manual_s or clock.gps_s or 0.0 for clock in clocks])
    # From here on all times are in one zone, so an offset of zero means that a clock's own word is right.
    shots = replace(shots, time_s=shots.time_s + (known_s - zones_s)[shots.clock])
    magnitudes = np.zeros((len(clocks), len(clocks)))
    for connection in connect(shots, matches, shots.clock):
        magnitudes[connection.a, connection.b] = magnitudes[connection.b, connection.a] = connection.magnitude
    for tie in (tie for tie in ties if tie.live):
        ends = shots.clock[[tie.first, tie.second]]
        magnitudes[ends, ends[::-1]] = max(magnitudes.max(), 1.0)
    linker = Linker(Affinities(shots, matches, weights, spread), clocks, magnitudes, ties)
    usable = [number for number, clock in enumerate(clocks) if not clock.restarts]
    clusters = [merging.revisit(linker, cluster) for cluster in merging.merge(linker, usable)]
    groups = [offsets_s for offsets_s, _ in clusters]
    best, anchored = reference.choose(clocks, groups)

    estimates = [Estimate(ClockStatus.UNSYNCED)] * len(clocks)
    for number, (offset_s, path) in _paths(linker, clusters, best).items():
        own_s, span_s = shots.time_s[shots.members[number]], shots.time_s[shots.members[best][[0, -1]]]
        among_others = bool(own_s[0] <= span_s[1] and span_s[0] <= own_s[-1])
        estimates[number] = grading.grade(clocks[number], offset_s, path, among_others)
    scenes = _shared_scenes(shots, matches, estimates)
    estimates = [_unless_simply_old(*each) for each in zip(clocks, estimates, scenes, strict=True)]
    estimates[best] = Estimate(ClockStatus.REFERENCE, 0.0, 0.0)
    for number, clock in enumerate(clocks):
        if clock.manual_s is not None:
            estimates[number] = Estimate(ClockStatus.MANUAL, 0.0, 0.0)
        elif clock.gps_s is not None and estimates[number].status is not ClockStatus.SYNCED:
            estimates[number] = Estimate(ClockStatus.SYNCED, 0.0, GPS_ERROR_S)

    main_s = usual_s if clocks[best].in_utc and usual_s is not None else zones_s[best]
    scenes = _shared_scenes(shots, matches, estimates)
    for number, found in enumerate(estimates):
        into_zone_s = float(main_s - zones_s[number] + known_s[number])
        estimates[number] = replace(
            found,
            offset_s=0.0 if found.status is ClockStatus.UNSYNCED else round(found.offset_s + into_zone_s, 1),
            guess_s=None if found.guess_s is None else round(found.guess_s + into_zone_s, 1),
            uncertainty_s=found.uncertainty_s and round(found.uncertainty_s, 1),
            scenes=scenes[number],
        )
    witnesses = [c for c, e in zip(clocks, estimates, strict=True) if e.status is ClockStatus.TRUSTED]
    said_s = [clock.place_zone_s if clock.in_utc else clock.utc_offset_s for clock in witnesses]
    known = clocks[best].utc_offset_s is not None or main_s in said_s
    known |= anchored and main_s in [clock.place_zone_s for clock in clocks]
    return Solution(estimates, best, anchored, int(main_s) if known else None), linker, groups


def _unless_simply_old(clock: Clock, found: Estimate, scenes: int) -> Estimate:
    """People come back to a place, so it takes more to move a camera's photos of another year."""
    sure = found.status is ClockStatus.SYNCED and scenes >= _SCENES_TO_CHANGE_YEAR
    if sure or not clock.aside or clock.factory_date or abs(found.offset_s) < DAY:
        return found
    if clock.vouch:
        return Estimate(ClockStatus.TRUSTED, 0.0, _VOUCHED_S)
    return Estimate(ClockStatus.UNSYNCED, guess_s=found.offset_s)


def _paths(
    linker: Linker, clusters: list[tuple[Group, dict[merging.Clocks, Link]]], best: int
) -> dict[int, tuple[float, grading.Path]]:
    """Each other clock's offset against the reference, and the links between the two."""
    home = [cluster for cluster in clusters if best in cluster[0]]
    away = [cluster for cluster in clusters if best not in cluster[0]]
    if not home:
        return {}
    home_s = home[0][0]
    bridges = [(0.0, []), *merging.bridge(linker, home_s, [offsets_s for offsets_s, _ in away])]
    paths = {}
    for (offsets_s, links), (shift_s, bridge) in zip(home + away, bridges, strict=True):
        for number in offsets_s.keys() - {best}:
            own = [link for part, link in links.items() if number in part and best not in part]
            opposite = [link for part, link in links.items() if best in part and number not in part]
            paths[number] = offsets_s[number] + shift_s - home_s[best], grading.Path(own + bridge, opposite)
    return paths


def _shared_scenes(shots: Shots, matches: Matches, estimates: Sequence[Estimate]) -> list[int]:
    corrected_s = shots.time_s + np.array([estimate.offset_s for estimate in estimates])[shots.clock]
    together = np.abs(corrected_s[matches.first] - corrected_s[matches.second]) <= _SAME_SCENE_S
    together &= shots.clock[matches.first] != shots.clock[matches.second]
    photos = np.union1d(matches.first[together], matches.second[together])
    return np.ceil(np.bincount(shots.clock[photos], shots.votes[photos], len(estimates))).astype(int).tolist()
