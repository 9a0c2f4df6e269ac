"""The words of a refusal, and the contradictions that need no clock's readings."""

from collections.abc import Sequence

from .. import wording
from ..catalog.decisions import Row
from ..clocks.status import ClockStatus
from ..errors import SemsyncError
from ..records import GalleryClock
from ..times import MINUTE
from . import standing
from .anchors import Present
from .describing import cited

PIN_SLACK_S, TIME_SLACK_S = 2 * MINUTE, MINUTE


def check_confirmed(every: Sequence[GalleryClock], present: Present, rows: Sequence[Row], new: Row) -> None:
    """A confirmed offset leads to the time of the reference that it rested on, and would stay behind without it."""
    named = standing.galleries_of(new, present)
    resting = [cited(row, present) for row in rows if row.kind == "confirm" and "against" in row.value]
    for clock in every if resting else ():
        wrong = abs(clock.offset_s) > (clock.uncertainty_s or 0) + PIN_SLACK_S
        if clock.id in named and clock.clock_status is ClockStatus.SYNCED and wrong:
            raise refusal(resting[:1], abs(clock.offset_s))


def check_seams(present: Present, rows: Sequence[Row], new: Row) -> None:
    for row in rows:
        if {row.kind, new.kind} == {"merge", "split"}:
            merge, split = (row, new) if row.kind == "merge" else (new, row)
            if present.ids(split)[0] in [part[0] for part in standing.parts(merge, present.ids(merge))[1:] if part[0]]:
                raise refusal([cited(row, present)])


def refusal(sources: Sequence[str], apart_s: float = 0.0) -> SemsyncError:
    by = f", by {wording.duration(apart_s)}" if apart_s else ""
    which = "that" if len(sources) == 1 else "one of them"
    return SemsyncError(f"This contradicts {' with '.join(sources)}{by}. Take {which} back first.")
