"""Offsets as the medoid of sampled hypotheses, after Fassold, Stiegler, Lee and Bailer (MediaEval 2015)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .. import kmeans
from ..matching.connections import weigh
from ..shots import Floats, Indices

HYPOTHESES = 5000
CLUSTER_COUNTS = (3, 4, 5)


@dataclass(frozen=True)
class Edge:
    """Two clocks with matches between them."""

    a: int
    b: int
    magnitude: float
    differences_s: Floats  # for each match, what added to b's time gives a's


def edges(time_s: Floats, clock: Indices, ends: tuple[Indices, Indices], similarity: Floats) -> list[Edge]:
    """`ends` are the matches, each with the photo of the lower clock first."""
    first, second = ends
    differences_s = time_s[first] - time_s[second]
    return [
        Edge(link.a, link.b, link.magnitude, differences_s[(clock[first] == link.a) & (clock[second] == link.b)])
        for link in weigh(time_s, ends, similarity, clock)
    ]


def solve(links: Sequence[Edge], clocks: int, reference: int, seed: int) -> dict[int, float]:
    """The offset of each clock that has a path to the reference."""
    drawn = hypotheses(links, clocks, reference, seed)
    tied = np.flatnonzero(~np.isnan(drawn[0]))
    return dict(zip(tied.tolist(), medoid(drawn[:, tied]).tolist(), strict=True))


def hypotheses(links: Sequence[Edge], clocks: int, reference: int, seed: int, count: int = HYPOTHESES) -> Floats:
    """(count, clocks) offsets against the reference; NaN for a clock with no path to it.

    Each row draws edges in proportion to their magnitude, and passes over those whose clocks it has tied already.
    """
    rng, rows = np.random.default_rng(seed), np.arange(count)
    a, b = np.array([(link.a, link.b) for link in links], int).reshape(-1, 2).T
    centres_s = np.array([_draw_centres(link.differences_s, count, rng, seed) for link in links])
    # Sorting by exponential waiting times is drawing without replacement, each in proportion to its rate.
    turns = np.argsort(rng.exponential(size=(count, len(links))) / [link.magnitude for link in links], axis=1)
    offsets_s, group = np.zeros((count, clocks)), np.tile(np.arange(clocks), (count, 1))
    for edge in turns.T:
        open_rows = rows[group[rows, a[edge]] != group[rows, b[edge]]]
        drawn = edge[open_rows]
        fixed, moving = (open_rows, a[drawn]), (open_rows, b[drawn])
        moves = group[open_rows] == group[moving][:, None]
        offsets_s[open_rows] += moves * (offsets_s[fixed] + centres_s[drawn, open_rows] - offsets_s[moving])[:, None]
        group[open_rows] = np.where(moves, group[fixed][:, None], group[open_rows])
    return np.where(group == group[:, [reference]], offsets_s - offsets_s[:, [reference]], np.nan)


def medoid(points: Floats) -> Floats:
    """The row with the least sum of distances to all the others, a distance being the sum of absolute differences."""
    total = np.zeros(len(points))
    for column in points.T:
        centred = column - np.median(column)  # offsets of years would cost the sums their seconds
        ordered = np.sort(centred)
        below, sums = np.searchsorted(ordered, centred), np.concatenate([[0], np.cumsum(ordered)])
        total += centred * (2 * below - len(points)) + sums[-1] - 2 * sums[below]
    return points[total.argmin()]


def _draw_centres(differences_s: Floats, count: int, rng: np.random.Generator, seed: int) -> Floats:
    """`count` times: a random k, and a random one of the k-means centres."""
    by_k = [
        rng.choice([differences_s[own].mean() for own in kmeans.clusters(differences_s[:, None], k, seed)], count)
        for k in CLUSTER_COUNTS
    ]
    return np.choose(rng.integers(len(by_k), size=count), by_k)
