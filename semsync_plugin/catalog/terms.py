"""Query terms, `field:value`, as parameterised SQL conditions."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta

from sqlite_utils import Database

from ..clocks.status import ClockStatus
from ..errors import SemsyncError
from ..text import folded
from ..times import DAY, HOUR, MINUTE, to_seconds
from . import events

Condition = tuple[str, list[object]]
_MOMENT = re.compile(
    r"(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[T ](\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?)?(Z|[+-]\d\d:?\d\d)?)?)?)?",
    re.IGNORECASE | re.ASCII,
)


def condition(db: Database, term: str) -> Condition:
    field, colon, value = term.partition(":")
    if not colon or field.lower() not in FIELDS:
        raise SemsyncError(f'"{term}" is not a term. Write field:value, with one of these fields: {", ".join(FIELDS)}.')
    try:
        return FIELDS[field.lower()](db, value.strip())
    except (ValueError, OverflowError) as error:
        raise SemsyncError(f'In "{term}": {error}.') from error


def _status(_: Database, value: str) -> Condition:
    if value.lower() not in list(ClockStatus):
        raise ValueError(f"the status must be one of {', '.join(ClockStatus)}")
    return "coalesce(placements.clock_status, 'unsynced') = ?", [value.lower()]


def _subevent(_: Database, value: str) -> Condition:
    if not re.fullmatch("[0-9]{0,18}", value):
        raise ValueError("a sub-event is named by its id, a number")
    return "placements.subevent_id IS ?", [int(value) if value else None]


def _range(wall: str, zone: str, value: str) -> Condition:
    """Both ends count, each as finely as it is typed: 2025-06-14 runs to the end of that day."""
    first, dots, last = (part.strip() for part in value.partition(".."))
    clauses, values = [f"{wall} IS NOT NULL"], []
    for text, operator, end in ((first, ">=", 0), (last if dots else first, "<", 1)):
        if text:
            bound = _period(text)[end]
            zone_s = bound.utcoffset()
            # An end with a zone is an instant. A file with no zone can only be compared by its wall clock.
            column = wall if zone_s is None else f"{wall} + coalesce({zone_s.total_seconds()} - {zone}, 0)"
            clauses.append(f"{column} {operator} ?")
            values.append(to_seconds(bound))
    if first and last and values[0] >= values[1] and _period(first)[0].tzinfo == _period(last)[0].tzinfo:
        raise ValueError("the range ends before it starts")
    return " AND ".join(clauses), list(values)


def _period(text: str) -> tuple[datetime, datetime]:
    found = _MOMENT.fullmatch(text)
    if not found:
        raise ValueError(f'"{text}" is not a time like 2025-06-14 or 2025-06-14T13:00')
    parts = [int(part) for part in found.groups()[:6] if part is not None]
    year, month, day, hour, minute, second = (*parts, *(0, 1, 1, 0, 0, 0)[len(parts) :])
    zone = datetime.strptime(found[7].upper(), "%z").tzinfo if found[7] else None
    start = datetime(year, month, day, hour, minute, second, tzinfo=zone)
    if len(parts) > 2:
        return start, start + timedelta(seconds=(86400, 3600, 60, 1)[len(parts) - 3])
    month += 1 if len(parts) == 2 else 12
    return start, start.replace(year=year + (month - 1) // 12, month=(month - 1) % 12 + 1)


def _time_of_day(_: Database, value: str) -> Condition:
    """On any day. A range that ends before it starts runs through midnight."""
    first, dots, last = (part.strip() for part in value.partition(".."))
    start_s = _hours(first)[0] if first or not dots else 0
    end_s = _hours(last or first)[1] if last or not dots else DAY
    of_day = f"((placements.time_s % {DAY} + {DAY}) % {DAY})"  # times before 1970 are negative
    return f"({of_day} >= ? {'AND' if start_s < end_s else 'OR'} {of_day} < ?)", [start_s, end_s]


def _hours(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([01]?\d|2[0-3]|24(?=:00$|$))(?::([0-5]\d)(?::([0-5]\d))?)?", text, re.ASCII)
    if not found:
        raise ValueError(f'"{text}" is not a time of day like 18 or 18:30')
    parts = [(int(part), unit_s) for part, unit_s in zip(found.groups(), (HOUR, MINUTE, 1), strict=True) if part]
    start_s = sum(count * unit_s for count, unit_s in parts)
    return start_s, start_s + parts[-1][1]


def _galleries(test: str, value: str) -> Condition:
    return f"files.gallery_id IN (SELECT id FROM galleries WHERE {test})", [folded(value)]


FIELDS: dict[str, Callable[[Database, str], Condition]] = {
    "event": lambda db, value: ("files.event_id = ?", [events.find(db, value).id]),
    "contributor": lambda _, value: _galleries("folded(contributor) = ?", value),
    "camera": lambda _, value: _galleries("instr(folded(camera), ?)" if value else "folded(camera) = ?", value),
    "subevent": _subevent,
    "clock_status": _status,
    "time": lambda _, value: _range("placements.time_s", "placements.utc_offset_s", value),
    "time_of_day": _time_of_day,
    "recorded_time": lambda _, value: _range("files.recorded_s", "files.recorded_utc_offset_s", value),
}
