"""Conversions between datetimes and wall-clock seconds.

Wall-clock seconds count from 1970-01-01 00:00 on the same clock face. They imply no zone, so nothing here depends on
the computer's.
"""

from datetime import datetime, timedelta, timezone
from functools import cache

MINUTE, HOUR, DAY = 60, 3600, 86400
YEAR = 365.25 * DAY
_EPOCH = datetime(1970, 1, 1)


def to_seconds(time: datetime) -> float:
    """The wall clock of `time`; its zone, if any, is ignored."""
    return (time.replace(tzinfo=None) - _EPOCH).total_seconds()


def to_datetime(wall_s: float, utc_offset_s: int | None = None) -> datetime:
    """To the millisecond, and aware only if the zone is known."""
    return _epoch(utc_offset_s) + timedelta(milliseconds=round(wall_s * 1000))


@cache
def _epoch(utc_offset_s: int | None) -> datetime:
    return _EPOCH.replace(tzinfo=None if utc_offset_s is None else timezone(timedelta(seconds=utc_offset_s)))


def zone_of(time: datetime) -> int | None:
    return None if (ahead := time.utcoffset()) is None else int(ahead.total_seconds())
