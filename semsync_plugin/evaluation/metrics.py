"""The measures of MediaEval's task "Synchronization of Multi-User Event Media"."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import comb
from statistics import fmean

MAX_ERROR_S = 1800.0


@dataclass(frozen=True)
class OffsetScore:
    galleries: int  # not counting the reference
    synchronised: int
    precision: float
    accuracy: float  # of the synchronised alone; 0 if there are none


@dataclass(frozen=True)
class GroupingScore:
    """Over pairs of photos. A share of no pairs is 1: nothing was got wrong."""

    photos: int
    precision: float
    recall: float
    f1: float
    rand: float
    jaccard: float


def score_offsets(errors_s: Sequence[float]) -> OffsetScore:
    """From the error of each gallery but the reference."""
    hits = [abs(error_s) for error_s in errors_s if abs(error_s) < MAX_ERROR_S]
    accuracy = 1 - fmean(hits) / MAX_ERROR_S if hits else 0.0
    return OffsetScore(len(errors_s), len(hits), len(hits) / len(errors_s), accuracy)


def score_grouping(true: Sequence[Hashable], found: Sequence[Hashable]) -> GroupingScore:
    """From each photo's true group and the one that it was put in."""
    both, wanted, given = _pairs(zip(true, found, strict=True)), _pairs(true), _pairs(found)
    every, either = comb(len(true), 2), wanted + given - both
    return GroupingScore(
        photos=len(true),
        precision=_share(both, given),
        recall=_share(both, wanted),
        f1=_share(2 * both, wanted + given),
        rand=_share(every - either + both, every),
        jaccard=_share(both, either),
    )


def _pairs(groups: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0
