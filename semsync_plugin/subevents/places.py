"""What GPS positions say about sub-events."""

import numpy as np
from numpy.typing import NDArray

from ..media.metadata import EARTH_M
from ..shots import Floats, Indices

_NEAR_M, _FAR_M = 100.0, 2000.0
_ELSEWHERE_M = 1500.0  # beyond a poor fix and a walk around the grounds
_FILES_A_SIDE = 3
_MIN_FIXES = 2  # a single one may be stale


def on_earth_m(position: Floats) -> Floats:
    """Points in space for rows of latitude and longitude, so that distance needs no care at the date line."""
    north, east = np.radians(position).T
    return EARTH_M * np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=1)


def moved(points_m: Floats) -> Floats:
    """For each gap: −1 if somebody stayed on the spot, up to 1 if all went far, and 0 if that is unknown."""
    nearest_m = np.full(len(points_m) - 1, np.nan)
    for gap in np.flatnonzero(np.convolve(np.isfinite(points_m[:, 0]), [1, 1], "valid") if len(nearest_m) else []) + 1:
        before, after = points_m[max(gap - _FILES_A_SIDE, 0) : gap], points_m[gap : gap + _FILES_A_SIDE]
        nearest_m[gap - 1] = np.fmin.reduce(np.linalg.norm(before[:, None] - after, axis=2).ravel())
    return np.nan_to_num(np.interp(np.log(nearest_m + 1), np.log([_NEAR_M, _FAR_M]), [-1, 1]))


def tell_apart(
    points_m: Floats, time_s: Floats, looks: NDArray[np.float32], gallery: Indices, granularity: float
) -> list[Indices]:
    """Split one stretch of time by place, also where two groups were in different places at once.

    A photo with no position goes with its gallery's nearest in time or, failing that, its closest look-alike.
    """
    place = _places(points_m, _ELSEWHERE_M / granularity)
    located = np.flatnonzero(place >= 0)
    if len(np.unique(place[located])) < 2:
        return [np.arange(len(place))]
    for photo in np.flatnonzero(place < 0):
        own = located[gallery[located] == gallery[photo]]
        if len(own):
            place[photo] = place[own[np.abs(time_s[own] - time_s[photo]).argmin()]]
        else:
            place[photo] = place[located[(looks[located] @ looks[photo]).argmax()]]
    return sorted((np.flatnonzero(place == each) for each in np.unique(place)), key=lambda part: part[0])


def _places(points_m: Floats, reach_m: float) -> Indices:
    """Points joined by steps within reach share a number, so a walk is one place. −1 for unknown or lone points."""
    place = np.full(len(points_m), -1)
    for photo in np.flatnonzero(np.isfinite(points_m[:, 0])):
        near = np.linalg.norm(points_m[:photo] - points_m[photo], axis=1) <= reach_m
        place[np.isin(place, place[:photo][near])] = place[photo] = photo
    numbers, fixes = np.unique(place, return_counts=True)
    return np.where(np.isin(place, numbers[fixes < _MIN_FIXES]), -1, place)
