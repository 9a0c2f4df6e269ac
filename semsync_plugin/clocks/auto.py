"""The default estimator: one offset for each clock, and again with more wherever a clock clearly changed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import torch

from ..matching.blocks import Spread
from ..shots import Floats, Indices, Matches, Shots, Tie
from ..times import HOUR
from . import offsets
from .changes import Jump, Review
from .posterior import GROSS_S, Group, Linker
from .status import ClockStatus, Estimate, Solution
from .vouching import Clock
from .weights import Weights

_MAX_CHANGES = 3  # rounds of them
_ZONES_APART_S = 15 * HOUR
_MOVED = (ClockStatus.SYNCED, ClockStatus.LIKELY)
_GAIN_ALONE = 20.0  # for a jump against the reference that the other clocks do not bear out
_GAIN_AGAIN = 14.0  # for a second jump in one clock
_REFERENCE_HANDICAP = 0.75  # between two clocks, either may have jumped; the other one is blamed


@dataclass(frozen=True)
class _Account:
    """What is supposed to have happened to the clocks. Arrays go by the original shots."""

    clocks: list[Clock]  # those that were split off come last
    stretch: Indices
    time_s: Floats  # with the drift taken out
    drifts: dict[int, tuple[float, float]] = field(default_factory=dict)  # each with its pivot
    doubtful: frozenset[int] = frozenset()

    def split(self, jumps: Mapping[int, Jump], index: Indices) -> "_Account":
        clocks, stretch = list(self.clocks), self.stretch.copy()
        for clock, jump in jumps.items():
            stretch[np.isin(index, jump.moved)] = len(clocks)
            clocks.append(replace(clocks[clock], files=len(jump.moved)))
            clocks[clock] = replace(clocks[clock], files=int(np.sum(stretch == clock)))
        return replace(self, clocks=clocks, stretch=stretch).doubting(jumps.values(), index)

    def doubting(self, jumps: Iterable[Jump], index: Indices) -> "_Account":
        shots = (np.flatnonzero(np.isin(index, jump.doubtful)).tolist() for jump in jumps)
        return replace(self, doubtful=self.doubtful.union(*shots))

    def drifting(self, rates: Mapping[int, float]) -> "_Account":
        time_s, drifts = self.time_s.copy(), dict(self.drifts)
        for clock, drift in rates.items():
            own = self.stretch == clock
            drifts[clock] = drift, float(np.median(time_s[own]))
            time_s[own] += drift * (time_s[own] - drifts[clock][1])
        return replace(self, time_s=time_s, drifts=drifts)


@dataclass(frozen=True)
class _Round:
    account: _Account
    index: Indices  # of each original shot, in the linker's
    solution: Solution
    linker: Linker
    groups: list[Group]


@torch.no_grad()
def solve(
    shots: Shots,
    matches: Matches,
    clocks: Sequence[Clock],
    weights: Weights | None = None,
    ties: Sequence[Tie] = (),
    spread: Spread = map,
) -> Solution:
    """The result depends on the arguments alone, and not on `spread`."""
    calibrated = (weights or Weights.load()).calibrated()

    def estimate(account: _Account) -> _Round:
        moved, index = shots.on(account.stretch, account.time_s)
        pairs = Matches(index[matches.first], index[matches.second], matches.cells)
        heard = [replace(tie, first=index[tie.first], second=index[tie.second]) for tie in ties]
        return _Round(account, index, *offsets.estimate(moved, pairs, account.clocks, heard, calibrated, spread))

    now = estimate(_Account(list(clocks), shots.clock, shots.time_s))
    for _ in range(_MAX_CHANGES):
        account, status = now.account, [own.status for own in now.solution.estimates]
        reviews = [r for r in _reviews(now.linker, now.groups, now.solution.reference) if r.clock not in account.drifts]
        found = dict(spread(lambda review: (review.clock, review.changes()), reviews))
        jumps = {clock: jump for clock, (jump, _) in found.items() if jump}
        parted = account.stretch != shots.clock
        again = {*shots.clock[parted], *account.stretch[parted]}
        firm = {c: jump for c, jump in jumps.items() if jump.firm and (c not in again or jump.gain >= _GAIN_AGAIN)}
        if firm and (after := _borne_out(now, _blamed(reviews, firm, now.solution.reference), estimate)):
            now = after
        elif rates := {clock: drift for clock, (_, drift) in found.items() if drift and status[clock] in _MOVED}:
            now = estimate(account.drifting(rates))
        else:
            suspected = (jump for c, jump in jumps.items() if not jump.firm and status[c] is ClockStatus.SYNCED)
            now = replace(now, account=account.doubting(suspected, now.index))
            break
    account, drifts = now.account, now.account.drifts
    estimates = [
        replace(own, drift=drifts[c][0], pivot_s=drifts[c][1]) if c in drifts and own.status in _MOVED else own
        for c, own in enumerate(now.solution.estimates)
    ]
    split_off = {shot: int(account.stretch[shot]) for shot in np.flatnonzero(account.stretch != shots.clock).tolist()}
    return replace(now.solution, estimates=estimates, split_off=split_off, doubtful=account.doubtful)


def _borne_out(now: _Round, jumps: dict[int, Jump], estimate: Callable[[_Account], _Round]) -> _Round | None:
    """The estimate with those of the jumps whose two sides then come out apart."""
    while jumps:
        after = estimate(now.account.split(jumps, now.index))
        found, sides = after.solution.estimates, enumerate(jumps, start=len(now.account.clocks))
        apart = {clock: jumps[clock] for new, clock in sides if _apart(found[new], found[clock])}
        if len(apart) == len(jumps):
            return after
        jumps = apart
    return None


def _apart(*sides: Estimate) -> bool:
    """Beyond a change of zone, both must be sure: a trip may end where it began."""
    first_s, second_s = (side.offset_s if side.guess_s is None else side.guess_s for side in sides)
    sure = all(side.status in (ClockStatus.SYNCED, ClockStatus.REFERENCE) for side in sides)
    return GROSS_S / 2 <= abs(first_s - second_s) <= (np.inf if sure else _ZONES_APART_S)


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
