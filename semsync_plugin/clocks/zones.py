"""Time zones: which one a wall clock was showing, and which one the event was in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from zoneinfo import ZoneInfo

import numpy as np

from ..media.metadata import Metadata
from ..shots import Floats, Indices, nearest
from ..times import HOUR, to_datetime, zone_of

_ODD_ZONES_H = (-9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75)
_ZONES_S = np.array([*range(-12, 15), *_ODD_ZONES_H]) * HOUR
MIN_STAMPS, _STAMP_AGREES_S = 3, 30
_AROUND_S = 6 * HOUR  # the reference speaks for the zone this long before and after each of its photos


def at_position(photo: Metadata, wall_s: float, zone_s: int | None, again: bool = False) -> int | None:
    """The legal zone where a photo was taken, when a clock in `zone_s` showed `wall_s`. None there means local.

    `again` picks the second of the two hours that a local clock shows alike when summer time ends.
    """
    if photo.latitude is None or photo.longitude is None:
        return None
    import tzfpy

    name = tzfpy.get_tz(photo.longitude, photo.latitude)
    if not name or name.startswith("Etc/"):  # at sea, people keep the ship's time
        return None
    if zone_s is None:
        return zone_of(to_datetime(wall_s).replace(tzinfo=ZoneInfo(name), fold=again))
    return zone_of(to_datetime(wall_s - zone_s).replace(tzinfo=UTC).astimezone(ZoneInfo(name)))


def near(ahead_s: float, within_s: float) -> int | None:
    """The zone that is about this far ahead of UTC, if there is one."""
    apart_s = np.abs(ahead_s - _ZONES_S)
    return int(_ZONES_S[apart_s.argmin()]) if apart_s.min() <= within_s else None


def by_stamps(photos: Sequence[Metadata]) -> list[int | None]:
    """For each photo, the zone in which its GPS stamp agrees with its clock, if several separate stamps do.

    A stale fix agrees with none, or by chance with one that few others share.
    """
    found = [near((p.recorded_s or 0) - p.gps_utc_s, _STAMP_AGREES_S) if p.gps_utc_s else None for p in photos]
    stamps = {photo.gps_utc_s: zone_s for photo, zone_s in zip(photos, found, strict=True) if photo.gps_utc_s}
    counts = Counter(zone_s for zone_s in stamps.values() if zone_s is not None)
    fresh = counts.total() >= len(stamps) / 5
    return [zone_s if fresh and zone_s is not None and counts[zone_s] >= MIN_STAMPS else None for zone_s in found]


def filled_in(photos: Sequence[Metadata], counters: Sequence[int | None], phone: bool) -> list[Metadata]:
    """One device's dated photos, each with the zone of its wall clock as far as that can be told.

    Stamps outrank tags, since people set a camera's time and forget its zone. A phone also follows its position.
    """
    # Some phones write local time into the GPS stamp, so a difference of zero is no zone.
    zones_s = [stamped_s or photo.utc_offset_s for photo, stamped_s in zip(photos, by_stamps(photos), strict=True)]
    if phone and None in zones_s:
        legal_s = _legal(photos, counters)
        # One that showed another zone than that of its position, as near a border, still does while it stays there.
        zones_s = [
            zones_s[other] if own is not None or (zones_s[other] is not None and legal_s[other] == here) else here
            for own, here, other in zip(zones_s, legal_s, _nearest_with_a_zone(photos, zones_s), strict=True)
        ]
    zones_s = [zones_s[other] for other in _nearest_with_a_zone(photos, zones_s)]
    return [p if p.utc_offset_s == z else replace(p, utc_offset_s=z) for p, z in zip(photos, zones_s, strict=True)]


def _nearest_with_a_zone(photos: Sequence[Metadata], zones_s: Sequence[int | None]) -> list[int]:
    """For each photo, the index of the nearest in time that has one: its own if it has, or if none has."""
    times_s = np.array([photo.recorded_s for photo in photos], float)
    order = np.lexsort((np.array([zone_s or 0 for zone_s in zones_s]), times_s))
    known = np.array([i for i in order if zones_s[i] is not None and not photos[i].in_utc], int)
    others = known[nearest(times_s[known], times_s)] if len(known) else range(len(photos))
    return [int(other) if zones_s[own] is None else own for own, other in enumerate(others)]


def _legal(photos: Sequence[Metadata], counters: Sequence[int | None]) -> list[int | None]:
    """The zone at each photo's position, for a clock that shows local time.

    A photo is from the second of two equal hours if its fix is, or once the time has gone back while the counter rose.
    """
    found = [at_position(photo, photo.recorded_s or 0, None) for photo in photos]
    last_s, gone_back = -np.inf, False
    for index in sorted(range(len(photos)), key=lambda index: counters[index] or 0):
        photo, first_s, wall_s = photos[index], found[index], photos[index].recorded_s or 0
        if first_s is None or (second_s := at_position(photo, wall_s, None, again=True)) is None or second_s >= first_s:
            continue
        again = wall_s - first_s < (photo.gps_utc_s or -np.inf) - _STAMP_AGREES_S <= wall_s - second_s
        if counters[index] is not None:
            again = gone_back = again or (abs(wall_s - last_s) < HOUR and (gone_back or wall_s < last_s))
            last_s = wall_s
        found[index] = second_s if again else first_s
    return found


@dataclass(frozen=True)
class Witness:
    """What one file says about the local zone."""

    order_s: float
    zone_s: int
    clock: int
    confirmed: bool  # by its position


def local(witnesses: Sequence[Witness], reference: int, order_s: Floats) -> Indices:
    """The local zone at each of these moments: that of the nearest witness that counts.

    The reference counts wherever it is around. Elsewhere a position does, or a clock that agreed with the reference
    when they met; so a guest's phone that stays on its home zone never does.
    """
    ordered = sorted(witnesses, key=lambda witness: (witness.order_s, witness.clock))
    at_s, zones_s, clock, confirmed = (
        np.array(column) for column in zip(*(vars(w).values() for w in ordered), strict=True)
    )
    counts = np.ones(len(ordered), bool)
    if len(own := np.flatnonzero(clock == reference)):
        closest = own[nearest(at_s[own], at_s)]
        around = np.abs(at_s - at_s[closest]) <= _AROUND_S
        agreed = np.isin(clock, clock[around & (zones_s == zones_s[closest])])
        counts = (clock == reference) | (~around & (confirmed | agreed))
    return zones_s[counts][nearest(at_s[counts], order_s)]
