"""What a sub-event and its album are called until a person chooses a name."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ..records import SubEvent
from ..times import MINUTE, to_seconds

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_PARTS = ("night",) * 5 + ("morning",) * 7 + ("afternoon",) * 6 + ("evening",) * 5 + ("night",)  # by hour
_NAME_HOLDS_S = 15 * MINUTE
Name = tuple[str, float | None]  # with the start time in it


def albums(subevents: Sequence[SubEvent], anchored: bool, before: Mapping[int, Name]) -> dict[int, Name]:
    """By sub-event id. A name stays while its time is nearly right, so that a late upload renames nothing."""
    if not anchored:
        return {s.id: (f"Part {s.position:0{max(2, len(str(len(subevents))))}}", None) for s in subevents}
    fresh: dict[int, Name] = {}
    uses: Counter[str] = Counter()
    for s in subevents:
        name = f"{s.start:%Y-%m-%d %H.%M} {_DAYS[s.start.weekday()]} {_PARTS[s.start.hour]}"
        uses[name] += 1
        fresh[s.id] = name + (f" {uses[name]:02}" if uses[name] > 1 else ""), to_seconds(s.start)
    held = dict(fresh)
    for number, (_, start_s) in fresh.items():
        old_s = before[number][1] if number in before else None
        if old_s is not None and start_s is not None and abs(old_s - start_s) <= _NAME_HOLDS_S:
            held[number] = before[number]
    return held if all(a[0] < b[0] for a, b in pairwise(held.values())) else fresh


def is_dated(album: str) -> bool:
    return bool(re.match(r"\d{4}-\d\d-\d\d ", album))
