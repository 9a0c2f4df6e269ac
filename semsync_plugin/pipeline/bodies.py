"""Which galleries came from one camera body, and so share a clock."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from pathlib import PurePosixPath

from ..catalog.files import Entry

_NUMBERED = re.compile(r"([A-Za-z_]{1,5}|P\d{3})(\d{4,5})")  # IMG_0123, DSC01234, P1010123; not dates
_MIN_SWITCHES = 4


def by_clock(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Dated files, grouped by clock, in an order that does not depend on when they arrived."""
    galleries: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry in entries:
        galleries[entry.contributor, entry.metadata.make, entry.metadata.model, entry.metadata.serial].append(entry)
    keys = sorted(galleries)
    clock = {key: key for key in keys}
    for a, b in combinations(keys, 2):
        if a[1:] == b[1:] and a[2] and (a[3] or _interlock(galleries[a], galleries[b])):
            joined = clock[a], clock[b]
            clock = {key: min(joined) if own in joined else own for key, own in clock.items()}
    clocks: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for key in keys:
        clocks[clock[key]] += galleries[key]
    return list(clocks.values())


def _interlock(a: Sequence[Entry], b: Sequence[Entry]) -> bool:
    """One counter ran through both: no number twice, time rising with it, and the folders taking turns."""
    shots = sorted(
        (int(name[2]), entry.metadata.recorded_s or 0, side)
        for side, entries in enumerate((a, b))
        for entry in entries
        if (name := _NUMBERED.fullmatch(PurePosixPath(entry.path).stem))
    )
    steps = list(pairwise(shots))
    in_order = all(first[0] < second[0] and first[1] <= second[1] for first, second in steps)
    return in_order and sum(first[2] != second[2] for first, second in steps) >= _MIN_SWITCHES
