"""Choosing pairs: look-alikes by embedding, and those among them that are worth SIFT."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..shots import RECURS_AFTER_S, Indices, Matches, Shots
from .connections import Connection

MIN_COSINE = 0.25  # below this, verified pairs are too rare to pay for
_PARTNERS = 6  # kept for each photo, so the work grows with photos and not with pairs
_ROWS_AT_ONCE = 512
_LINKS = 4  # connections of each clock that get a closer look
_SIFT_SHARE = 0.3  # of an event's photos
_SIFT_MIN_PHOTOS, _SIFT_MIN_A_CLOCK = 60, 10


def look_alikes(shots: Shots) -> Matches:
    """Each photo's closest few in other galleries, and its closest much later or earlier in its own."""
    found = [np.zeros((0, 2), np.int64)]
    for start in range(0, len(shots.clock), _ROWS_AT_ONCE):
        rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(shots.clock)))
        cosines = shots.looks[rows] @ shots.looks.T
        own = shots.clock[rows, None] == shots.clock
        recurring = own & (np.abs(shots.time_s[rows, None] - shots.time_s) > RECURS_AFTER_S)
        for allowed, count in ((~own, _PARTNERS), (recurring, 2)):
            ranked = np.where(allowed & shots.allowed(rows, np.arange(len(shots.clock))), cosines, -1)
            best = np.argpartition(-ranked, min(count, len(shots.clock)) - 1, axis=1)[:, :count]
            row, rank = np.nonzero(np.take_along_axis(ranked, best, axis=1) >= MIN_COSINE)
            found.append(np.stack([rows[row], best[row, rank]], axis=1))
    first, second = np.unique(np.sort(np.concatenate(found), axis=1), axis=0).T
    return Matches(first, second, np.zeros_like(first))


def closer_look(shots: Shots, pairs: Matches, connections: Sequence[Connection]) -> Indices:
    """Which of `pairs` to verify. Extracting SIFT is the cost, so the budget counts photos.

    Each clock's strongest connections take turns, each offering its best pair; stronger ones get more turns.
    """
    cosines = pairs.cosines(shots)
    by_link = defaultdict(list)
    for index in np.argsort(-cosines, kind="stable").tolist():
        by_link[shots.clock[pairs.first[index]], shots.clock[pairs.second[index]]].append(index)
    turns: dict[int, float] = {}
    for clock in range(len(shots.members)):
        links = sorted((c for c in connections if clock in (c.a, c.b)), key=lambda c: -c.magnitude)[:_LINKS]
        total = sum(link.magnitude for link in links)
        for link in links:
            for rank, index in enumerate(by_link[link.a, link.b]):
                turns[index] = min(turns.get(index, np.inf), (rank + 0.5) * total / link.magnitude)
    budget = max(_SIFT_SHARE * len(shots.clock), _SIFT_MIN_PHOTOS, _SIFT_MIN_A_CLOCK * len(shots.members))
    chosen: set[int] = set()
    for index in sorted(turns, key=lambda index: (turns[index], -cosines[index])):
        if len(chosen) >= budget:
            break
        chosen |= {pairs.first[index], pairs.second[index]}
    # Matching is cheap beside extraction, so every look-alike pair among the chosen photos is verified.
    return np.flatnonzero(np.isin(pairs.first, list(chosen)) & np.isin(pairs.second, list(chosen)))
