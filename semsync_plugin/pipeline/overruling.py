"""What a method cannot know about set clocks, put back into its solution."""

from collections.abc import Mapping
from dataclasses import replace

from ..clocks import reference
from ..clocks.status import ClockStatus, Estimate, Solution
from .evidence import Evidence
from .hand import SetClock, is_held


def as_set(evidence: Evidence, solution: Solution, stretch_of: Mapping[int, int]) -> tuple[Solution, dict[int, int]]:
    """`stretch_of` gives each file's estimate by its number, before and after."""
    estimates, found = list(solution.estimates), dict(stretch_of)
    for number, clock in enumerate(evidence.clocks):
        if not (isinstance(clock, SetClock) and clock.setting):
            continue
        own = [file for file in clock.setting.files if file in found]
        if is_held(clock):
            estimates[number] = Estimate(ClockStatus.UNSYNCED)
            own += [file for file, reading in evidence.readings.items() if reading.clock == number]
        elif clock.setting.drift:
            estimates[number] = replace(estimates[number], drift=clock.setting.drift, pivot_s=clock.pivot_s)
        found |= dict.fromkeys(own, number)
    return _led_as_before(evidence, replace(solution, estimates=estimates)), found


def _led_as_before(evidence: Evidence, solution: Solution) -> Solution:
    """A set clock leads the others' offsets. But one that agrees with it by its own word knows the local time."""
    clocks, estimates = evidence.clocks, list(solution.estimates)
    right = [
        number
        for number, (clock, own) in enumerate(zip(clocks, estimates, strict=False))
        if not own.offset_s and (own.status is ClockStatus.TRUSTED or (clock.phone and clock.manual_s == 0))
    ]
    if not right or clocks[solution.reference].manual_s is None or clocks[solution.reference].named:
        return solution
    led = {own.clock for own in evidence.readings.values() if own.entry.gallery_id in evidence.said.relied_on}
    best = max(right, key=lambda n: (n in led, *reference.standing(clocks[n]), clocks[n].files, -n))
    if estimates[best].status is ClockStatus.TRUSTED:
        estimates[best] = replace(estimates[best], status=ClockStatus.REFERENCE, uncertainty_s=0.0)
    return replace(solution, estimates=estimates, reference=best)


def as_witnesses(evidence: Evidence) -> Evidence:
    """A clock that was set to the time which it shows still tells the local zone."""
    clocks = [replace(c, manual_s=None) if isinstance(c, SetClock) and c.manual_s == 0 else c for c in evidence.clocks]
    return replace(evidence, clocks=clocks)
