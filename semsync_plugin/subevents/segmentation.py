"""Cutting the timeline where a pause, a change of scene and a change of place together say that something ended."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..shots import Floats, Indices
from ..times import HOUR

MIN_FILES = 3
_PAUSE_S, _PAUSE_GROWTH = 150.0, 0.7  # the pause that ends a sub-event in an hour of activity, and its growth with more
_MAX_PAUSE_S = 1.5 * HOUR
_SCENE, _USUAL_LIKENESS = 3.0, 0.35
_SCENE_FILES = 5
_PLACE, _NEAR_M, _FAR_M = 1.0, 30.0, 1000.0
_ALONE = 2.0  # a cut this strong leaves even a single photo on its own
_EARTH_M = 6.371e6


@dataclass(frozen=True)
class Timeline:
    """One entry a photo, in order of corrected time."""

    time_s: Floats
    looks: NDArray[np.float32]  # unit rows
    position: Floats  # (latitude, longitude), NaN where unknown


def segment(timeline: Timeline, granularity: float = 1.0) -> list[Indices]:
    """The sub-events, in order. Twice the granularity cuts at pauses half as long."""
    if not len(timeline.time_s):
        return []
    strength = cut_strengths(timeline) + np.log(granularity)
    edges = [0, *(np.flatnonzero(strength > 0) + 1).tolist(), len(timeline.time_s)]
    # Take back the weakest cuts that leave too few photos on one side.
    for cut in sorted(edges[1:-1], key=lambda cut: strength[cut - 1]):
        at = edges.index(cut)
        if strength[cut - 1] < _ALONE and min(cut - edges[at - 1], edges[at + 1] - cut) < MIN_FILES:
            del edges[at]
    return np.split(np.arange(len(timeline.time_s)), edges[1:-1])


def cut_strengths(timeline: Timeline) -> Floats:
    """For each gap between two photos: above zero, it ends a sub-event. The unit is the log of a pause's length."""
    gaps_s = np.diff(timeline.time_s)
    active_h = max(np.minimum(gaps_s, HOUR).sum() / HOUR, 0.5)
    pause_s = min(_PAUSE_S * active_h**_PAUSE_GROWTH, _MAX_PAUSE_S)
    scene = _SCENE * (_USUAL_LIKENESS - _likeness(timeline.looks))
    return np.log((gaps_s + 1) / pause_s) + scene + _PLACE * _moved(timeline.position)


def _likeness(looks: NDArray[np.float32]) -> Floats:
    """How well the few photos on either side of each gap find their like on the other."""
    likeness = np.empty(len(looks) - 1)
    for gap in range(1, len(looks)):
        cosines = looks[max(gap - _SCENE_FILES, 0) : gap] @ looks[gap : gap + _SCENE_FILES].T
        likeness[gap - 1] = (cosines.max(axis=0).mean() + cosines.max(axis=1).mean()) / 2
    return likeness


def _moved(position: Floats) -> Floats:
    """From −1 on the spot to 1 far away, and 0 where a position is unknown."""
    north, east = np.radians(position).T
    points_m = _EARTH_M * np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=1)
    distance_m = np.linalg.norm(np.diff(points_m, axis=0), axis=1)
    return np.nan_to_num(np.interp(np.log(distance_m + 1), np.log([_NEAR_M, _FAR_M]), [-1, 1]))
