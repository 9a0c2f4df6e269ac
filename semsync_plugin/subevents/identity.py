"""Keeping a sub-event's id while its members change."""

from collections import Counter
from collections.abc import Mapping, Sequence


def inherit_ids(groups: Sequence[Sequence[int]], before: Mapping[int, int | None]) -> list[int | None]:
    """Each group's old id, or None for a new group. An id goes to the group that holds most of its old files."""
    shared = Counter((old, index) for index, group in enumerate(groups) for file in group if (old := before.get(file)))
    ids: list[int | None] = [None] * len(groups)
    taken = set()
    for old, index in sorted(shared, key=lambda pair: (-shared[pair], pair)):
        if ids[index] is None and old not in taken:
            ids[index] = old
            taken.add(old)
    return ids
