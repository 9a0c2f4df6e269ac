"""What a file says about when, where and with what it was taken."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath

from ..text import folded
from ..times import MINUTE

EARTH_M = 6.371e6  # its radius, for distances between positions
_PIXEL_ROLE = re.compile(r"\.(raw-\d\d.*|mp|night|portrait.*)$")  # PXL_….RAW-01.COVER.jpg, PXL_….RAW-02.ORIGINAL.dng


class Kind(StrEnum):
    PHOTO = "photo"
    RAW = "raw"
    VIDEO = "video"


class TimeSource(StrEnum):
    EXIF = "exif"
    VIDEO = "video"  # the container's own tags
    TAKEOUT = "takeout"  # Google's JSON file beside it
    NAME = "name"  # a date in the file's name


SECOND_HAND = (TimeSource.TAKEOUT, TimeSource.NAME)  # not from the file's content


@dataclass(frozen=True)
class Metadata:
    recorded_s: float | None = None  # the camera's wall clock (see times.py); for a video, at its first frame
    utc_offset_s: int | None = None
    make: str = ""
    model: str = ""
    serial: str = ""
    latitude: float | None = None
    longitude: float | None = None
    gps_utc_s: float | None = None  # when the position was fixed
    light_ev: float | None = None  # the scene's brightness, as exposure value at ISO 100
    kind: Kind = Kind.PHOTO
    duration_s: float | None = None  # of a video
    time_source: TimeSource | None = None
    precision_s: float | None = None  # the true reading lies within this long after `recorded_s`
    in_utc: bool = False  # the time is kept in UTC wherever the device is, so its offset of 0 names no local zone
    capture_id: str = ""  # shared by the halves of a Live Photo

    @property
    def timed(self) -> bool:
        """Whether the time is a clock's reading. A bare date is none."""
        return self.recorded_s is not None and (self.precision_s or 0) <= MINUTE


def capture_stem(path: PurePath) -> str:
    """The part of a name that the files of one capture share."""
    return _PIXEL_ROLE.sub("", folded(path.stem))
