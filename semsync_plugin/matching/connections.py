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
    apart = group[ends[0]] != group[ends[1]]
    first, second, groups = ends[0][apart], ends[1][apart], group.max(initial=0) + 1
    a, b = np.sort([group[first], group[second]], axis=0)
    difference_s = (time_s[first] - time_s[second]) * np.sign(group[second] - group[first])
    links, link_of, count = np.unique(a * groups + b, return_inverse=True, return_counts=True)
    ranked_s, start = difference_s[np.lexsort((difference_s, link_of))], np.cumsum(count) - count
    median_s = (ranked_s[start + (count - 1) // 2] + ranked_s[start + count // 2]) / 2
    deviations_s = np.bincount(link_of, np.abs(difference_s - median_s[link_of]))
    doubted_s = np.maximum((deviations_s + _LONE_SPREAD_S) / (count + 1), _MIN_SPREAD_S)
    magnitude = np.cbrt(np.bincount(link_of, similarity[apart]) / doubted_s)
    columns = *np.divmod(links, groups), magnitude, count, deviations_s / count
    return list(map(Connection, *(column.tolist() for column in columns)))
