"""What the API returns. `--json` prints the same fields."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from .clocks.status import ClockStatus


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


@dataclass(frozen=True)
class GalleryClock:
    event: str
    contributor: str | None
    camera: str | None
    files: int
    offset_s: float  # added to the recorded times
    uncertainty_s: float | None  # 95% half-width
    clock_status: ClockStatus
    guess_s: float | None  # an unsynced clock's best offset, which is not applied
    scenes: int  # moments that it shares with other galleries
    note: str | None  # why, and what would help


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


@dataclass(frozen=True)
class EventReport:
    event: str
    path: Path
    files: int
    anchored: bool  # False if the order is known, but nothing vouches for the time of day
    offline: bool  # the folder looked empty, so the catalog was left as it was
    skipped: list[Skipped]
    work: Work
