"""Sub-events by k-means, as the published methods find them."""

import numpy as np

from .. import kmeans
from ..shots import Floats, Indices

_COUNTS = (30, 100)  # the range in Fassold et al.
_PHOTOS_EACH, _MIN_PHOTOS_EACH = 20, 10
_COMPONENTS = 6


def count(photos: int, granularity: float) -> int:
    """k. The paper's range is for thousands of photos, so a small event gets fewer than its 30."""
    usual = min(float(np.clip(photos / _PHOTOS_EACH, *_COUNTS)), photos / _MIN_PHOTOS_EACH)
    return max(round(usual * granularity), 1)


def cluster(features: Floats, granularity: float, seed: int) -> list[Indices]:
    """`features` has a row for each photo, in order of time. The sub-events come in order of their first photos."""
    return kmeans.clusters(features, count(len(features), granularity), seed)


def principal(features: Floats) -> Floats:
    """The first six principal components, or as many as there are photos."""
    left, sizes, _ = np.linalg.svd(features - features.mean(axis=0), full_matrices=False)
    return (left * sizes)[:, :_COMPONENTS]


def side_by_side(*parts: Floats) -> Floats:
    """The parts joined, each scaled to a total variance of 1, so that none wins by its unit."""
    spreads = (np.sqrt(part.var(axis=0).sum()) for part in parts)
    return np.hstack([part / (spread if spread > 1e-9 else 1) for part, spread in zip(parts, spreads, strict=True)])
