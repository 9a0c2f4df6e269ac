"""Places, distances and lengths of time as people type them."""

import re
from collections.abc import Mapping

from ..times import HOUR, MINUTE
from .words import Mistake

METRES = {"m": 1.0, "km": 1000.0, "ft": 0.3048, "mi": 1609.344}
SECONDS = {"": 1.0, "s": 1.0, "sec": 1.0, "m": MINUTE, "min": MINUTE, "h": HOUR}
_SPELT = {"meter": "m", "metre": "m", "kilometer": "km", "kilometre": "km", "feet": "ft", "mile": "mi"}
_SPELT |= {"second": "s", "minute": "min", "hour": "h", "sec": "s", "min": "min"}
_NUMBER = r"(?:\d{1,12}(?:\.\d+)?|\.\d+)"
_ANGLE = rf"([-+−]?)({_NUMBER})(?: ?°(?: ?({_NUMBER})['\u2032\u2019](?: ?({_NUMBER})(?:[\"″”]|''))?)?)?(?: ?([NSEW]))?"
_POSITION = re.compile(rf"{_ANGLE}(?: ?[,;] ?| |(?<=[NSEW])){_ANGLE}", re.IGNORECASE | re.ASCII)


def with_reach(value: str, units: Mapping[str, float], default: float) -> tuple[str, float]:
    """Parts "IMG_1.jpg,2km" into the thing and its reach."""
    thing, comma, tail = (part.strip() for part in value.rpartition(","))
    found = re.fullmatch(rf"(-?{_NUMBER}) ?([a-z]*)", tail, re.IGNORECASE | re.ASCII)
    if not comma or not found:
        return value, default
    unit = _SPELT.get(found[2].lower().removesuffix("s"), found[2].lower())
    if unit not in units:
        raise Mistake(f'"{tail}" needs one of these units: {", ".join(filter(None, units))}', tail)
    if found[1].startswith("-"):
        raise Mistake(f'"{tail}" cannot be negative', tail)
    return thing, float(found[1]) * units[unit]


def is_position(text: str) -> bool:
    return bool(_POSITION.fullmatch(" ".join(text.split())))


def has_decimal_commas(text: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d+,\d+[,; ]+[-+]?\d+,\d+", text))


def position(text: str) -> tuple[float, float] | None:
    """Latitude and longitude in degrees, or None if this is something else."""
    if not (found := _POSITION.fullmatch(" ".join(text.split()))):
        if has_decimal_commas(text):
            raise Mistake("write a place as latitude,longitude, with points for decimals: 48.858,2.294,500m")
        return None
    first, second = found.groups("")[:5], found.groups("")[5:]
    if first[4].upper() in ("E", "W"):
        first, second = second, first
    return _degrees(first, "latitude", "NS", 90), _degrees(second, "longitude", "EW", 180)


def _degrees(parts: tuple[str, ...], noun: str, sides: str, most: int) -> float:
    sign, degrees, minutes, seconds, side = parts
    size = float(degrees) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
    if side.upper() not in sides or (sign and side):
        raise Mistake(f"a {noun} takes either a sign, or {sides[0]} or {sides[1]}", degrees)
    if size > most or max(float(minutes or 0), float(seconds or 0)) > 60:
        raise Mistake(f"a {noun} lies between -{most} and {most} degrees", degrees)
    return -size if sign in ("-", "−") or side.upper() == sides[1] else size
