"""Clocks that changed during the event: jumps and drift, each only where it clearly beats one offset."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..shots import Floats, Indices, Shots
from ..times import DAY, HOUR, MINUTE
from .grading import could_be_routine
from .likelihood import Likelihood, Side
from .posterior import GROSS_S, Group, Linker

# Log-likelihoods. benchmarks/clock_changes.py shows what steady real clocks reach, and what planted changes do.
_SUSPICIOUS_GAIN, _MIN_JUMP_GAIN, _MIN_DRIFT_GAIN = 5.0, 9.0, 4.0
_PROMISING = 2.0  # by the moving photos alone, which give about half the gain
_MIN_EVIDENCE = 10.0  # for each stretch: more than one scene gives, since a place may be visited twice
_ZONE_OR_SET_RIGHT, _ANY_JUMP = 4.0, 12.0  # how much rarer these are than a summer-time hour
_OUT_OF_ORDER = 6.0  # the price of a cut that leaves later shots before earlier ones
_MIN_SHOTS, _CUTS_TRIED = 3, 24
_SLACK_S = 4 * MINUTE  # in the difference of two estimates
_SURE = 0.98  # that a photo lies on its side of the cut
_MIN_DRIFT_SPAN_S = 3 * DAY
_DRIFTS = np.arange(-60, 61) / DAY  # quartz keeps within a few seconds a day, and a failing one within these
_NEAR_S = np.arange(-600.0, 601, 15)


@dataclass(frozen=True)
class Jump:
    gain: float
    moved: Indices  # the shots of the smaller stretch
    doubtful: Indices  # shots that may lie on either side
    firm: bool  # else it is only suspected, and `doubtful` are the shots that would have another offset


@dataclass(frozen=True)
class Review:
    """One clock against others whose offsets are settled."""

    linker: Linker
    others: Group
    clock: int
    offset_s: float  # as estimated, in the others' frame

    def changes(self) -> tuple[Jump | None, float]:
        """The best jump, and the drift in seconds a second."""
        own = self.linker.affinities.shots.members[self.clock]
        if len(own) < 2 * _MIN_SHOTS:
            return None, 0.0
        whole = self._likelihood(own)
        jumps = [self._verified(*candidate) for candidate in self._candidates(whole)]
        best = max(jumps, key=lambda jump: (jump.firm, jump.gain), default=None)
        return (best, 0.0) if best and best.gain >= _SUSPICIOUS_GAIN else (None, self._drift(whole))

    def _likelihood(self, photos: Indices, drift: float = 0.0) -> Likelihood:
        photos = np.sort(photos)
        time_s = self.linker.affinities.shots.time_s[photos]
        moving = Side(photos, time_s + drift * (time_s - np.median(time_s)))
        return Likelihood(self.linker.affinities, self.linker.side(self.others, {self.clock: 0.0}), moving)

    def _candidates(self, whole: Likelihood) -> Iterator[tuple[Indices, Indices, Indices, Floats]]:
        """Ways to part the shots that look promising by each photo's own score, with the shifts worth trying."""
        shots, own = self.linker.affinities.shots, whole.moving.photos
        near_s = self.offset_s + HOUR * np.arange(-1, 2)
        shifts_s: Floats = 20 * np.unique((np.concatenate([whole.seeds_s(), near_s]) / 20).round())
        scores, price = whole.by_photo(shifts_s), self._price(shifts_s)
        steady = scores.sum(axis=0).max()
        video = shots.video[own]
        if video.any() and not video.all():
            parted = scores[~video].sum(axis=0)[:, None] + scores[video].sum(axis=0) - price
            if parted.max() - steady >= _PROMISING:
                yield own[~video], own[video], own[:0], shifts_s

        order, numbered = _shooting_order(shots, own)
        before = np.cumsum(scores[order], axis=0)
        cuts = np.arange(_MIN_SHOTS, len(own) - _MIN_SHOTS + 1)
        tried = cuts[:: 1 + len(cuts) // _CUTS_TRIED] - 1
        parted = before[tried, :, None] + (before[-1] - before[tried])[:, None] - price
        if parted.max() - steady < _PROMISING:
            return
        _, first, second = np.unravel_index(parted.argmax(), parted.shape)
        time_s, jump_s = whole.moving.time_s[order], shifts_s[second] - shifts_s[first]
        steps_s = np.diff(time_s)[cuts - 1]
        # People set their clocks in a pause, and a counter that runs on while the time steps back marks the spot.
        pause = np.log(np.maximum(steps_s + jump_s, 0) + MINUTE) - _OUT_OF_ORDER * (steps_s + jump_s < -_SLACK_S)
        fits = before[cuts - 1, first] - before[cuts - 1, second] + pause + _OUT_OF_ORDER * (steps_s < -_SLACK_S)
        cut, chances = (
            cuts[fits.argmax()],
            np.exp((fits - fits.max()) / 2),
        )  # neighbouring photos are no independent witnesses
        low, high = cuts[np.searchsorted(np.cumsum(chances) / chances.sum(), [1 - _SURE, _SURE])]
        doubtful = np.zeros(len(own), bool)
        doubtful[min(low, cut) : max(high, cut)] = True
        if jump_s > 0 and not numbered:  # a clock that is put back shows the same times twice
            doubtful |= (time_s > time_s[cut] - jump_s) & (time_s < time_s[cut - 1] + jump_s)
        yield own[order[:cut]], own[order[cut:]], own[order[doubtful]], shifts_s

    def _verified(self, first: Indices, second: Indices, doubtful: Indices, shifts_s: Floats) -> Jump:
        shifts_s = np.append(shifts_s, self._right_s)
        a, b = (self._likelihood(part)(shifts_s).numpy() for part in (first, second))
        parted = np.where((a > 0)[:, None] & (b > 0), a[:, None] + b - self._price(shifts_s), -np.inf)
        i, j = np.unravel_index(parted.argmax(), parted.shape)
        gain = float(parted[i, j] - (a + b).max())
        firm = bool(gain >= _MIN_JUMP_GAIN and min(a[i], b[j]) >= _MIN_EVIDENCE)
        odd = first if abs(shifts_s[i] - self.offset_s) > abs(shifts_s[j] - self.offset_s) else second
        return Jump(gain, min(second, first, key=len), doubtful if firm else odd, firm)

    @property
    def _right_s(self) -> float:
        """The shift at which this clock agrees with the best of the others."""
        return self.others[max(self.others, key=lambda c: (self.linker.clocks[c].named, self.linker.clocks[c].vouch))]

    def _price(self, shifts_s: Floats) -> Floats:
        """For each pair of shifts, before and after a jump."""
        size_s = np.abs(shifts_s[:, None] - shifts_s)
        hours = np.round(size_s / HOUR)
        whole = (np.abs(size_s - hours * HOUR) <= _SLACK_S) & (hours <= 14)
        set_right = np.abs(shifts_s - self._right_s) <= _SLACK_S
        never = (size_s < GROSS_S) | could_be_routine(size_s)
        return np.select([never, whole & (hours == 1), whole | set_right], [np.inf, 0, _ZONE_OR_SET_RIGHT], _ANY_JUMP)

    def _drift(self, whole: Likelihood) -> float:
        time_s = whole.moving.time_s
        if time_s[-1] - time_s[0] < _MIN_DRIFT_SPAN_S:
            return 0.0
        shifts_s = self.offset_s + _NEAR_S
        scores, slant_s = whole.by_photo(shifts_s), _DRIFTS[:, None] * (time_s - np.median(time_s))
        lines = sum(np.interp(_NEAR_S + slant_s[:, i, None], _NEAR_S, own) for i, own in enumerate(scores))
        best = np.max(lines, axis=1)
        if best.max() - best[len(best) // 2] < _MIN_DRIFT_GAIN / 3:
            return 0.0
        drift = float(_DRIFTS[best.argmax()])
        gain = self._likelihood(whole.moving.photos, drift)(shifts_s).max() - whole(shifts_s).max()
        return drift if gain >= _MIN_DRIFT_GAIN else 0.0


def _shooting_order(shots: Shots, own: Indices) -> tuple[Indices, bool]:
    """By the camera's counter if all have one and the time seldom steps back along it, else by time."""
    order = np.argsort(shots.counter[own], kind="stable")
    backwards = np.sum(np.diff(shots.time_s[own[order]]) < -_SLACK_S)
    if np.isnan(shots.counter[own]).any() or backwards > 2:
        return np.arange(len(own)), False
    return order, True
