"""What an estimator says about each clock."""

from dataclasses import dataclass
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


@dataclass(frozen=True)
class Solution:
    estimates: list[Estimate]  # by clock number
    reference: int
    anchored: bool  # False if the order is known but the time of day is not
    utc_offset_s: int | None  # of the corrected times
