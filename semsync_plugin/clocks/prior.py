"""What is believed before the pictures: how clocks go wrong, and that galleries of one event lie close in time.

These shares are judgement, not a fit: planted errors say nothing about real clocks, and known real ones are few.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..shots import Floats
from ..times import DAY, HOUR, MINUTE, YEAR
from .vouching import Clock, Vouch

_MAX_HOURS = 26  # between any two zones
_ANCHORS_A_SIDE = 3
APART = 0.1  # chance that two galleries of one event have no time in common


@dataclass(frozen=True)
class _Errors:
    """Shares of each kind of error."""

    right: float
    minutes: float
    whole_hours: float  # the wrong zone or summer time
    hours: float  # the wrong zone on a clock that was never exact, or a.m. for p.m.
    anything: float
    right_s: float  # how close "right" is
    whole_hours_s: float


_BY_VOUCH = {
    Vouch.NONE: _Errors(0.28, 0.30, 0.12, 0.18, 0.12, right_s=15, whole_hours_s=90),
    Vouch.PHONE: _Errors(0.96, 0.01, 0.02, 0.003, 0.007, right_s=2, whole_hours_s=2),
    Vouch.GPS: _Errors(0.998, 1e-5, 0.002, 1e-6, 1e-6, right_s=2, whole_hours_s=2),
    Vouch.PERSON: _Errors(0.999, 1e-5, 1e-6, 1e-6, 1e-6, right_s=2, whole_hours_s=2),
}
_FACTORY = _Errors(0.001, 0.001, 0.001, 0.001, 1.0, right_s=15, whole_hours_s=90)


def log_error(clock: Clock, error_s: Floats) -> Floats:
    """Log density of `clock` being this far from a right one."""
    kind = _FACTORY if clock.factory_date else _BY_VOUCH[clock.vouch]
    size_s = np.abs(error_s)
    hours = np.clip(np.round(size_s / HOUR), 1, _MAX_HOURS)
    which_hour = np.where(hours == 1, 0.45, 0.55 * 0.15 * 0.85 ** (hours - 2)) / 2
    return np.log(
        kind.right * _laplace(size_s, kind.right_s)
        + kind.minutes * _laplace(size_s, 7 * MINUTE)
        + kind.whole_hours * which_hour * _laplace(size_s - hours * HOUR, kind.whole_hours_s)
        + kind.hours * _laplace(size_s, 7 * HOUR)
        + kind.anything * _any_scale(size_s, DAY)
    )


def log_shift(clocks: Sequence[Clock], fixed: dict[int, float], moving: dict[int, float], shifts_s: Floats) -> Floats:
    """Log density of all the clocks' errors if `moving` is shifted, summed over which clock is the right one."""
    offsets_s = {c: np.full(1, by) for c, by in fixed.items()} | {c: by + shifts_s for c, by in moving.items()}
    terms = []
    for anchor in anchors(clocks, fixed) + anchors(clocks, moving):
        start = np.full(len(shifts_s), np.log(_chance_right(clocks[anchor])))
        others = (log_error(clocks[c], by - offsets_s[anchor]) for c, by in offsets_s.items() if c != anchor)
        terms.append(sum(others, start))
    return np.logaddexp.reduce(terms)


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


def meeting_range_s(reach_s: tuple[float, float]) -> tuple[float, float]:
    """The shifts at which two spans overlap, or nearly."""
    margin_s = HOUR / 2 + (reach_s[1] - reach_s[0]) / 10
    return reach_s[0] - margin_s, reach_s[1] + margin_s


def log_placement(shifts_s: Floats, low_s: float, high_s: float) -> Floats:
    """Log density of a shift by where it puts the two spans: meeting, on nearby days, or now and then years apart."""
    gap_s, nearby_s = np.maximum(np.maximum(low_s - shifts_s, shifts_s - high_s), 0), max(high_s - low_s, DAY)
    apart = 0.9 * nearby_s / (2 * (nearby_s + gap_s) ** 2) + 0.1 * _any_scale(gap_s, nearby_s)
    return np.log(np.where(gap_s == 0, (1 - APART) / (high_s - low_s), APART * apart))


def _chance_right(clock: Clock) -> float:
    return 10.0 if clock.named else _FACTORY.right if clock.factory_date else _BY_VOUCH[clock.vouch].right


def _laplace(x: Floats, scale: float) -> Floats:
    return np.exp(-np.abs(x) / scale) / (2 * scale)


def _any_scale(size_s: Floats, smallest_s: float) -> Floats:
    """Every order of magnitude alike, out to a lifetime."""
    return 1 / (2 * (size_s + smallest_s) * np.log1p(60 * YEAR / smallest_s))
