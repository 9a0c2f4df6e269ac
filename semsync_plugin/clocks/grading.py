"""From the links between a clock and the reference to a status, and to whether its offset is applied."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..shots import Floats
from ..times import DAY, HOUR
from .density import Density
from .merging import MIN_EVIDENCE, MIN_LIKENESS
from .posterior import Link
from .status import ClockStatus, Estimate
from .vouching import Clock

_SYNCED_CONFIDENCE, _SYNCED_UNCERTAINTY_S = 0.99, 600.0
_LIKELY_CONFIDENCE = 0.35
_CLEAR_LIKENESS = 0.5  # unrelated photos seldom reach this cosine
_NOISE_S = 120.0  # a time that ends further than this from where it was is spoilt
# The accepted chances of spoiling one. Under an hour is also how long people stay in one place, so the pictures
# suggest such moves more surely than they should.
_MAX_SMALL_RISK, _MAX_RISK, _MAX_GUESS_RISK = 0.0003, 0.01, 0.15
_SMALL_S = 3300.0  # just short of a summer-time hour
_ROUTINE_S, _ROUTINE_DAYS, _MAX_ROUTINE_RISK = 4 * HOUR, 7, 0.0001
_NEXT_SHIFT_S, _MAX_NEXT_SHIFT_RISK = 4 * HOUR, 0.003
_MIN_UNCERTAINTY_S = 2.0


@dataclass(frozen=True)
class Path:
    """The links that stand between a clock and the reference."""

    own: list[Link]  # each holds a part with the clock in it
    reference: list[Link]  # each holds a part with the reference in it, so its error counts with the other sign

    @property
    def links(self) -> list[Link]:
        return self.own + self.reference

    @property
    def confidence(self) -> float:
        return float(
            np.prod([min((link.confidence for link in side), default=1) for side in (self.own, self.reference)])
        )

    @property
    def uncertainty_s(self) -> float:
        # Parts on one side are nested and rest on much the same photos, so the loosest stands for them all.
        loosest = (max((link.uncertainty_s for link in side), default=0) for side in (self.own, self.reference))
        return max(math.hypot(*loosest), _MIN_UNCERTAINTY_S)

    @property
    def widest_s(self) -> float:
        """The 95% half-width with rival peaks counted in, which a guess must own up to."""
        return max(self.uncertainty_s, *(link.error.radius_s(0.95) if link.error else 0 for link in self.links))

    def risk(self, offset_s: float) -> float:
        """The chance that applying `offset_s` leaves the clock clearly further from the truth than it is."""
        signed = [(link.error, offset_s) for link in self.own] + [(link.error, -offset_s) for link in self.reference]
        return max((_risk(error, by) for error, by in signed if error), default=0.0)


def grade(clock: Clock, offset_s: float, path: Path, among_others: bool) -> Estimate:
    """`offset_s` is the best estimate against the clock's own word, zones aside; `among_others` says whether that
    word puts any of its photos within the reference's span."""
    confidence, uncertainty_s = path.confidence, path.uncertainty_s
    evidence, risk = min(link.evidence for link in path.links), path.risk(offset_s)
    seen = all(link.likeness >= _CLEAR_LIKENESS or _faint_but_many(link) for link in path.links)
    credible = seen and (risk <= _MAX_ROUTINE_RISK or not could_be_routine(offset_s))
    if not among_others and abs(offset_s) <= _NEXT_SHIFT_S:  # one person may have taken over from another
        credible = credible and risk <= _MAX_NEXT_SHIFT_RISK
    tied = credible and evidence >= MIN_EVIDENCE and confidence >= _SYNCED_CONFIDENCE
    safe = risk <= (_MAX_SMALL_RISK if abs(offset_s) <= _SMALL_S else _MAX_RISK)
    if clock.vouch and not (tied and safe and abs(offset_s) > uncertainty_s):
        return Estimate(ClockStatus.TRUSTED, 0.0, _MIN_UNCERTAINTY_S)
    if tied:
        applied_s = offset_s if safe else 0.0
        widened_s = uncertainty_s + abs(offset_s - applied_s)
        if widened_s <= _SYNCED_UNCERTAINTY_S:
            return Estimate(ClockStatus.SYNCED, applied_s, widened_s)
    worth_guessing = safe or (abs(offset_s) > _SMALL_S and risk <= _MAX_GUESS_RISK)
    if credible and worth_guessing and confidence >= _LIKELY_CONFIDENCE and abs(offset_s) > uncertainty_s:
        return Estimate(ClockStatus.LIKELY, offset_s, path.widest_s)
    return Estimate(ClockStatus.UNSYNCED, guess_s=offset_s if seen and evidence > 0 else None)


def _faint_but_many(link: Link) -> bool:
    return link.likeness >= MIN_LIKENESS and link.evidence >= 2 * MIN_EVIDENCE


def could_be_routine(offset_s: Floats | float) -> NDArray[np.bool_]:
    """The same hall at the same hour on another day looks just like a clock with the wrong date."""
    days = np.round(np.abs(offset_s) / DAY)
    return (days >= 1) & (days <= _ROUTINE_DAYS) & (np.abs(np.abs(offset_s) - days * DAY) <= _ROUTINE_S)


def _risk(error: Density, offset_s: float) -> float:
    if abs(offset_s) <= _NOISE_S:
        return 0.0
    # The move does harm if the true offset is nearer to zero than to `offset_s`, by the margin.
    beyond = float(error.below(-np.sign(offset_s) * (abs(offset_s) + _NOISE_S) / 2))
    return beyond if offset_s > 0 else 1 - beyond
