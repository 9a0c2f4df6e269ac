"""What a photo's EXIF block says about when, where and with what it was taken."""

import io
import logging
import math
import re
from datetime import datetime, timedelta
from typing import Any

import exifread

from ..times import to_seconds
from .metadata import Metadata, TimeSource

# exifread logs each oddity without naming the file, and Python prints records that find no handler.
logging.getLogger("exifread").addHandler(logging.NullHandler())

_DATE = r"(\d{4})[-:/.](\d\d?)[-:/.](\d\d?)"
_TIME = re.compile(_DATE + r"[ T:]+(\d\d?)[:.]\s?(\d\d?)(?:[:.]\s?(\d\d?)(?:\.(\d+))?)?\s*(.*)")
_ZONE = re.compile(r"([+-])(\d\d?):?(\d\d)")
YEARS = range(1826, 2200)  # the first photograph; a date outside is a damaged tag, not a wrong clock
# The modification time (Image DateTime) is left out: editors overwrite it.
_TIME_TAGS = (
    ("EXIF DateTimeOriginal", "EXIF SubSecTimeOriginal", "EXIF OffsetTimeOriginal"),
    ("Image DateTimeOriginal", "Image SubSecTimeOriginal", "Image OffsetTimeOriginal"),
    ("EXIF DateTimeDigitized", "EXIF SubSecTimeDigitized", "EXIF OffsetTimeDigitized"),
)
_Tags = dict[str, Any]


def read(block: bytes) -> Metadata:
    """Parse an EXIF block as Pillow hands it over. Whatever is missing or damaged stays unknown."""
    try:
        tags = exifread.process_file(
            io.BytesIO(block.removeprefix(b"Exif\0\0")), details=False, extract_thumbnail=False
        )
    except Exception:  # damaged blocks raise many kinds, and the picture is still worth cataloguing
        return Metadata()
    serial = _text(tags, "EXIF BodySerialNumber")
    recorded_s, zone_s, precision_s = _recorded(tags)
    return Metadata(
        recorded_s,
        zone_s,
        _text(tags, "Image Make"),
        _text(tags, "Image Model"),
        serial if re.search("[1-9]", serial) and len(set(serial)) > 1 else "",  # "0000000" and "none" are fillers
        *_position(tags),
        _gps_time(tags),
        _light(tags),
        time_source=None if recorded_s is None else TimeSource.EXIF,
        precision_s=precision_s,
    )


def _text(tags: _Tags, name: str) -> str:
    value = tags[name].values if name in tags else ""
    text = value.decode(errors="replace") if isinstance(value, bytes) else value if isinstance(value, str) else ""
    return " ".join("".join(c if c.isprintable() else " " for c in text.split("\0")[0]).split())


def _numbers(tags: _Tags, name: str) -> list[float]:
    try:
        numbers = [float(value) for value in tags[name].values]
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


def _midnight(year: str, month: str, day: str) -> datetime | None:
    try:
        return datetime(int(year), int(month), int(day)) if int(year) in YEARS else None
    except ValueError:
        return None


def _recorded(tags: _Tags) -> tuple[float | None, int | None, float | None]:
    for time_tag, fraction_tag, zone_tag in _TIME_TAGS:
        found = _TIME.fullmatch(_text(tags, time_tag))
        if not found or not (midnight := _midnight(*found.groups()[:3])):
            continue
        hour, minute, second = (int(part or 0) for part in found.groups()[3:6])
        if hour > 24 or minute > 59 or second > 60:
            continue
        if found[8].upper() in ("AM", "PM"):
            hour = hour % 12 + 12 * (found[8].upper() == "PM")
        digits = found[7] or _text(tags, fraction_tag)
        fraction = float(f"0.{digits}") if digits.isascii() and digits.isdigit() else 0.0
        # Phones that count hours from 1 to 24 write 24:10 for ten past midnight on the day they name.
        time = midnight + timedelta(hours=hour % 24, minutes=minute, seconds=second + fraction)
        return to_seconds(time), _zone(_text(tags, zone_tag) or found[8]), 0.01 if fraction else 1.0
    return None, None, None


def _zone(text: str) -> int | None:
    if text == "Z":
        return 0
    found = _ZONE.fullmatch(text)
    if not found or int(found[2]) > 14 or int(found[3]) > 59:
        return None
    return (int(found[2]) * 3600 + int(found[3]) * 60) * (-1 if found[1] == "-" else 1)


def _sexagesimal(parts: list[float]) -> float | None:
    return parts[0] + parts[1] / 60 + parts[2] / 3600 if len(parts) == 3 else None


def _position(tags: _Tags) -> tuple[float | None, float | None]:
    north, east = (_sexagesimal(_numbers(tags, f"GPS GPS{axis}")) for axis in ("Latitude", "Longitude"))
    if north is None or east is None or abs(north) > 90 or abs(east) > 180 or north == east == 0:
        return None, None
    return (
        -north if _text(tags, "GPS GPSLatitudeRef").upper() == "S" else north,
        -east if _text(tags, "GPS GPSLongitudeRef").upper() == "W" else east,
    )


def _gps_time(tags: _Tags) -> float | None:
    date, hours = re.match(_DATE, _text(tags, "GPS GPSDate")), _sexagesimal(_numbers(tags, "GPS GPSTimeStamp"))
    if not date or hours is None or not 0 <= hours <= 24 or not (midnight := _midnight(*date.groups())):
        return None
    return to_seconds(midnight) + round(hours * 3600, 3)


def _light(tags: _Tags) -> float | None:
    values = [_numbers(tags, f"EXIF {name}") for name in ("FNumber", "ExposureTime", "ISOSpeedRatings")]
    if not all(value and value[0] > 0 for value in values):
        return None
    aperture, seconds, iso = (math.log2(value[0]) for value in values)
    return 2 * aperture - seconds - iso + math.log2(100)
