"""How strongly two galleries are connected."""

from dataclasses import dataclass

import numpy as np

from ..shots import CHANCE_CELLS, Floats, Indices, Matches, Shots

_MIN_SPREAD_S = 10.0  # the formula divides by the spread, and a single match has none
_LONE_SPREAD_S = 3600.0  # counted as one more deviation: few matches agree by chance


@dataclass(frozen=True)
class Connection:
    a: int
    b: int  # greater than `a`
    magnitude: float
    matches: int
    spread_s: float  # mean deviation of the matches' time differences from their median


def connect(shots: Shots, pairs: Matches, group: Indices) -> list[Connection]:
    """The connections of the default method. Similarity is the cosine, raised where SIFT verified the pair."""
    similarity = pairs.cosines(shots) * np.maximum(pairs.cells / CHANCE_CELLS, 1)
    return weigh(shots.time_s, (pairs.first, pairs.second), similarity, group)


def weigh(time_s: Floats, ends: tuple[Indices, Indices], similarity: Floats, group: Indices) -> list[Connection]:
    """One connection for each pair of groups that has matches. `ends` index each photo's time and group.

    The magnitude is that of Fassold et al. (MediaEval 2015): the geometric mean of the number of matches, their mean
    similarity and 1 / spread.
    """
    first, second = group[ends[0]], group[ends[1]]
    difference_s = (time_s[ends[0]] - time_s[ends[1]]) * np.sign(second - first)
    links, link_of = np.unique(np.sort([first, second], axis=0), axis=1, return_inverse=True)
    by_link = np.split(np.argsort(link_of, kind="stable"), np.cumsum(np.bincount(link_of)))
    connections = []
    for (a, b), own in zip(links.T.tolist(), by_link, strict=False):
        if a != b:
            spread_s = float(np.abs(difference_s[own] - np.median(difference_s[own])).mean())
            doubted_s = max((len(own) * spread_s + _LONE_SPREAD_S) / (len(own) + 1), _MIN_SPREAD_S)
            magnitude = float(len(own) * similarity[own].mean() / doubted_s) ** (1 / 3)
            connections.append(Connection(a, b, magnitude, len(own), spread_s))
    return connections
