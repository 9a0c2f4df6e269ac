"""People's merges, splits and names, laid over the sub-events that a method found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from .said import Joining, Sample

Groups = Sequence[Sequence[int]]  # file ids, in order of time


def regroup(
    groups: Groups, merges: Sequence[Joining], splits: Sequence[int], rank: Mapping[int, int]
) -> list[list[int]]:
    """`rank` is each file's place in order of time."""
    found = [list(group) for group in groups]
    for merge in merges:
        found = [sorted(group, key=rank.__getitem__) for group in _merged(found, merge)]
    starts = set(splits)
    cuts = ([0, *(at for at, file in enumerate(group) if at and file in starts), len(group)] for group in found)
    parts = [group[start:end] for group, own in zip(found, cuts, strict=True) for start, end in pairwise(own)]
    return sorted(parts, key=lambda group: rank[group[0]])


def names(groups: Groups, named: Sequence[tuple[Sample, str]]) -> dict[int, str]:
    """By index. Of two names for one group, the later holds."""
    index_of = _index(groups) if named else {}
    return {index: name for sample, name in named if (index := _home(sample, index_of)) is not None}


def _merged(groups: list[list[int]], merge: Joining) -> list[list[int]]:
    """Parts stay apart where a clock that moved has put other sub-events between them."""
    index_of = _index(groups)
    homes = sorted({index for part in merge.parts if (index := _home(part, index_of)) is not None})
    touched = {index_of[file] for part in merge.parts for file in part if file in index_of}
    joined = set()  # each joins the group before it
    for first, last in pairwise(homes):
        if all(index in touched or min(groups[index]) > merge.newest for index in range(first, last)):
            joined |= set(range(first + 1, last + 1))
    found: list[list[int]] = []
    for index, group in enumerate(groups):
        found.append(found.pop() + group if index in joined else group)
    return found


def _index(groups: Groups) -> dict[int, int]:
    return {file: index for index, group in enumerate(groups) for file in group}


def _home(sample: Sample, index_of: Mapping[int, int]) -> int | None:
    counts = Counter(sorted(index_of[file] for file in sample if file in index_of))
    return max(counts, key=counts.__getitem__, default=None)
