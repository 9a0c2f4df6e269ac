"""What is believed before the pictures: how clocks go wrong, and that galleries of one event lie close in time.

These shares are judgement, not a fit: planted errors say nothing about real clocks, and known real ones are few.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..shots import Floats
from ..times import DAY, HOUR, MINUTE, YEAR
from .vouching import Clock, Vouch

_MAX_HOURS = 26  # between any two zones
_DRIFT_S = 10 * MINUTE
_NEGLECT = 2.5  # a clock left in the wrong zone has also drifted more often, and further
_ANCHORS_A_SIDE = 3
_APART = 0.03  # chance that two galleries of one event have no time in common


@dataclass(frozen=True)
class _Errors:
    """A clock is in the right zone, in a wrong one, or anywhere at all. In a zone, it is exact or has drifted."""

    wrong_zone: float  # or summer time, or a.m. for p.m.
    anything: float
    drifted: float
    exact_s: float

    @property
    def right(self) -> float:
        return (1 - self.wrong_zone - self.anything) * (1 - self.drifted)


_BY_VOUCH = {
    Vouch.NONE: _Errors(wrong_zone=0.35, anything=0.15, drifted=0.65, exact_s=15),
    Vouch.PHONE: _Errors(wrong_zone=0.02, anything=0.01, drifted=0.01, exact_s=2),
    Vouch.GPS: _Errors(wrong_zone=0.002, anything=1e-6, drifted=1e-5, exact_s=2),
    Vouch.PERSON: _Errors(wrong_zone=1e-6, anything=1e-6, drifted=1e-5, exact_s=2),
}
_UTC_IN_NO_ZONE = _Errors(wrong_zone=0.85, anything=0.02, drifted=0.1, exact_s=2)
_FACTORY = _Errors(wrong_zone=0.001, anything=0.997, drifted=0.65, exact_s=15)


def _log_error(kind: _Errors, error_s: Floats) -> Floats:
    """Log density of such a clock being this far from a right one."""
    size_s = np.abs(error_s)
    density = kind.anything * _any_scale(size_s, HOUR)
    for hours in (np.floor(size_s / HOUR), np.floor(size_s / HOUR) + 1):
        which = np.where(hours == 1, 0.3, 0.7 * 0.13 * 0.87 ** (hours - 2)) / 2
        zone = np.where(hours == 0, 1 - kind.wrong_zone - kind.anything, kind.wrong_zone * which)
        rest_s = size_s - hours * HOUR
        neglect = np.where(hours == 0, 1, _NEGLECT)
        exact, drift = (_laplace(rest_s, neglect * scale_s) for scale_s in (neglect * kind.exact_s, _DRIFT_S))
        undrifted = (1 - kind.drifted) ** neglect
        density += zone * (undrifted * exact + (1 - undrifted) * drift)
    return np.log(density)


@cache
def _table(kind: _Errors) -> tuple[Floats, Floats]:
    """`_log_error` at enough sizes to draw lines between: it is needed for each clock at each shift."""
    around_s = np.geomspace(1, HOUR / 2, 40)
    hours_s = HOUR * np.arange(3 * _MAX_HOURS)[:, None] + np.concatenate([-around_s, [0], around_s])
    sizes_s = np.unique(np.concatenate([np.abs(hours_s).ravel(), np.geomspace(hours_s.max(), 1000 * YEAR, 200)]))
    return sizes_s, _log_error(kind, sizes_s)


def log_shift(clocks: Sequence[Clock], fixed: dict[int, float], moving: dict[int, float]) -> Callable[[Floats], Floats]:
    """Log density of all the clocks' errors if `moving` is shifted, summed over which clock is the right one."""

    def errors_of(group: dict[int, float]) -> Callable[[Floats], Floats]:
        """Their log density, for each offset that the right clock may have."""
        by_kind = defaultdict(list)
        for clock, by in group.items():
            by_kind[_kind(clocks[clock])].append(by)
        kinds = [(np.array(by)[:, None, None], _table(kind)) for kind, by in by_kind.items()]
        return lambda right_s: np.sum([np.interp(np.abs(by - right_s), *table).sum(axis=0) for by, table in kinds], 0)

    terms, errors = [], (errors_of(fixed), errors_of(moving))
    for group, own, other, sign in ((fixed, *errors, -1), (moving, *errors[::-1], 1)):
        right = anchors(clocks, group)
        right_s = np.array([[group[clock]] for clock in right])
        # An anchor counts by its chance of being right, and not by its error.
        chances = [[np.log(_chance_right(clocks[c])) - _table(_kind(clocks[c]))[1][0]] for c in right]
        terms.append((own(right_s) + chances, other, right_s, sign))
    return lambda shifts_s: np.logaddexp.reduce(
        np.concatenate([level + other(right_s + sign * shifts_s) for level, other, right_s, sign in terms])
    )


def anchors(clocks: Sequence[Clock], offsets_s: dict[int, float]) -> list[int]:
    """The few clocks of a group that are most likely right."""
    return sorted(offsets_s, key=lambda c: (-_chance_right(clocks[c]), -clocks[c].files, c))[:_ANCHORS_A_SIDE]


def peaks_s(agreeing_s: Floats, low_s: float, high_s: float) -> Floats:
    """Where to sample the prior, given the shifts at which two clocks agree: there, and whole hours away in range."""
    around_s = np.array([4, 15, 60, 240, 1000, 4000, 4 * HOUR, DAY, 10 * DAY])
    hours_s = (agreeing_s[:, None] + HOUR * np.arange(-_MAX_HOURS, _MAX_HOURS + 1)).ravel()
    hours_s = hours_s[(hours_s > low_s) & (hours_s < high_s)]
    near_s = agreeing_s[:, None] + np.concatenate([-around_s, [0], around_s])
    return np.concatenate([near_s.ravel(), (hours_s[:, None] + [-300, -10, 0, 10, 300]).ravel()])


def log_placement(shifts_s: Floats, low_s: float, high_s: float) -> Floats:
    """Log density of a shift by where it puts the two spans: meeting, on nearby days, or now and then years apart."""
    gap_s, length_s = np.maximum(np.maximum(low_s - shifts_s, shifts_s - high_s), 0), (high_s - low_s) / 2
    apart = 0.8 * _near(gap_s, length_s) + 0.17 * _near(gap_s, length_s + DAY) + 0.03 * _any_scale(gap_s, DAY)
    return np.log(np.where(gap_s == 0, (1 - _APART) / (high_s - low_s), _APART * apart))


def _kind(clock: Clock) -> _Errors:
    if clock.in_utc and clock.utc_offset_s is None and not clock.factory_date and not clock.vouch:
        return _UTC_IN_NO_ZONE
    return _FACTORY if clock.factory_date else _BY_VOUCH[clock.vouch]


def _chance_right(clock: Clock) -> float:
    return 10.0 if clock.named else _kind(clock).right


def _laplace(x: Floats, scale: Floats | float) -> Floats:
    return np.exp(-np.abs(x) / scale) / (2 * scale)


def _near(size_s: Floats, scale_s: float) -> Floats:
    return scale_s**2 / (scale_s + size_s) ** 3


def _any_scale(size_s: Floats, smallest_s: float) -> Floats:
    """Every order of magnitude alike, out to a lifetime."""
    return 1 / (2 * (size_s + smallest_s) * np.log1p(60 * YEAR / smallest_s))
