"""What speaks for or against a clock before any pictures are compared."""

import time
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from ..media.metadata import SECOND_HAND, Metadata
from ..media.phones import is_phone
from ..times import DAY, HOUR, MINUTE, to_datetime
from . import zones

GPS_ERROR_S, _GPS_SPAN_S = 5.0, 5 * MINUTE
_GPS_ERA_S = 1024 * 7 * DAY  # the count of weeks comes round, and old receivers then give dates this much too early
_POSITIONS = 50  # of a clock, looked up
_BEHIND_S, _STRAYS = 300 * DAY, 2
_OTHER_OCCASION_S = 60 * DAY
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
    oddities: int = 0  # lesser doubts: a year or more behind the others, daylight at night, times at second hand
    named: bool = False  # a person says that it is right
    manual_s: float | None = None  # the offset that a person set
    gps_s: float | None = None  # the offset that its GPS stamps give, where they show it to be wrong
    pinned: bool = False  # a person tied other galleries to it, whose photos it now holds too
    phone: bool = False
    in_utc: bool = False  # it keeps UTC wherever it is
    place_zone_s: int | None = None  # the legal zone at its positions, if they nearly all agree
    away: bool = False  # it mostly shows another zone than that of its position
    aside: bool = False  # a camera's photos of another year than its others, which may simply be that old
    stray: bool = False  # a photo or two, months from all others
    zones_lent: bool = False  # a phone that names no zone, and has the other phones'

    def set_by_hand(self, offset_s: float) -> "Clock":
        sound = replace(self, factory_date=False, restarts=False, oddities=0, gps_s=None, stray=False)
        return replace(sound, vouch=Vouch.PERSON, manual_s=offset_s)


def assess(
    photos_by_clock: Sequence[Sequence[Metadata]], named: Container[int] = (), aside: Container[int] = ()
) -> list[Clock]:
    """Judge each clock by its dated photos' metadata."""
    middles_s = [float(np.median([photo.recorded_s or 0 for photo in photos])) for photos in photos_by_clock]
    latest_s = max((middle_s for middle_s in middles_s if not _impossible(middle_s)), default=0.0)
    borne_out = _borne_out(photos_by_clock)
    # A few strays from a later year cast no doubt on everybody else.
    many = [n for n, photos in enumerate(photos_by_clock) if len(photos) > _STRAYS and n not in aside]
    usual_s = max((middles_s[n] for n in many if not _impossible(middles_s[n])), default=0.0)
    clocks = []
    for n, (photos, middle_s) in enumerate(zip(photos_by_clock, middles_s, strict=True)):
        clock = _assess(photos, middle_s if borne_out[n] else latest_s, n in named)
        if any(abs(other_s - middle_s - _GPS_ERA_S) < 30 * DAY for other_s in middles_s):
            # It may have set itself by a receiver that is an era out.
            clock = replace(clock, vouch=Vouch.NONE, gps_s=None)
        clocks.append(replace(clock, aside=n in aside, oddities=clock.oddities + (middle_s < usual_s - _BEHIND_S)))
    clocks = _mark_strays(clocks, middles_s)
    # A camera's tag is too often forgotten to say which zone a phone was showing.
    telling = [c for c in clocks if c.vouch or c.place_zone_s is not None or c.gps_s is not None]
    if all(clock.in_utc for clock in telling):
        telling = clocks
    if usual_zone_s(telling) is None and not all(clock.in_utc for clock in clocks):
        # An instant cannot be compared with wall clocks until the pictures have shown how far apart they are.
        return [replace(c, vouch=Vouch.NONE, utc_offset_s=None) if c.in_utc else c for c in clocks]
    return clocks


def _mark_strays(clocks: Sequence[Clock], middles_s: Sequence[float]) -> list[Clock]:
    """A photo of some other occasion may have a good clock, but says nothing about this event's date or zone."""
    event_s = [at_s for c, at_s in zip(clocks, middles_s, strict=True) if c.files > _STRAYS and not c.factory_date]
    far = [min((abs(at_s - other_s) for other_s in event_s), default=0) > _OTHER_OCCASION_S for at_s in middles_s]
    marked = [replace(c, stray=own and c.files <= _STRAYS and not c.named) for c, own in zip(clocks, far, strict=True)]
    if usual_zone_s(marked) is not None:
        return marked
    return [replace(clock, utc_offset_s=None, place_zone_s=None) if clock.stray else clock for clock in marked]


def usual_zone_s(clocks: Sequence[Clock]) -> int | None:
    """Where most photos were taken: by the word of vouched clocks, or else by positions, or else by any clock's."""
    clocks = [clock for clock in clocks if not clock.stray]
    zoned = [clock for clock in clocks if clock.utc_offset_s is not None and not clock.in_utc]
    zoned = [clock for clock in zoned if not clock.away] or zoned
    vouched = [clock for clock in zoned if clock.vouch]
    placed_s = _commonest(clock.place_zone_s for clock in clocks for _ in range(clock.files))
    if placed_s is not None and not vouched:
        return placed_s
    return _commonest(clock.utc_offset_s for clock in vouched or zoned for _ in range(clock.files))


def is_factory_date(first_s: float, middle_s: float, latest_s: float) -> bool:
    """For a run of photos, given the latest plausible time around it."""
    return _impossible(middle_s) or (middle_s < latest_s - _BEHIND_S and to_datetime(first_s).month == 1)


def _impossible(time_s: float) -> bool:
    return to_datetime(time_s).year < _FIRST_DIGITAL_YEAR or time_s > time.time() + 2 * DAY


def _borne_out(photos_by_clock: Sequence[Sequence[Metadata]]) -> list[bool]:
    """Whether each clock shares its days with one that was surely set. Events take place in January too."""
    spans_s = [(min(own), max(own)) for own in ([p.recorded_s or 0 for p in photos] for photos in photos_by_clock)]
    set_s = [
        (start_s, end_s)
        for (start_s, end_s), photos in zip(spans_s, photos_by_clock, strict=True)
        if to_datetime(start_s).month > 1 or (to_datetime(start_s).day > 1 and is_phone(photos[0]))
    ]
    return [any(low - DAY <= end_s and start_s <= high + DAY for low, high in set_s) for start_s, end_s in spans_s]


def _assess(photos: Sequence[Metadata], latest_s: float, named: bool) -> Clock:
    own = np.array([photo.recorded_s for photo in photos], float)
    middle_s, stamped_s = float(np.median(own)), _commonest(zones.by_stamps(photos))
    factory_date = is_factory_date(own.min(), middle_s, latest_s) and stamped_s is None
    just_on = np.sum((own % DAY < MINUTE) & (own - own.min() < MINUTE))
    second_hand = photos[0].time_source in SECOND_HAND
    phone = is_phone(photos[0]) and not factory_date and not second_hand
    in_utc = all(photo.in_utc for photo in photos)
    zone_s = 0 if in_utc else _commonest(photo.utc_offset_s for photo in photos if not photo.in_utc)
    zone_s = stamped_s or None if zone_s is None else zone_s
    placed = [photo for photo in photos if photo.latitude is not None]
    placed = placed[:: 1 + len(placed) // _POSITIONS]
    there_s = [
        zones.at_position(p, p.gps_utc_s, 0) if p.gps_utc_s else zones.at_position(p, p.recorded_s or 0, p.utc_offset_s)
        for p in placed
    ]
    elsewhere = [p.utc_offset_s != z for p, z in zip(placed, there_s, strict=True) if None not in (p.utc_offset_s, z)]
    gps_zone_s = _commonest(there_s) if zone_s is None else zone_s
    unchecked = phone or named or stamped_s is not None or gps_zone_s is None
    gps_s = None if unchecked else _gps_error_s(photos, gps_zone_s or 0)
    factory_date = factory_date and gps_s is None
    # A clock that equals its stamps away from Greenwich either keeps UTC or writes its own time into them.
    stamps_vouch = stamped_s is not None and bool(stamped_s or not gps_zone_s)
    return Clock(
        files=len(photos),
        vouch=Vouch.GPS if stamps_vouch else Vouch.PHONE if phone else Vouch.NONE,
        utc_offset_s=zone_s if gps_s is None else gps_zone_s,
        factory_date=factory_date,
        restarts=bool(factory_date and to_datetime(own.min()).day == 1 and just_on >= max(3, len(own) / 10)),
        oddities=second_hand + (not in_utc and _daylight_at_night(photos, own)),
        named=named,
        gps_s=gps_s,
        phone=phone,
        in_utc=in_utc,
        place_zone_s=_commonest(there_s, share=0.9),
        away=not in_utc and sum(elsewhere) > len(elsewhere) / 2,
    )


def _gps_error_s(photos: Sequence[Metadata], zone_s: int) -> float | None:
    """What to add to a clock that keeps a steady distance from its GPS stamps. Stale fixes keep none."""
    stamped = {
        p.gps_utc_s: p.gps_utc_s + (zone_s if p.utc_offset_s is None else p.utc_offset_s) - p.recorded_s
        for p in photos
        if p.gps_utc_s and p.recorded_s is not None and not _impossible(p.gps_utc_s)
    }
    if len(stamped) < zones.MIN_STAMPS:
        return None
    at_s, errors_s = np.array(list(stamped)), np.array(list(stamped.values()))
    # A stale fix only ever lies behind, so the fresh ones are those at the top.
    fresh = np.abs(errors_s - np.quantile(errors_s, 0.8, method="nearest")) <= GPS_ERROR_S
    steady = fresh.sum() >= max(zones.MIN_STAMPS, len(fresh) / 2) and np.ptp(at_s[fresh]) >= _GPS_SPAN_S
    error_s = float(np.median(errors_s[fresh]))
    # The stamps' date may be the wrong one: the local day with the time in UTC, or a day of the era before.
    misdated = abs(abs(error_s) - DAY) < 15 * MINUTE or abs(error_s + _GPS_ERA_S) < 2 * DAY
    return round(error_s, 1) if steady and not misdated else None


def _commonest(zones_s: Iterable[int | None], share: float = 0.0) -> int | None:
    counts = Counter(zone_s for zone_s in zones_s if zone_s is not None)
    best = max(sorted(counts), key=counts.__getitem__, default=None)
    return best if best is not None and counts[best] >= share * counts.total() else None


def _daylight_at_night(photos: Sequence[Metadata], times_s: np.ndarray) -> bool:
    bright = np.array([(photo.light_ev or 0) >= _DAYLIGHT_EV for photo in photos])
    night = (times_s + 2 * HOUR) % DAY < 6 * HOUR  # 22:00 to 04:00
    return bool(np.sum(bright & night) >= max(2, bright.sum() / 10))
