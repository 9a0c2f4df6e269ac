"""Choosing the clock that the others are set to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from .vouching import Clock

_AGREE_S = 600.0


def standing(clock: Clock) -> tuple:
    """Greater for the clock whose own word is worth more."""
    usable = clock.named, not clock.factory_date, not clock.restarts, clock.manual_s is not None, not clock.stray
    return *usable, bool(clock.vouch), not clock.in_utc, clock.gps_s is None, not clock.away, clock.vouch


def choose(clocks: Sequence[Clock], groups: Sequence[Mapping[int, float]]) -> tuple[int, bool]:
    """The reference, and whether anything speaks for its time of day."""
    agreeing: dict[int, set[int]] = {number: set() for number in range(len(clocks))}
    for group in groups:
        for number, by in group.items():
            agreeing[number] = {other for other in group if other != number and abs(group[other] - by) <= _AGREE_S}

    # A stray counts after all if the pictures tie it to cameras that nothing else vouches for.
    cameras = [[clocks[n] for n in group if not clocks[n].stray] for group in groups]
    tied = {
        n for group, own in zip(groups, cameras, strict=True) if own and not any(c.vouch for c in own) for n in group
    }

    def rank(number: int) -> tuple:
        clock = replace(clocks[number], stray=False) if number in tied else clocks[number]
        return *standing(clock), len(agreeing[number]), -clock.oddities, clock.files, -number

    best = max(range(len(clocks)), key=rank)
    own = next((group for group in groups if best in group), {})
    rivals = [n for n in own if n != best and n not in agreeing[best] and not clocks[n].factory_date]
    outvotes = all(len(agreeing[rival]) < len(agreeing[best]) for rival in rivals)
    return best, clocks[best].named or bool(clocks[best].vouch) or (outvotes and not clocks[best].factory_date)
