"""k-means, as the published methods use it for offsets and for sub-events."""

import numpy as np
from sklearn.cluster import KMeans  # type: ignore[import-untyped]

from .shots import Floats, Indices

_STARTS = 10


def clusters(points: Floats, count: int, seed: int) -> list[Indices]:
    """The rows of each cluster, in order of their first. There are no more clusters than distinct points."""
    # Points that differ only by rounding are one point to scikit-learn, which warns if it is left with too few.
    scaled = (points - points.mean(axis=0)) / (np.ptp(points, axis=0).max() or 1.0)
    count = min(count, len(np.unique(scaled.round(7), axis=0)))
    labels = KMeans(count, n_init=_STARTS, tol=0, random_state=seed).fit_predict(scaled)
    return sorted((np.flatnonzero(labels == label) for label in np.unique(labels)), key=lambda rows: rows[0])
