"""One gallery's offset from a Markov random field over photo pairs, after Sansone, Boato and Dao (MediaEval 2014).

An offset pairs each of the gallery's photos with the reference photo nearest in time, and so fixes the whole chain.
Exact inference is then a sum of costs, −log φ and −log ψ, for each candidate offset.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..shots import Floats, Indices

MAX_CANDIDATES = 20_000
_HALFWAY_MATCHES = 100  # unrelated pictures share a few dozen descriptors, and two of one view several hundred
_PAIRINGS_AT_ONCE = 1 << 19
_PRIOR_PRECISION = 0.1  # of a Gaussian around the starting weights: with few events, the likelihood has no maximum


@dataclass(frozen=True)
class Field:
    reference_s: Floats  # sorted
    gallery_s: Floats  # sorted
    distances: Floats  # (gallery photo, reference photo, 3): colour, local features and place; NaN where unknown


@dataclass(frozen=True)
class Example:
    costs: Floats  # (candidate, 4), from `costs`
    true: int  # the right candidate


def local_distance(matches: int) -> float:
    """DS, from the number of matched descriptors: 1 with none, and near 0 for one view."""
    return _HALFWAY_MATCHES / (_HALFWAY_MATCHES + matches)


def align(field: Field, weights: Sequence[float], no_match: bool = False) -> float:
    """The most probable offset. Of equally probable ones, the smallest."""
    offsets_s = candidates(field)
    energy = energies(field, offsets_s, weights, no_match)
    best_s = offsets_s[energy <= energy.min() + 1e-9]
    return float(best_s[np.abs(best_s).argmin()])


def candidates(field: Field) -> Floats:
    """The time differences of all photo pairs or, if those are too many, of the pairs that look most alike."""
    differences_s = (field.reference_s - field.gallery_s[:, None]).ravel()
    unlike = _relative(field.distances[..., :2], field.distances[..., :2].max(axis=1, keepdims=True)).sum(axis=2)
    distinct_s, rank = np.unique(differences_s[np.argsort(unlike.ravel(), kind="stable")], return_index=True)
    return np.sort(distinct_s[np.argsort(rank)[:MAX_CANDIDATES]])


def partners(field: Field, offsets_s: Floats) -> Indices:
    """(candidate, gallery photo): the reference photo nearest in time, or the earlier of two."""
    return np.searchsorted((field.reference_s[1:] + field.reference_s[:-1]) / 2, field.gallery_s + offsets_s[:, None])


def costs(field: Field, offsets_s: Floats) -> Floats:
    """(candidate, 4): the chain's sums of DH/DHmax, DS/DSmax, DG/DGmax and DT/DTmax."""
    return np.concatenate([terms.sum(axis=1) for terms in _terms(field, offsets_s)])


def energies(field: Field, offsets_s: Floats, weights: Sequence[float], no_match: bool = False) -> Floats:
    """−log p of each candidate, up to a constant.

    With `no_match`, each photo is in the better of two latent states: paired, or without a partner. Without one it
    costs its mean over all candidates, which is what a partner met by chance would.
    """
    if not no_match:
        return costs(field, offsets_s) @ np.array(weights)
    alone = sum((terms @ np.array(weights)).sum(axis=0) for terms in _terms(field, offsets_s)) / len(offsets_s)
    return np.concatenate([np.minimum(t @ np.array(weights), alone).sum(axis=1) for t in _terms(field, offsets_s)])


def learn(examples: Sequence[Example], start: Sequence[float]) -> Floats:
    """The weights, none below zero, under which the true candidates are jointly most probable."""
    from scipy.optimize import minimize  # type: ignore[import-untyped]
    from scipy.special import logsumexp, softmax  # type: ignore[import-untyped]

    def loss(weights: Floats) -> tuple[float, Floats]:
        value, slope = _PRIOR_PRECISION / 2 * np.sum((weights - start) ** 2), _PRIOR_PRECISION * (weights - start)
        for example in examples:
            gains = example.costs[example.true] - example.costs
            value += logsumexp(gains @ weights)
            slope += softmax(gains @ weights) @ gains
        return value, slope

    return minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(start), tol=1e-12).x


def _terms(field: Field, offsets_s: Floats) -> Iterator[Floats]:
    """(candidate, gallery photo, 4), some candidates at a time.

    DT is the sum of two neighbours' time gaps, so each photo can carry its own share of the ψ on either side of it.
    """
    distances, photos = _filled(field.distances), np.arange(len(field.gallery_s))
    step = max(_PAIRINGS_AT_ONCE // len(photos), 1)

    def pairings() -> Iterator[tuple[Floats, Floats]]:
        for some_s in np.split(offsets_s, range(step, len(offsets_s), step)):
            paired = partners(field, some_s)
            yield distances[photos, paired], np.abs(field.gallery_s + some_s[:, None] - field.reference_s[paired])

    largest, largest_s = np.zeros((len(photos), 3)), np.zeros(len(photos) - 1)
    for apart, gaps_s in pairings():
        largest = np.maximum(largest, apart.max(axis=0))
        largest_s = np.maximum(largest_s, (gaps_s[:, 1:] + gaps_s[:, :-1]).max(axis=0))
    per_s = np.pad(_relative(np.ones_like(largest_s), largest_s), 1)
    for apart, gaps_s in pairings():
        yield np.dstack([_relative(apart, largest), gaps_s * (per_s[1:] + per_s[:-1])])


def _filled(distances: Floats) -> Floats:
    """An unknown distance counts as the photo's mean known one, so that lacking GPS neither draws nor repels."""
    known = ~np.isnan(distances)
    mean = _relative(np.nansum(distances, axis=1, keepdims=True), known.sum(axis=1, keepdims=True))
    return np.where(known, distances, mean)


def _relative(values: Floats, scale: Floats) -> Floats:
    return np.divide(values, scale, out=np.zeros(values.shape), where=scale > 1e-6)
