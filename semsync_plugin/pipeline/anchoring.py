"""Keeping a pair from unsettling the clock that it leans on.

"Same moment" makes one clock of two, whose pictures are then weighed together. Those of the doubtful one may blur what
was clear without them, although the person has only said where the doubtful one belongs.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ..clocks.status import ClockStatus, Estimate, Solution
from .evidence import Evidence

_GRADES = {ClockStatus.UNSYNCED: 0, ClockStatus.LIKELY: 1}
_SETTLED = 2


@dataclass(frozen=True)
class Solved:
    evidence: Evidence
    solution: Solution
    stretch_of: Mapping[int, int]  # by file id, the number of its estimate

    def grade(self, file: int) -> int:
        return _GRADES.get(self.solution.estimates[self.stretch_of[file]].status, _SETTLED)


def in_doubt(tied: Solved) -> bool:
    return any(reading.pinned and tied.grade(file) < _SETTLED for file, reading in tied.evidence.readings.items())


def restored(tied: Solved, apart: Solved) -> Solved:
    """If a tied clock is settled without the pairs, each clock that they left in more doubt gets its estimate back."""
    files, readings = defaultdict(list), tied.evidence.readings
    for file, reading in readings.items():
        files[reading.clock].append(file)
    better = {clock: found for clock, own in files.items() if (found := _better(own, tied, apart))}
    if not any(tied.evidence.clocks[clock].pinned for clock in better) or _basis(tied) != _basis(apart):
        return tied
    estimates = [better.get(number, estimate) for number, estimate in enumerate(tied.solution.estimates)]
    stretch_of = {**tied.stretch_of, **{file: clock for clock in better for file in files[clock]}}
    return Solved(tied.evidence, replace(tied.solution, estimates=estimates), stretch_of)


def _better(files: list[int], tied: Solved, apart: Solved) -> Estimate | None:
    """For the files of one clock. If two of its parts are settled and it is not, the pair itself is in doubt."""
    now, readings = max(map(tied.grade, files)), tied.evidence.readings
    if any(readings[file].pinned for file in files):
        files = [file for file in files if apart.grade(file) == _SETTLED]
    if len({apart.stretch_of[file] for file in files}) != 1 or apart.grade(file := files[0]) <= now:
        return None
    estimate = apart.solution.estimates[apart.stretch_of[file]]
    by_s = readings[file].time_s - apart.evidence.readings[file].time_s
    return replace(estimate, offset_s=estimate.offset_s - by_s, pivot_s=estimate.pivot_s + by_s)


def _basis(solved: Solved) -> tuple[set[int], int | None]:
    """What its offsets lead to: the reference's own files, and a zone."""
    readings, solution = solved.evidence.readings, solved.solution
    leading = {file for file, own in readings.items() if own.clock == solution.reference and not own.pinned}
    return leading, solution.utc_offset_s
