"""What the API returns. `--json` prints the same fields."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from .clocks.status import ClockStatus
from .media.metadata import Kind, TimeSource
from .times import MINUTE

DOUBTED = (ClockStatus.LIKELY, ClockStatus.UNSYNCED)  # their times stay inside the catalog


class PlacedBy(StrEnum):
    CLOCK = "clock"  # its recorded time and its gallery's offset
    HAND = "hand"
    CAPTURE = "capture"  # with the other half of a Live Photo or a RAW+JPEG pair
    COPY = "copy"  # where its original lies
    LOOK = "look"  # beside the photos that it resembles
    DAY = "day"  # only the day is known


@dataclass(frozen=True)
class File:
    path: Path
    event: str
    contributor: str | None
    camera: str | None
    recorded_time: datetime | None  # as the file says; aware only if it names its zone
    time: datetime | None  # corrected, in the event's local time; aware if the zone is known
    clock_status: ClockStatus
    subevent: int | None
    latitude: float | None
    longitude: float | None
    id: int  # survives a rename
    kind: Kind
    duration_s: float | None  # of a video
    time_source: TimeSource | None  # of `recorded_time`
    precision_s: float | None  # the true reading lies within this long after `recorded_time`
    placed_by: PlacedBy | None  # None if it has no `time`

    @property
    def day_only(self) -> bool:
        """Whether the hour in `time` means nothing."""
        return self.placed_by is PlacedBy.DAY or (self.placed_by is PlacedBy.CLOCK and (self.precision_s or 0) > MINUTE)


@dataclass(frozen=True)
class EventSummary:
    event: str
    id: int
    path: Path
    start: datetime | None  # corrected
    end: datetime | None
    anchored: bool  # False if the order is known, but nothing vouches for the time of day
    files: int
    contributors: int
    galleries: int
    subevents: int


@dataclass(frozen=True)
class Stretch:
    """Some of a gallery's files, which share one offset."""

    files: int
    start: datetime  # as recorded
    end: datetime
    offset_s: float
    drift_s_a_day: float
    uncertainty_s: float | None
    clock_status: ClockStatus
    videos: bool  # a device's videos, which have an offset of their own


@dataclass(frozen=True)
class GalleryClock:
    event: str
    id: int  # the gallery's
    contributor: str | None
    camera: str | None
    files: int
    offset_s: float  # added to the recorded times
    uncertainty_s: float | None  # 95% half-width
    clock_status: ClockStatus
    guess_s: float | None  # an unsynced clock's best offset, which is not applied
    scenes: int  # moments that it shares with other galleries
    note: str | None  # why, and what would help
    stretches: tuple[Stretch, ...] = ()  # only where it has more than one offset, or drifts


@dataclass(frozen=True)
class GalleryConnection:
    event: str
    a: str  # CONTRIBUTOR/CAMERA
    b: str
    magnitude: float
    matches: int
    spread_s: float


@dataclass(frozen=True)
class SubEvent:
    event: str
    id: int  # survives later uploads
    position: int  # from 1, in order of time
    start: datetime
    end: datetime
    files: int
    galleries: int
    name: str = ""  # a person's, or else the default


@dataclass(frozen=True)
class Skipped:
    path: Path
    cause: str


@dataclass
class Work:
    """What a run had to do; whatever the catalog already held is not counted."""

    read: int = 0  # files
    removed: int = 0  # files
    embedded: int = 0  # pictures
    extracted: int = 0  # pictures, for SIFT
    verified: int = 0  # pairs
    solved: bool = False  # offsets and sub-events


class State(StrEnum):
    PENDING = "pending"  # seen, and not yet in the results
    SKIPPED = "skipped"  # cannot be used as it is; tried again when it changes
    OFFLINE = "offline"  # the folder is empty or cannot be reached
    MISSING = "missing"  # the folder has gone from an upload root that is online
    FAILED = "failed"  # an update or a write; tried again
    RETRYING = "retrying"  # a hook; called again


@dataclass(frozen=True)
class Notice:
    event: str
    state: State
    path: Path
    cause: str


@dataclass(frozen=True)
class Change:
    """One write outside the catalog: made or, in a dry run, planned."""

    action: str  # create, update, move or remove
    path: Path
    to: Path | None = None
    detail: str | None = None  # of a write to a host's server


@dataclass(frozen=True)
class EventReport:
    event: str
    path: Path
    files: int
    anchored: bool  # False if the order is known, but nothing vouches for the time of day
    offline: bool  # the folder looked empty or had gone, so the catalog was left as it was
    skipped: list[Skipped]
    work: Work
    changes: list[Change] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)  # all that `status` would say of it, except for `skipped`

    @property
    def retry(self) -> bool:
        """Whether another run may do better, though nothing in the folder changes."""
        return any(notice.state in (State.PENDING, State.FAILED, State.RETRYING) for notice in self.notices)


@dataclass(frozen=True)
class UndoReport:
    changes: list[Change]
    notices: list[Notice]


@dataclass(frozen=True)
class Photo:
    """A file, as plugins see it."""

    id: int  # survives a rename
    path: Path
    sha256: str
    contributor: str | None
    camera: str | None
    recorded_time: datetime | None
    time: datetime | None  # fit to be written outside the catalog; None where it is only a guess
    clock_status: ClockStatus
    kind: Kind = Kind.PHOTO


@dataclass(frozen=True)
class Album:
    """A sub-event, as plugins see it."""

    id: int
    name: str  # a person's, or else the default
    default_name: str
    photos: list[Photo]  # in corrected order


@dataclass(frozen=True)
class Publication:
    """An event, as plugins see it."""

    name: str
    path: Path
    anchored: bool
    photos: list[Photo]  # in corrected order, the undated ones last
    albums: list[Album]  # in order of time
    clocks: list[GalleryClock]
