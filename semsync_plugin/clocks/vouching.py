"""What speaks for or against a clock before any pictures are compared."""

import re
import time
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ..media.metadata import Metadata
from ..times import DAY, HOUR, MINUTE, to_datetime

_PHONE_MAKE = re.compile(
    r"apple|google|huawei|honor|xiaomi|redmi|poco|oneplus|oppo|vivo|realme|motorola|nokia|hmd|lge?\b|htc|asus|zte"
    r"|nothing|fairphone|blackberry|research in motion|lenovo|meizu|tecno|infinix|itel|tcl|alcatel|sony ericsson|nubia",
    re.IGNORECASE,
)
# Samsung and Sony also make cameras, so there the model decides.
_PHONE_MODEL = re.compile(
    r"samsung .*\b(sm-[^cr]|gt-|sgh-|sch-|sph-|shv-|galaxy (?!camera|nx))|sony .*(xperia|xq-|so-\d|\b[c-j]\d{4}$)",
    re.IGNORECASE,
)
_ODD_ZONES_H = (-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75)
_ZONES_S = np.array([*range(-12, 15), *_ODD_ZONES_H]) * HOUR
_GPS_STAMPS, _GPS_AGREES_S = 3, 30
_FIRST_DIGITAL_YEAR = 1995
_DAYLIGHT_EV = 11  # brighter than any room


class Vouch(IntEnum):
    NONE = 0
    PHONE = 1  # phones take their time from the network
    GPS = 2
    PERSON = 3  # somebody set its offset


@dataclass(frozen=True)
class Clock:
    files: int
    vouch: Vouch = Vouch.NONE
    utc_offset_s: int | None = None  # the zone that most of its photos were taken in
    factory_date: bool = False  # never set, or set to a date that cannot be
    restarts: bool = False  # back to its factory date at each power-on, so no one offset fits
    oddities: int = 0  # lesser doubts: a year or more behind the others, daylight at night
    named: bool = False  # a person says that it is right
    manual_s: float | None = None  # the offset that a person set

    def set_by_hand(self, offset_s: float) -> "Clock":
        return replace(self, vouch=Vouch.PERSON, manual_s=offset_s, factory_date=False, restarts=False, oddities=0)


def assess(photos_by_clock: Sequence[Sequence[Metadata]], named: Container[int] = ()) -> list[Clock]:
    """Judge each clock by its dated photos' metadata."""
    times = [np.array([photo.recorded_s for photo in photos], float) for photos in photos_by_clock]
    tomorrow_s = time.time() + 2 * DAY
    latest_s = max((middle for own in times if (middle := np.median(own)) < tomorrow_s), default=0.0)
    clocks = []
    for number, (photos, own) in enumerate(zip(photos_by_clock, times, strict=True)):
        middle_s, first = np.median(own), to_datetime(own.min())
        behind = bool(middle_s < latest_s - 300 * DAY)
        impossible = to_datetime(middle_s).year < _FIRST_DIGITAL_YEAR or middle_s > tomorrow_s
        factory_date = bool(impossible or (behind and first.month == 1))
        just_on = np.sum((own % DAY < MINUTE) & (own - own.min() < MINUTE))
        gps_zone_s = _gps_zone(photos)
        phone = _is_phone(photos[0]) and not factory_date
        clocks.append(
            Clock(
                files=len(photos),
                vouch=Vouch.GPS if gps_zone_s is not None else Vouch.PHONE if phone else Vouch.NONE,
                utc_offset_s=_zone(photos, gps_zone_s),
                factory_date=factory_date and gps_zone_s is None,
                restarts=bool(factory_date and first.day == 1 and just_on >= max(3, len(own) / 10)),
                oddities=behind + _daylight_at_night(photos, own),
                named=number in named,
            )
        )
    return clocks


def _is_phone(photo: Metadata) -> bool:
    return bool(_PHONE_MAKE.match(photo.make) or _PHONE_MODEL.match(f"{photo.make} {photo.model}"))


def _gps_zone(photos: Sequence[Metadata]) -> int | None:
    """The zone in which several separate GPS stamps agree with the clock. Stale fixes agree with none."""
    ahead_s = {p.gps_utc_s: p.recorded_s - p.gps_utc_s for p in photos if p.gps_utc_s and p.recorded_s is not None}
    agreeing = (np.abs(np.array(list(ahead_s.values()))[:, None] - _ZONES_S) <= _GPS_AGREES_S).sum(axis=0)
    return int(_ZONES_S[agreeing.argmax()]) if agreeing.max() >= max(_GPS_STAMPS, len(ahead_s) / 5) else None


def _zone(photos: Sequence[Metadata], gps_zone_s: int | None) -> int | None:
    tags = Counter(photo.utc_offset_s for photo in photos if photo.utc_offset_s is not None)
    if tags:
        return max(sorted(tags), key=tags.__getitem__)
    return gps_zone_s or None  # some phones write local time into the GPS stamp, so a difference of zero is no zone


def _daylight_at_night(photos: Sequence[Metadata], times_s: np.ndarray) -> bool:
    bright = np.array([(photo.light_ev or 0) >= _DAYLIGHT_EV for photo in photos])
    night = (times_s + 2 * HOUR) % DAY < 6 * HOUR  # 22:00 to 04:00
    return bool(np.sum(bright & night) >= max(2, bright.sum() / 10))
