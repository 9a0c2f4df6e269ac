"""Dates as people type them. Whatever could be read in two ways is refused."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta, tzinfo

from . import hours
from .words import Mistake

_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AGO = {"today": 0, "yesterday": 1}
_YEAR, _DAY, _NAME = r"(?P<year>\d{4})", r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<name>[a-z]{3,9})"
_GAP = r"(?:[-/., ]{0,2}| of )"
_FORMS = [
    re.compile(
        rf"(?:(?P<weekday>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)[., ]+)?(?:{form})"
        r"(?:(?:T|_|,? at |,? )(?P<clock>(?:\d|noon|midnight).*?) ?(?P<zone>Z|UTC|[+-]\d\d:?\d\d)?)?",
        re.IGNORECASE | re.ASCII,
    )
    for form in (
        rf"{_YEAR}(?:(?P<mark>[-/.:])(?P<month>\d\d?)(?:(?P=mark){_DAY})?)?",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<a>\d\d?)[-/.] ?(?P<b>\d\d?)(?:[-/.] ?{_YEAR}|\.)?",
        rf"(?P<month>\d\d?)[-/.]{_YEAR}",
        r"(?P<relative>today|yesterday)",
        rf"{_DAY}{_GAP}{_NAME}(?:{_GAP}{_YEAR})?",
        rf"{_NAME}{_GAP}{_DAY}(?:[-/., ]{{1,2}}{_YEAR})?",
        rf"{_NAME}(?:{_GAP}{_YEAR})?",
        rf"{_YEAR}{_GAP}{_NAME}(?:{_GAP}{_DAY})?",
    )
]


@dataclass(frozen=True)
class Period:
    """A year, month, day, hour, minute or second, as typed."""

    text: str
    year: int | None
    month: int | None
    day: int | None
    clock: tuple[int, int] | None = None
    zone: tzinfo | None = None
    weekday: int | None = None

    def bounds(self, year: int) -> tuple[datetime, datetime]:
        """Its start and its end. `year` serves if it names none."""
        year, month = year if self.year is None else self.year, 1 if self.month is None else self.month
        try:
            start = datetime(year, month, 1 if self.day is None else self.day, tzinfo=self.zone)
        except ValueError as error:
            raise Mistake(f'"{self.text}" is not in the calendar: {error}', self.text) from error
        if self.weekday not in (None, start.weekday()):
            raise Mistake(f"{start.date()} is a {_WEEKDAYS[start.weekday()].title()}", self.text)
        if self.day:
            start_s, end_s = self.clock or (0, 86400)
            return start + timedelta(seconds=start_s), start + timedelta(seconds=end_s)
        month += 1 if self.month else 12
        if year + (month - 1) // 12 > datetime.max.year:
            return start, datetime.max
        return start, start.replace(year=year + (month - 1) // 12, month=(month - 1) % 12 + 1)


@dataclass(frozen=True)
class Span:
    """Both ends count, each as finely as it is typed: 2025-06-14 runs to the end of that day."""

    first: Period | None
    last: Period | None

    @property
    def lacks_year(self) -> bool:
        return bool(self.first or self.last) and all(end.year is None for end in (self.first, self.last) if end)

    def fits(self, year: int) -> bool:
        """Whether its days exist in that year, on the weekdays that it names."""
        try:
            return bool(self.bounds(year))
        except Mistake:
            return False

    def without_weekdays(self) -> "Span":
        return Span(*(end and replace(end, weekday=None) for end in (self.first, self.last)))

    def bounds(self, year: int = 2000) -> tuple[datetime | None, datetime | None]:
        """`year` is that of the start, if neither end names one."""
        first, last = self.first, self.last
        if not first or not last:
            return first.bounds(year)[0] if first else None, last.bounds(year)[1] if last else None
        new_year = (last.month or 12) < (first.month or 1)  # as in 30 Dec..2 Jan
        start = first.bounds(year if last.year is None else last.year - new_year)[0]
        end = last.bounds(start.year + new_year)[1]
        if (start.tzinfo is None) == (end.tzinfo is None) and start >= end:
            raise Mistake("the range ends before it starts")
        return start, end


def span(value: str) -> Span:
    first_text, last_text = hours.ends(value)
    first = period(first_text) if first_text else None
    if not (first and first.clock and hours.is_clock(last_text)):
        return Span(first, period(last_text) if last_text else None)
    hours.check_halves(first_text, last_text)
    start_s, end_s = hours.clock(last_text)  # on the same day or, after midnight, the next
    later_s = 86400 * (end_s <= first.clock[0])
    return Span(first, replace(first, clock=(start_s + later_s, end_s + later_s)))


def period(text: str) -> Period:
    if hours.is_clock(text):
        raise Mistake(f'"{text}" names no day. Add one, or use time_of_day for every day', text)
    wrong = Mistake(f'"{text}" is not a time like 2025-06-14, 14 June 2025 or 2025-06-14T13:00', text)
    if re.match(r"\d\d?([-/.])\d\d?\1\d\d(?!\d)", text):
        raise Mistake(f'"{text}" could be read in several ways. Write the year in full', text)
    found = next(filter(None, (form.fullmatch(" ".join(text.split())) for form in _FORMS)), None)
    if not found:
        raise wrong
    parts = {name: part for name, part in found.groupdict().items() if part}
    year, month, day = (int(parts[name]) if name in parts else None for name in ("year", "month", "day"))
    if "relative" in parts:
        year, month, day = (date.today() - timedelta(_DAYS_AGO[parts["relative"].lower()])).timetuple()[:3]
    elif "a" in parts:
        day, month = _day_and_month(text, int(parts["a"]), int(parts["b"]))
    elif "name" in parts:
        month = _named(parts["name"], _MONTHS, "month") + 1
    if day is None and parts.keys() & {"clock", "weekday"}:
        raise wrong
    try:
        zone = datetime.strptime(parts["zone"].upper().replace("UTC", "Z"), "%z").tzinfo if "zone" in parts else None
    except ValueError as error:
        raise Mistake(f'"{parts["zone"]}" is not a UTC offset', parts["zone"]) from error
    clock = hours.clock(parts["clock"]) if "clock" in parts else None
    weekday = _named(parts["weekday"], _WEEKDAYS, "day of the week") if "weekday" in parts else None
    return Period(text, year, month, day, clock, zone, weekday)


def _day_and_month(text: str, a: int, b: int) -> tuple[int, int]:
    if a != b and 1 <= a <= 12 and 1 <= b <= 12:
        readings = f"{a} {_MONTHS[b - 1].title()} or {b} {_MONTHS[a - 1].title()}"
        raise Mistake(f'"{text}" could be {readings}. Name the month, or write the year first', text)
    return max(a, b), min(a, b)


def _named(word: str, names: list[str] | tuple[str, ...], noun: str) -> int:
    for index, name in enumerate(names):
        if name.startswith(word.lower()):
            return index
    raise Mistake(f'"{word}" is not a {noun}. Write a time like 2025-06-14 or 14 June 2025', word)
