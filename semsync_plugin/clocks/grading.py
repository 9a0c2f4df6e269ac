"""From the links between a clock and the reference to a status, and to whether its offset is applied."""

import math
from dataclasses import dataclass

import numpy as np

from .density import Density
from .merging import MIN_EVIDENCE
from .posterior import GROSS_S, Link
from .status import ClockStatus, Estimate
from .vouching import Clock

_SYNCED_CONFIDENCE, _SYNCED_UNCERTAINTY_S = 0.99, 600.0
_LIKELY_CONFIDENCE = 0.4
_NOISE_S = 120.0  # a time that ends further than this from where it was is spoilt
_MAX_RISK = 0.02  # of spoiling one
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

    def risk(self, offset_s: float) -> float:
        """The chance that applying `offset_s` leaves the clock clearly further from the truth than it is."""
        signed = [(link.error, offset_s) for link in self.own] + [(link.error, -offset_s) for link in self.reference]
        return max((_risk(error, by) for error, by in signed if error), default=0.0)


def grade(clock: Clock, offset_s: float, path: Path) -> Estimate:
    """`offset_s` is the best estimate against the clock's own word, zones aside."""
    confidence, uncertainty_s = path.confidence, path.uncertainty_s
    seen = min(link.evidence for link in path.links) >= MIN_EVIDENCE
    tied = seen and confidence >= _SYNCED_CONFIDENCE
    safe = path.risk(offset_s) <= _MAX_RISK
    if clock.vouch and not (tied and safe and abs(offset_s) > uncertainty_s):
        return Estimate(ClockStatus.TRUSTED, 0.0, _MIN_UNCERTAINTY_S)
    if tied:
        applied_s = offset_s if safe else 0.0
        widened_s = uncertainty_s + abs(offset_s - applied_s)
        if widened_s <= _SYNCED_UNCERTAINTY_S:
            return Estimate(ClockStatus.SYNCED, applied_s, widened_s)
    if seen and safe and confidence >= _LIKELY_CONFIDENCE and abs(offset_s) > min(uncertainty_s, GROSS_S):
        return Estimate(ClockStatus.LIKELY, offset_s, uncertainty_s)
    return Estimate(ClockStatus.UNSYNCED, guess_s=offset_s if seen else None)


def _risk(error: Density, offset_s: float) -> float:
    if abs(offset_s) <= _NOISE_S:
        return 0.0
    # The move does harm if the true offset is nearer to zero than to `offset_s`, by the margin.
    beyond = float(error.below(-np.sign(offset_s) * (abs(offset_s) + _NOISE_S) / 2))
    return beyond if offset_s > 0 else 1 - beyond
