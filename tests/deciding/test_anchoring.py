"""A pair must not unsettle the clock that it leans on. Only real events blur the evidence so, hence given estimates."""

from types import SimpleNamespace

import pytest

from semsync_plugin.clocks.status import ClockStatus, Estimate, Solution
from semsync_plugin.clocks.vouching import Clock
from semsync_plugin.pipeline.anchoring import Solved, in_doubt, restored
from semsync_plugin.pipeline.readings import Reading

REFERENCE, SYNCED, LIKELY = ClockStatus.REFERENCE, ClockStatus.SYNCED, ClockStatus.LIKELY


def solved(readings, *estimates, reference=0):
    """File n has the nth reading: its clock, its time, and whether it was moved there."""
    readings = {n: Reading(None, clock, time_s, pinned=moved) for n, (clock, time_s, moved) in enumerate(readings)}
    pinned = {own.clock for own in readings.values() if own.pinned}
    evidence = SimpleNamespace(readings=readings, clocks=[Clock(1, pinned=n in pinned) for n in range(len(estimates))])
    solution = Solution([Estimate(*own) for own in estimates], reference, True, None)
    return Solved(evidence, solution, {n: own.clock for n, own in readings.items()})


def apart(second=SYNCED, third=LIKELY, **more):
    readings = [(0, 0, False), (1, 100, False), (2, 900, False), (3, 50, False)]
    return solved(readings, (REFERENCE,), (second, 10), (third, -500), (SYNCED, 7), **more)


def tied(time_s):
    """Files 1 and 2 are one moment, on the clock of the one that reads `time_s`."""
    readings = [(0, 0, False), (1, time_s, time_s != 100), (1, time_s, time_s != 900), (2, 50, False)]
    return solved(readings, (REFERENCE,), (LIKELY, 3000), (LIKELY, 3000))


@pytest.mark.parametrize("time_s", [100, 900])
def test_synced_clocks_keep_their_times_whichever_of_the_pair_was_moved(time_s):
    found = restored(tied(time_s), apart())
    assert in_doubt(tied(time_s)) and not in_doubt(found)
    _, pair, other = found.solution.estimates
    assert (pair.status, pair.corrected(time_s), other) == (SYNCED, 110, Estimate(SYNCED, 7))


def test_the_doubt_stays_if_neither_or_both_were_settled_or_another_clock_led():
    for without in (apart(second=LIKELY), apart(third=SYNCED), apart(reference=3)):
        assert restored(tied(100), without).solution == tied(100).solution
