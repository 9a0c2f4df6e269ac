"""Image similarity and best matches, after Fassold, Stiegler, Lee and Bailer (MediaEval 2015)."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from ..shots import Floats, Indices

# The paper gives no values for these.
MIN_SUPPORT = 10  # τ: unrelated pictures reach about 7
MAX_HOMOGRAPHIES = 5  # k
CLIP = (12, 100)  # h_min and h_max: one near-copy must not outweigh all the other matches


def similarity(supports: Iterable[int]) -> float:
    """s = √(mean h · sum h) over the best homographies' clipped supports h; 0 if none is good enough."""
    best = sorted((support for support in supports if support >= MIN_SUPPORT), reverse=True)[:MAX_HOMOGRAPHIES]
    total = sum(min(max(support, CLIP[0]), CLIP[1]) for support in best)
    return math.sqrt(total / len(best) * total) if best else 0.0


def best_matches(similarities: Floats, members: Sequence[Indices]) -> tuple[Indices, Indices]:
    """Each photo with its most similar one in each gallery, where any is similar at all.

    A pair comes once, the smaller index first, even if its photos chose each other.
    """
    photos = np.arange(len(similarities))
    found = np.concatenate([np.stack([photos, own[similarities[:, own].argmax(axis=1)]]) for own in members], axis=1)
    first, second = np.unique(np.sort(found[:, similarities[found[0], found[1]] > 0], axis=0), axis=1)
    return first, second
