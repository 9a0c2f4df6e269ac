"""What a person can decide, and the evidence to decide by.

Files, galleries and sub-events are given by the ids of `File`, `GalleryClock` and `SubEvent`.
"""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Reference:
    """This gallery's clock is right."""

    gallery: int


@dataclass(frozen=True)
class SameMoment:
    a: int
    b: int


@dataclass(frozen=True)
class TakenAt:
    """Sets the file's whole clock. A time with no zone is the event's local time."""

    file: int
    time: datetime


@dataclass(frozen=True)
class SetOffset:
    gallery: int
    offset_s: float  # added to the recorded times


@dataclass(frozen=True)
class Confirm:
    """Accept the present estimate or, for an unsynced clock, its guess."""

    gallery: int


@dataclass(frozen=True)
class Lock:
    """Keep the gallery's times as they are now."""

    gallery: int


@dataclass(frozen=True)
class RejectMatch:
    """These two are not the same moment, however alike they look."""

    a: int
    b: int


@dataclass(frozen=True)
class Rename:
    subevent: int
    name: str


@dataclass(frozen=True)
class Merge:
    """The two become one, with any that lie between them."""

    subevent: int
    other: int


@dataclass(frozen=True)
class Split:
    """A new sub-event starts at this file."""

    file: int


Choice = Reference | SameMoment | TakenAt | SetOffset | Confirm | Lock | RejectMatch | Rename | Merge | Split


@dataclass(frozen=True)
class Decision:
    """A choice that stands."""

    id: int
    event: str
    kind: str  # reference, same, taken, offset, confirm, lock, reject, rename, merge, split or granularity
    text: str  # in a photographer's words
    files: tuple[int, ...] = ()  # those that it names
    galleries: tuple[int, ...] = ()


@dataclass(frozen=True)
class Pair:
    """Two files that look alike."""

    file: int  # of the gallery that is explained
    other: int
    similarity: float  # of their looks, up to 1
    verified: bool  # their details match too
    offset_s: float  # the gallery's, if they are the same moment


@dataclass(frozen=True)
class Explanation:
    """What the pictures say about one gallery's offset."""

    curve: list[tuple[float, float]]  # offset_s and the log-likelihood ratio against chance, by rising offset
    pairs: list[Pair]  # behind the present offset, best first
    candidates: list[Pair]  # to ask "same moment?" about, each for another offset
