"""Times of day as people type them."""

import re

from ..times import DAY, HOUR, MINUTE
from .words import Mistake

_CLOCK = re.compile(
    r"(\d\d?)(?:[:.h]([0-5]\d)(?:[:.]([0-5]\d)(?:[.,]\d+)?)?|h)? ?(?:([ap])\.?m\.?)?", re.IGNORECASE | re.ASCII
)
_NAMED = {"noon": "12:00", "midnight": "00:00"}


def ends(value: str, between: str = r"\.\.|\sto\s") -> tuple[str, str]:
    """The two ends of a range, either of which may be empty. A single value is both."""
    first, *rest = (part.strip() for part in re.split(between, value, maxsplit=1, flags=re.IGNORECASE))
    return first, rest[0] if rest else first


def is_clock(text: str) -> bool:
    return text.lower() in _NAMED or bool(_CLOCK.fullmatch(" ".join(text.split())))


def clock(text: str) -> tuple[int, int]:
    """The seconds from midnight at which it starts and ends: 18 lasts an hour, and 18:30 a minute."""
    wrong = Mistake(f'"{text}" is not a time of day like 18, 18:30 or 6:30pm', text)
    if not (found := _CLOCK.fullmatch(_NAMED.get(text.lower(), " ".join(text.split())))):
        raise wrong
    hour, half = int(found[1]), (found[4] or "").lower()
    if half and not 1 <= hour <= 12:
        raise wrong
    hour = hour % 12 + 12 * (half == "p") if half else hour
    start_s = hour * HOUR + int(found[2] or 0) * MINUTE + int(found[3] or 0)
    if start_s > DAY:
        raise wrong
    return start_s, start_s + (1 if found[3] else MINUTE if found[2] else HOUR)


def daily(value: str) -> tuple[int, int]:
    """A range on any day. One that runs through midnight ends before it starts."""
    first, last = ends(value, r"\.\.|\sto\s|[-–]" if value[:1] != "-" else r"\.\.")
    if not value:
        clock(value)
    start_s, end_s = clock(first)[0] if first else 0, clock(last)[1] if last else DAY
    check_halves(first, last)
    return start_s, end_s


def check_halves(first: str, last: str) -> None:
    """In 2..4pm, the 2 could be either."""
    for bare, other in ((first, last), (last, first)):
        if re.search(r"\d\s?[ap]\.?m\.?$", other, re.IGNORECASE) and re.fullmatch(r"([1-9]|1[0-2])([:.]\d\d)*", bare):
            raise Mistake(f'"{bare}" could be {bare}am or {bare}pm. Write which', bare)
