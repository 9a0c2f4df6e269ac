"""Cutting the timeline where a pause, a change of scene and a change of place together say that something ended."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..shots import Floats, Indices, shared_votes
from ..times import HOUR, MINUTE
from . import places

MIN_FILES = 3
_TOO_FEW = 2.0  # the price of a smaller sub-event, so that only a very long pause leaves a photo on its own
_BURST_S, _NIGHT_S = 15.0, 3 * HOUR  # shorter and longer gaps say nothing about the pace
_USUAL_PACE_S = 3 * MINUTE
_MOMENTS = 500  # photos closer than this part of the event share one vote, so more guests make no more sub-events
_CUTS_TRIED = 1500  # at the longest gaps


@dataclass(frozen=True)
class Timeline:
    """One entry a photo, in order of corrected time."""

    time_s: Floats
    looks: NDArray[np.float32]  # unit rows
    position: Floats  # (latitude, longitude), NaN where unknown


@dataclass(frozen=True)
class Weights:
    """Fitted to photographers' own folders by benchmarks/fit_subevents.py."""

    pause_s: float = 50 * MINUTE  # alone ends a sub-event at the usual pace
    pace: float = 0.5  # exponent: where photos are sparse, it takes a longer pause
    scene: float = 1.0  # for the spread of looks that a cut explains
    place: float = 0.5  # for having moved far, and against having stayed


def segment(
    timeline: Timeline, gallery: Indices, granularity: float = 1.0, weights: Weights | None = None
) -> list[Indices]:
    """The sub-events, in order of their start. Twice the granularity cuts at pauses half as long."""
    if len(timeline.time_s) < 2:
        return [np.arange(1)] * len(timeline.time_s)
    weights, points_m, gaps_s = weights or Weights(), places.on_earth_m(timeline.position), np.diff(timeline.time_s)
    active_s = max(np.minimum(gaps_s, HOUR).sum(), HOUR / 2)
    pace_s = np.median(np.append(gaps_s[(gaps_s > _BURST_S) & (gaps_s < _NIGHT_S)], _USUAL_PACE_S))
    pause_s = min(weights.pause_s * (pace_s / _USUAL_PACE_S) ** weights.pace, _NIGHT_S)
    rewards = np.log((gaps_s + 1) * granularity / pause_s) + weights.place * places.moved(points_m)
    votes = weights.scene * shared_votes(timeline.time_s, active_s / _MOMENTS)
    return [
        stretch[part]
        for stretch in np.split(np.arange(len(gallery)), _best_cuts(rewards, votes, timeline.looks))
        for part in places.tell_apart(
            points_m[stretch], timeline.time_s[stretch], timeline.looks[stretch], gallery[stretch], granularity
        )
    ]


def _best_cuts(rewards: Floats, votes: Floats, looks: NDArray[np.float32]) -> list[int]:
    """The cuts whose rewards, plus the spread of looks that they explain, sum highest: dynamic programming."""
    tried = np.argsort(-rewards, kind="stable")[: max(_CUTS_TRIED, int(np.sum(rewards > 0)))]
    edges = np.concatenate([[0], np.sort(tried) + 1, [len(votes)]])
    weight = np.concatenate([[0], np.cumsum(votes)])[edges]
    between = [votes[start:end] @ looks[start:end] for start, end in pairwise(edges)]
    sums = np.cumsum([np.zeros(looks.shape[1]), *between], axis=0)
    products = sums @ sums.T
    squares, reward = np.diag(products), np.concatenate([[0], rewards[edges[1:-1] - 1]])
    best, start_of = np.zeros(len(edges)), np.zeros(len(edges), int)
    for end in range(1, len(edges)):
        alike = (squares[end] + squares[:end] - 2 * products[end, :end]) / (weight[end] - weight[:end] + 1e-9)
        total = best[:end] + reward[:end] + alike - _TOO_FEW * (edges[end] - edges[:end] < MIN_FILES)
        best[end], start_of[end] = total.max(), total.argmax()
    cuts, at = [], start_of[-1]
    while at:
        cuts.append(int(edges[at]))
        at = start_of[at]
    return cuts[::-1]
