"""What people said about an event, in the form that the solver takes. It outranks every estimate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

FilePair = tuple[int, int]


@dataclass(frozen=True)
class Setting:
    """An offset for a gallery. If a gallery has several, each file follows the one whose range is nearest."""

    gallery_id: int
    offset_s: float
    recorded_s: tuple[float, float] | None = None  # from and to
    videos: bool = False  # for its videos alone


@dataclass(frozen=True)
class Said:
    """Files are given by id. What names a file or gallery that is not there is passed over."""

    reference: str | None = None
    granularity: float = 1.0
    corrections: Mapping[int, datetime] = field(default_factory=dict)  # from hosts; enough that agree set the clock
    taken: Mapping[int, datetime] = field(default_factory=dict)  # each sets its whole clock
    settings: Sequence[Setting] = ()
    same_moment: Sequence[FilePair] = ()
    rejected: Sequence[FilePair] = ()
