"""Choosing pairs: look-alikes by embedding, and those among them that are worth SIFT."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray

from ..shots import Indices, Matches, Shots
from . import blocks
from .connections import Connection

MIN_COSINE = 0.25  # below this, verified pairs are too rare to pay for
_PARTNERS = 6  # kept for each photo, so the work grows with photos and not with pairs
_RECURRING = 2
_BLOCK = 1024
_LINKS = 4  # connections of each clock that get a closer look
_SIFT_SHARE = 0.3  # of an event's photos
_SIFT_MIN_PHOTOS, _SIFT_MIN_A_CLOCK = 60, 10
_PLAIN_SCENES, _AGREE_S, _PLAIN_TURNS = 8, 240.0, 8
_Partners = tuple[Indices, Indices, NDArray[np.float32]]  # a photo, its partner and their cosine


def look_alikes(shots: Shots, spread: blocks.Spread = map) -> Matches:
    """Each photo's closest few in other galleries, and its closest much later or earlier in its own."""
    by_block = list(spread(_closest_in_block, blocks.every(shots, _BLOCK)))
    found = [np.zeros((2, 0), np.int64)]
    for count, parts in zip((_PARTNERS, _RECURRING), zip(*by_block, strict=True), strict=True):
        photo, partner, cosine = map(np.concatenate, zip(*chain(*parts), strict=True))
        order = np.lexsort((partner, -cosine, photo))
        kept = order[np.arange(len(order)) - np.searchsorted(photo[order], photo[order]) < count]
        found.append(np.sort([photo[kept], partner[kept]], axis=0))
    first, second = np.concatenate(found, axis=1)
    first, second = np.divmod(np.unique(first * len(shots.clock) + second), len(shots.clock))
    return Matches(first, second, np.zeros_like(first))


def _closest_in_block(block: blocks.Block) -> tuple[list[_Partners], list[_Partners]]:
    """In other galleries, and in the photo's own."""
    cosines = block.cosines()
    if not (masks := block.by_clock()):
        return _closest(block, cosines, _PARTNERS), []
    return _closest(block, cosines * masks[0], _PARTNERS), _closest(block, cosines * masks[1], _RECURRING)


def _closest(block: blocks.Block, cosines: NDArray[np.float32], count: int) -> list[_Partners]:
    found, ways = [], [(block.rows, block.columns, cosines), (block.columns, block.rows, cosines.T)]
    for photos, partners, table in ways[:1] if block.diagonal else ways:
        cosine, at = (part.numpy() for part in torch.from_numpy(table).topk(min(count, len(partners))))
        row, rank = np.nonzero(cosine >= MIN_COSINE)
        found.append((photos[row], partners[at[row, rank]], cosine[row, rank]))
    return found


def closer_look(shots: Shots, pairs: Matches, connections: Sequence[Connection]) -> Indices:
    """Which of `pairs` to verify. Extracting SIFT is the cost, so the budget counts photos.

    Each clock's strongest connections take turns, each offering its best pair; stronger ones get more turns. Where
    looks alone leave no doubt, SIFT would move an offset by seconds, and a few turns must do.
    """
    cosines = pairs.cosines(shots)
    by_link, ends = defaultdict(list), shots.clock[np.stack([pairs.first, pairs.second], axis=1)].tolist()
    for index in np.argsort(-cosines, kind="stable").tolist():
        by_link[tuple(ends[index])].append(index)
    by_clock = defaultdict(list)
    for link in sorted(connections, key=lambda link: -link.magnitude):
        by_clock[link.a].append(link)
        by_clock[link.b].append(link)
    strongest = [by_clock[clock][:_LINKS] for clock in range(len(shots.members))]
    plain = np.arange(len(shots.members))  # equal for clocks that their looks alone tie together
    for link in chain(*strongest):
        if plain[link.a] != plain[link.b] and _agreeing(shots, pairs, by_link[link.a, link.b]) >= _PLAIN_SCENES:
            plain[plain == plain[link.a]] = plain[link.b]
    turns: dict[int, float] = {}
    for links in strongest:
        total = sum(link.magnitude for link in links)
        for link in links:
            for rank, index in enumerate(by_link[link.a, link.b]):
                if (turn := (rank + 0.5) * total / link.magnitude) <= _PLAIN_TURNS or plain[link.a] != plain[link.b]:
                    turns[index] = min(turns.get(index, np.inf), turn)
    budget = max(_SIFT_SHARE * len(shots.clock), _SIFT_MIN_PHOTOS, _SIFT_MIN_A_CLOCK * len(shots.members))
    chosen: set[int] = set()
    for index in sorted(turns, key=lambda index: (turns[index], -cosines[index])):
        if len(chosen) >= budget:
            break
        chosen |= {pairs.first[index], pairs.second[index]}
    # Matching is cheap beside extraction, so every look-alike pair among the chosen photos is verified.
    return np.flatnonzero(np.isin(pairs.first, list(chosen)) & np.isin(pairs.second, list(chosen)))


def _agreeing(shots: Shots, pairs: Matches, link: Sequence[int]) -> float:
    """The most scenes whose matches ask for one offset. `link` indexes the pairs between two clocks."""
    ends = pairs.first[link], pairs.second[link]
    difference_s = shots.time_s[ends[0]] - shots.time_s[ends[1]]
    ranked_s = np.sort(difference_s)
    start_s = ranked_s[(np.searchsorted(ranked_s, ranked_s + _AGREE_S) - np.arange(len(link))).argmax()]
    agree = (difference_s >= start_s) & (difference_s < start_s + _AGREE_S)
    return float(min(shots.votes[np.unique(photos[agree])].sum() for photos in ends))
