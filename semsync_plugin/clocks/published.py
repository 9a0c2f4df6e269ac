"""From the offsets of a published method to what is said about each clock."""

from collections.abc import Mapping, Sequence

from . import reference
from .status import ClockStatus, Estimate, Solution
from .vouching import Clock


def first_reference(clocks: Sequence[Clock]) -> int:
    """The clock to align to, chosen before it is known which clocks agree."""
    return reference.choose(clocks, [])[0]


def conclude(clocks: Sequence[Clock], offsets_s: Mapping[int, float]) -> Solution:
    """`offsets_s` has the clocks that the method placed, the first reference among them.

    Neither paper can tell its right answers from its wrong ones, so none is more than `likely`.
    """
    best, anchored = reference.choose(clocks, [dict(offsets_s)])
    zone_s, base_s = clocks[best].utc_offset_s, (clocks[best].manual_s or 0.0) - offsets_s[best]
    estimates = []
    for number, clock in enumerate(clocks):
        if clock.manual_s is not None:
            into_zone_s = 0 if zone_s is None or clock.utc_offset_s is None else zone_s - clock.utc_offset_s
            estimates.append(Estimate(ClockStatus.MANUAL, clock.manual_s + into_zone_s, 0.0))
        elif number == best:
            estimates.append(Estimate(ClockStatus.REFERENCE, 0.0, 0.0))
        elif number in offsets_s:
            estimates.append(Estimate(ClockStatus.LIKELY, round(offsets_s[number] + base_s, 1)))
        else:
            estimates.append(Estimate(ClockStatus.UNSYNCED))
    return Solution(estimates, best, anchored, zone_s)
