"""What people said about an event, in the form that the solver takes. It outranks every estimate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

FilePair = tuple[int, int]
Sample = Sequence[int]  # some files of a sub-event, which is from then on the one that holds most of them


@dataclass(frozen=True)
class Setting:
    """An offset for a gallery. If a gallery has several, each file follows the one whose range is nearest."""

    gallery_id: int
    offset_s: float | None  # None sets nothing: these files stay as recorded if it is a lock, and are else estimated
    recorded_s: tuple[float, float] | None = None  # from and to
    videos: bool = False  # for its videos alone
    zone_s: int | None = None  # that the offset leads into
    drift: float = 0.0  # how much the offset grows each second
    pivot_s: float = 0.0  # the recorded time at which it is `offset_s`
    files: tuple[int, ...] = ()  # its own, though they lie in another's range too
    kind: str = "offset"  # or confirm, or lock


@dataclass(frozen=True)
class Joining:
    """Sub-events that are to be one."""

    parts: Sequence[Sample]
    newest: int  # files with a greater id came later


@dataclass(frozen=True)
class Said:
    """Files are given by id. What names a file or gallery that is not there is passed over."""

    reference: str | None = None
    granularity: float = 1.0
    corrections: Mapping[int, datetime] = field(default_factory=dict)  # from hosts; enough that agree set the clock
    taken: Mapping[int, datetime] = field(default_factory=dict)  # each sets its whole clock
    settings: Sequence[Setting] = ()
    same_moment: Sequence[FilePair] = ()  # where nothing else decides, the first moves to the second
    rejected: Sequence[FilePair] = ()
    zone_s: int | None = None  # the event's main zone when `taken` was said
    relied_on: Sequence[int] = ()  # galleries that were the reference of an estimate which a person accepted
    merges: Sequence[Joining] = ()
    splits: Sequence[int] = ()
    names: Sequence[tuple[Sample, str]] = ()  # oldest first
