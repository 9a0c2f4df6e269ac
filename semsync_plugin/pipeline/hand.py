"""Applying what people said to the clocks, before any method sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from statistics import median

from ..catalog.files import Entry
from ..clocks import reference
from ..clocks.vouching import Clock, Vouch, usual_zone_s
from ..times import MINUTE, to_seconds, zone_of
from .bodies import Body
from .readings import Reading, clock_time_s
from .said import FilePair, Said, Setting

_AGREE_S, _MIN_AGREEING = MINUTE, 3
_UNMOVED_S = 1.0


@dataclass(frozen=True)
class SetClock(Clock):
    """A clock that a `Setting` is about."""

    setting: Setting | None = None
    pivot_s: float = 0.0  # the setting's, as this clock reads


def setting_of(clock: Clock) -> Setting | None:
    return clock.setting if isinstance(clock, SetClock) else None


def is_held(clock: Clock) -> bool:
    """Locked as recorded. Nobody has said that it is right, so no other clock is set by it."""
    setting = None if clock.named else setting_of(clock)
    return setting is not None and setting.kind == "lock" and setting.offset_s is None


def is_fixed(clock: Clock) -> bool:
    return clock.manual_s is not None or clock.named or is_held(clock)


def instant_s(reading: Reading, clock: Clock, usual_s: int | None) -> float:
    """In UTC or, where no zone is known, as if that were the zone."""
    zone_s = usual_s if clock.utc_offset_s is None else clock.utc_offset_s
    return reading.time_s + (clock.manual_s or 0.0) - (zone_s or 0)


def through(said: Said, lead_of: Mapping[int, int]) -> Said:
    """What is said of a copy, or of half a capture, holds for the file that it follows. That file's own word wins."""

    def times(given: Mapping[int, datetime]) -> dict[int, datetime]:
        return {lead_of.get(n, n): given[n] for n in sorted(given, key=lambda n: n not in lead_of)}

    def pairs(given: Sequence[FilePair]) -> list[FilePair]:
        return [(lead_of.get(a, a), lead_of.get(b, b)) for a, b in given]

    return replace(
        said,
        corrections=times(said.corrections),
        taken=times(said.taken),
        same_moment=pairs(said.same_moment),
        rejected=pairs(said.rejected),
    )


def set_clock(clock: Clock, body: Body, originals: Sequence[Entry], said: Said) -> Clock:
    """Set the clock by an offset, by the time of a photo, or by corrections that speak for all its photos.

    Those must agree on one shift, and cover most of the photos or be spread over their time: a few neighbours that were
    shifted together may be a stretch in another zone.
    """
    if body.setting:
        clock = _by_setting(clock, body.setting, originals)
        if clock.manual_s is not None or is_held(clock):
            return clock
    if not (clock.vouch or clock.factory_date) and any(entry.gallery_id in said.relied_on for entry in originals):
        clock = replace(clock, vouch=Vouch.PERSON)
    taken = [entry for entry in body.entries if entry.id in said.taken and not clock.restarts]
    times = {e.id: _in_zone(said.taken[e.id], said.zone_s) for e in taken} if taken else said.corrections
    if not (corrected := taken or [entry for entry in originals if entry.id in times]):
        return clock
    # People's times are local ones, whichever zone the camera was set to.
    zoned = replace(clock, utc_offset_s=zone_of(times[corrected[0].id]), in_utc=False)
    shifts_s = {e.id: to_seconds(times[e.id]) - clock_time_s(e, zoned) - body.shifts_s.get(e.id, 0) for e in corrected}
    middle_s = median(shifts_s.values())
    if taken:
        return zoned.set_by_hand(middle_s)
    agreeing = [entry for entry in corrected if abs(shifts_s[entry.id] - middle_s) <= _AGREE_S]
    enough = len(agreeing) >= min(_MIN_AGREEING, max(len(originals), 2)) and len(agreeing) > len(corrected) / 2
    if enough and (len(agreeing) > len(originals) / 2 or _span_s(agreeing) >= _span_s(originals) / 2):
        return zoned.set_by_hand(median(shifts_s[entry.id] for entry in agreeing))
    return clock


def _by_setting(clock: Clock, setting: Setting, originals: Sequence[Entry]) -> Clock:
    """It is put into the event's zone, so that the event keeps that zone if this clock comes to lead."""
    own = SetClock(**vars(clock), setting=setting)
    if setting.offset_s is None:
        return own
    zoned = replace(own, utc_offset_s=setting.zone_s, in_utc=False)
    into_zone_s = round(median(clock_time_s(entry, zoned) - clock_time_s(entry, clock) for entry in originals))
    return replace(zoned, pivot_s=setting.pivot_s + into_zone_s).set_by_hand(setting.offset_s - into_zone_s)


def _in_zone(time: datetime, zone_s: int | None) -> datetime:
    return time if zone_s is None or time.tzinfo is None else time.astimezone(timezone(timedelta(seconds=zone_s)))


def pin(
    clocks: Sequence[Clock], readings: Mapping[int, Reading], same_moment: Sequence[FilePair]
) -> tuple[list[Clock], dict[int, Reading]]:
    """Make one clock of those that "same moment" pairs tie together. The one whose word is worth most stays put."""
    left, moved, usual_s = dict(enumerate(clocks)), dict(readings), usual_zone_s(clocks)
    for pair in same_moment:
        ends = [moved[number] for number in pair if number in moved and not left[moved[number].clock].restarts]
        if len({end.clock for end in ends}) < 2 or all(is_fixed(left[end.clock]) for end in ends):
            continue
        moving, fixed = sorted(ends, key=lambda end: _worth(left[end.clock]))
        by_s, stays, goes = fixed.time_s - moving.time_s, left[fixed.clock], left[moving.clock]
        apart_s = instant_s(fixed, stays, usual_s) - instant_s(moving, goes, usual_s)
        if goes.vouch and stays.manual_s is not None and abs(apart_s) < _UNMOVED_S:
            continue  # the pair is how the set clock got its offset, and this one is still right by its own word
        del left[moving.clock]
        left[fixed.clock] = replace(stays, files=stays.files + goes.files, pinned=True)
        for number, own in moved.items():
            if own.clock == moving.clock:
                moved[number] = Reading(own.entry, fixed.clock, own.time_s + by_s, own.shift_s + by_s, pinned=True)
    numbers = {old: new for new, old in enumerate(left)}
    return list(left.values()), {n: replace(own, clock=numbers[own.clock]) for n, own in moved.items()}


def _worth(clock: Clock) -> tuple:
    return is_fixed(clock), *reference.standing(clock)


def _span_s(entries: Sequence[Entry]) -> float:
    times_s = [entry.metadata.recorded_s or 0.0 for entry in entries]
    return max(times_s) - min(times_s)
