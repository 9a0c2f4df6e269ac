"""An offset, and the time of a photo, as people type them into a decision."""

import re
from datetime import datetime, timedelta

from ..errors import SemsyncError
from ..records import EventSummary, File
from ..times import DAY, HOUR, MINUTE, YEAR
from . import dates, hours
from .words import Mistake

_MAX_CHARACTERS = 200
_NAMES = {
    YEAR: "y yr year",
    7 * DAY: "w week",
    DAY: "d day",
    HOUR: "h hr hour",
    MINUTE: "m min minute",
    1: "s sec second",
}
_UNITS = {name + plural: size for size, names in _NAMES.items() for name in names.split() for plural in ("", "s")}
del _UNITS["ms"]
_SIGNS = {"+": 1, "slow": 1, "behind": 1, "-": -1, "−": -1, "–": -1, "fast": -1, "ahead": -1}
_OFFSET = re.compile(r"([-+−–]?) ?(.*?) ?(slow|behind|fast|ahead)?")
_PART = re.compile(r"([0-9]+(?:\.[0-9]+|,[0-9]{1,2})?|\.[0-9]+) ?([a-z]*)(?:,? and |,? )?")
_DIAL = re.compile(r"([0-9]+):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?")
_MARGIN = timedelta(hours=3)  # by which a photo may lie before or after everybody else's


def parse_offset(text: str) -> float:
    """The seconds to add, from "+1h30m", "-0:12:30" or "9 h 43 min slow"."""
    text = " ".join(text[: _MAX_CHARACTERS + 1].split())
    wrong = SemsyncError(f'"{text}" is not an offset like +1h30m, -45s, +1:30:00 or "12 min fast".')
    found = _OFFSET.fullmatch(text.lower())
    if not found or len(text) >= _MAX_CHARACTERS:
        raise wrong
    sign, body, word = found.groups("")
    if sign and word:
        raise SemsyncError(f'"{text}" has both a sign and "{word}". Write one of them.')
    if dial := _DIAL.fullmatch(body):
        parts = list(zip(dial.groups("0"), "hms", strict=True))
    elif not (parts := _PART.findall(body)) or _PART.sub("", body):
        raise wrong
    if len(parts) > 1 and not parts[-1][1]:  # as in 1h30
        parts[-1] = parts[-1][0], {HOUR: "m", MINUTE: "s"}.get(int(_UNITS.get(parts[-2][1], 0)), "")
    sizes = [(float(number.replace(",", ".")), _UNITS.get(unit)) for number, unit in parts]
    if any(size is None for number, size in sizes if number):
        raise wrong
    return _SIGNS.get(sign or word, 1) * sum(number * (size or 0) for number, size in sizes) + 0.0


def parse_time(text: str, file: File, event: EventSummary) -> datetime:
    """When the file was taken, from "15:02" or "14 June 15:02". What is left out must be clear from the event."""
    text = " ".join(text[:_MAX_CHARACTERS].split())
    try:
        if hours.is_clock(text):
            (start, end), after = _span(event), timedelta(seconds=hours.clock(text)[0])
            now = min(max(_wall(file.time or start), start), end)
            near = [datetime(now.year, now.month, now.day) + timedelta(days) + after for days in range(-2, 3)]
            return _meant(near, file, event, timedelta(hours=12), f'"{text}" names no day. Add one')
        period = dates.period(text)
        if not period.clock:
            raise Mistake(f'"{text}" has no time of day. Add one, as in 14 June 2025 15:02')
        if period.year is not None:
            return period.bounds(0)[0]
        years = range(_span(event)[0].year - 1, _span(event)[1].year + 2)
        near = [period.bounds(year)[0] for year in years if dates.Span(period, period).fits(year)]
        return _meant(near, file, event, timedelta(days=30), f'"{text}" names no year. Add one')
    except Mistake as mistake:
        raise SemsyncError(f"{mistake}.") from None


def _span(event: EventSummary) -> tuple[datetime, datetime]:
    if not (event.start and event.end):
        raise Mistake("Nothing in this event has a date. Write the time in full, as in 14 June 2025 15:02")
    return _wall(event.start) - _MARGIN, _wall(event.end) + _MARGIN


def _meant(times: list[datetime], file: File, event: EventSummary, reach: timedelta, lacking: str) -> datetime:
    """The only one within the event, or else the one near where the file lies now, if that is within the event."""
    start, end = _span(event)
    inside = {time for time in times if start <= _wall(time) <= end}
    if len(inside) == 1 and end - start < 4 * reach:
        return inside.pop()
    if file.time and start <= (now := _wall(file.time)) <= end:
        nearest = min(times, key=lambda time: abs(_wall(time) - now), default=None)
        if nearest and abs(_wall(nearest) - now) <= reach:
            return nearest
    raise Mistake(lacking)


def _wall(time: datetime) -> datetime:
    return time.replace(tzinfo=None)
