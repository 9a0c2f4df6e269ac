"""The default estimator."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from ..matching.connections import connect
from ..shots import Floats, Matches, Shots
from . import grading, merging, reference
from .likelihood import Affinities
from .posterior import Group, Link, Linker
from .status import ClockStatus, Estimate, Solution
from .vouching import Clock
from .weights import Weights

_SAME_SCENE_S = 600.0


@torch.no_grad()
def solve(shots: Shots, matches: Matches, clocks: Sequence[Clock], weights: Weights | None = None) -> Solution:
    """Each clock's offset. The result depends on the arguments alone."""
    zones_s, manual_s = _zones_s(clocks), np.array([clock.manual_s or 0.0 for clock in clocks])
    # From here on all times are in one zone, so an offset of zero means that a clock's own word is right.
    shots = replace(shots, time_s=shots.time_s + (manual_s - zones_s)[shots.clock])
    magnitudes = np.zeros((len(clocks), len(clocks)))
    for connection in connect(shots, matches, shots.clock):
        magnitudes[connection.a, connection.b] = magnitudes[connection.b, connection.a] = connection.magnitude
    linker = Linker(Affinities(shots, matches, (weights or Weights.load()).calibrated()), clocks, magnitudes)
    usable = [number for number, clock in enumerate(clocks) if not clock.restarts]
    clusters = [merging.revisit(linker, cluster) for cluster in merging.merge(linker, usable)]
    best, anchored = reference.choose(clocks, [offsets_s for offsets_s, _ in clusters])

    estimates = [Estimate(ClockStatus.UNSYNCED)] * len(clocks)
    for number, (offset_s, path) in _paths(linker, clusters, best).items():
        own_s, span_s = shots.time_s[shots.members[number]], shots.time_s[shots.members[best][[0, -1]]]
        among_others = bool(own_s[0] <= span_s[1] and span_s[0] <= own_s[-1])
        estimates[number] = grading.grade(clocks[number], offset_s, path, among_others)
    estimates[best] = Estimate(ClockStatus.REFERENCE, 0.0, 0.0)
    for number, clock in enumerate(clocks):
        if clock.manual_s is not None:
            estimates[number] = Estimate(ClockStatus.MANUAL, 0.0, 0.0)

    scenes = _shared_scenes(shots, matches, estimates)
    for number, estimate in enumerate(estimates):
        into_zone_s = float(zones_s[best] - zones_s[number] + manual_s[number])
        estimates[number] = replace(
            estimate,
            offset_s=0.0 if estimate.status is ClockStatus.UNSYNCED else round(estimate.offset_s + into_zone_s, 1),
            guess_s=None if estimate.guess_s is None else round(estimate.guess_s + into_zone_s, 1),
            uncertainty_s=estimate.uncertainty_s and round(estimate.uncertainty_s, 1),
            scenes=scenes[number],
        )
    known = clocks[best].utc_offset_s is not None or any(
        clock.utc_offset_s == zones_s[best] and estimate.status is ClockStatus.TRUSTED
        for clock, estimate in zip(clocks, estimates, strict=True)
    )
    return Solution(estimates, best, anchored, int(zones_s[best]) if known else None)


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


def _zones_s(clocks: Sequence[Clock]) -> Floats:
    """A clock that names no zone is taken to be in the one where the best-vouched clocks took most photos."""
    zoned = [clock for clock in clocks if clock.utc_offset_s is not None]
    files: Counter[int] = Counter()
    for clock in [clock for clock in zoned if clock.vouch] or zoned:
        files[clock.utc_offset_s or 0] += clock.files
    usual_s = max(sorted(files), key=files.__getitem__, default=0)
    return np.array([usual_s if clock.utc_offset_s is None else clock.utc_offset_s for clock in clocks], float)


def _shared_scenes(shots: Shots, matches: Matches, estimates: Sequence[Estimate]) -> list[int]:
    corrected_s = shots.time_s + np.array([estimate.offset_s for estimate in estimates])[shots.clock]
    together = np.abs(corrected_s[matches.first] - corrected_s[matches.second]) <= _SAME_SCENE_S
    together &= shots.clock[matches.first] != shots.clock[matches.second]
    photos = np.union1d(matches.first[together], matches.second[together])
    return np.ceil(np.bincount(shots.clock[photos], shots.votes[photos], len(estimates))).astype(int).tolist()
