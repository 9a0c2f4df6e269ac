"""What an estimator says about each clock."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class ClockStatus(StrEnum):
    REFERENCE = "reference"  # the clock that the others are set to
    TRUSTED = "trusted"  # vouched for and not contradicted
    SYNCED = "synced"  # tied to the reference to within 10 minutes; grossly wrong less than once in 100
    LIKELY = "likely"  # a guess that is clearly better than the recorded time
    MANUAL = "manual"  # set by a person
    UNSYNCED = "unsynced"  # not enough evidence; times are left as recorded


@dataclass(frozen=True)
class Estimate:
    status: ClockStatus
    offset_s: float = 0.0  # as applied
    uncertainty_s: float | None = None  # 95% half-width
    guess_s: float | None = None  # the best offset of an unsynced clock, which is not applied
    scenes: int = 0  # bursts with a look-alike on another clock at the corrected time
    drift: float = 0.0  # how much the offset grows each second
    pivot_s: float = 0.0  # the clock's reading at which it is `offset_s`

    def corrected(self, time_s: float) -> float:
        return time_s + self.offset_s + self.drift * (time_s - self.pivot_s)


@dataclass(frozen=True)
class Solution:
    estimates: list[Estimate]  # by clock number; after those, the stretches that were split off
    reference: int
    anchored: bool  # False if the order is known but the time of day is not
    utc_offset_s: int | None  # of the corrected times
    split_off: Mapping[int, int] = field(default_factory=dict)  # by shot, where its estimate is not its clock's
    doubtful: frozenset[int] = frozenset()  # shots that may lie on either side of a jump
