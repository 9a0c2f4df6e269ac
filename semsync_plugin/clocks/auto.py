"""The default estimator: one offset for each clock, and again with more wherever a clock clearly changed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from ..shots import Matches, Shots, Tie
from . import offsets
from .changes import Jump, Review
from .posterior import Group, Linker
from .status import ClockStatus, Solution
from .vouching import Clock
from .weights import Weights

_MAX_ROUNDS = 4  # of solving; each but the last may find more changes
_MOVED = (ClockStatus.SYNCED, ClockStatus.LIKELY)
_GAIN_ALONE = 20.0  # for a jump against the reference that the other clocks do not bear out
_GAIN_AGAIN = 14.0  # for a second jump in one clock
_REFERENCE_HANDICAP = 0.75  # between two clocks, either may have jumped; the other one is blamed


@torch.no_grad()
def solve(
    shots: Shots, matches: Matches, clocks: Sequence[Clock], weights: Weights | None = None, ties: Sequence[Tie] = ()
) -> Solution:
    """The result depends on the arguments alone."""
    weights, clocks = (weights or Weights.load()).calibrated(), list(clocks)
    stretch, time_s = shots.clock.copy(), shots.time_s.copy()
    drifts: dict[int, tuple[float, float]] = {}
    doubtful: set[int] = set()
    for rounds_left in reversed(range(_MAX_ROUNDS)):
        now, index = shots.on(stretch, time_s)
        solution, linker, groups = offsets.estimate(
            now,
            Matches(index[matches.first], index[matches.second], matches.cells),
            clocks,
            [replace(tie, first=index[tie.first], second=index[tie.second]) for tie in ties],
            weights,
        )
        reviews = [r for r in _reviews(linker, groups, solution.reference) if rounds_left and r.clock not in drifts]
        found = {review.clock: review.changes() for review in reviews}
        firm = {clock: jump for clock, (jump, _) in found.items() if jump and jump.firm}
        jumps = _blamed(reviews, firm, solution.reference)
        split = {*shots.clock[stretch != shots.clock], *stretch[stretch != shots.clock]}
        jumps = {clock: jump for clock, jump in jumps.items() if clock not in split or jump.gain >= _GAIN_AGAIN}
        for clock, jump in jumps.items():
            stretch[np.isin(index, jump.moved)] = len(clocks)
            doubtful |= set(np.flatnonzero(np.isin(index, jump.doubtful)).tolist())
            clocks.append(replace(clocks[clock], files=len(jump.moved)))
            clocks[clock] = replace(clocks[clock], files=int(np.sum(stretch == clock)))
        moved = [] if jumps else [clock for clock in found if solution.estimates[clock].status in _MOVED]
        drifting = {clock: found[clock][1] for clock in moved if found[clock][1]}
        for clock, drift in drifting.items():
            own = stretch == clock
            drifts[clock] = drift, float(np.median(time_s[own]))
            time_s[own] += drift * (time_s[own] - drifts[clock][1])
        if not jumps and not drifting:
            break
    for clock, (suspected, _) in found.items():
        if suspected and not suspected.firm and solution.estimates[clock].status is ClockStatus.SYNCED:
            doubtful |= set(np.flatnonzero(np.isin(index, suspected.doubtful)).tolist())
    estimates = [
        replace(estimate, drift=drifts[clock][0], pivot_s=drifts[clock][1])
        if clock in drifts and estimate.status in _MOVED
        else estimate
        for clock, estimate in enumerate(solution.estimates)
    ]
    split_off = {shot: int(stretch[shot]) for shot in np.flatnonzero(stretch != shots.clock).tolist()}
    return replace(solution, estimates=estimates, split_off=split_off, doubtful=frozenset(doubtful))


def _blamed(reviews: Sequence[Review], jumps: dict[int, Jump], reference: int) -> dict[int, Jump]:
    """A clock that jumped drags others along, which then seem to have jumped in its place. So those that jump against
    the reference alone go first; failing any, only the clearest of the `jumps` against all."""
    direct = {
        review.clock: jumps.get(review.clock, jump)
        for review in reviews
        if reference in review.others and review.linker.magnitudes[review.clock, reference]
        for alone in [replace(review, others={reference: review.others[reference]})]
        if (jump := jumps.get(review.clock) if len(review.others) == 1 else alone.changes()[0])
        and jump.firm
        and (review.clock in jumps or jump.gain >= _GAIN_ALONE)
    }
    own = jumps.pop(reference, None)
    blamed = direct or dict(sorted(jumps.items(), key=lambda item: -item[1].gain)[:1])
    # If the reference jumped, all the others seem to; and it seems to if its only partner did.
    rival = max((jump.gain for jump in blamed.values()), default=0.0)
    return {reference: own} if own and (len(blamed) > 1 or _REFERENCE_HANDICAP * own.gain > rival) else blamed


def _reviews(linker: Linker, groups: list[Group], reference: int) -> Iterator[Review]:
    """Each clock that nothing vouches for, against the reference's group or else the largest."""
    ranked = sorted(groups, key=lambda group: (reference not in group, -sum(linker.clocks[c].files for c in group)))
    for clock in sorted(clock for group in groups for clock in group):
        group = next((group for group in ranked if group.keys() - {clock}), None)
        if group and not (linker.clocks[clock].vouch or linker.clocks[clock].named or linker.clocks[clock].pinned):
            yield Review(linker, {c: by for c, by in group.items() if c != clock}, clock, group.get(clock, 0.0))
