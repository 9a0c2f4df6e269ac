"""What a photo's EXIF block says about when, where and with what it was taken."""

import io
import logging
import math
import re
import struct
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import chain
from typing import Any

import exifread

from ..times import DAY, MINUTE, to_seconds
from .metadata import Metadata, TimeSource

# exifread logs each oddity without naming the file, and Python prints records that find no handler.
logging.getLogger("exifread").addHandler(logging.NullHandler())

_DATE = r"(\d{4})[-:/.](\d\d?)[-:/.](\d\d?)"
_TIME = re.compile(_DATE + r"(?:[ T:]+(\d\d?)[:.]\s?(\d\d?)(?:[:.]\s?(\d\d?)(?:\.(\d+))?)?|(?=[ :]*$))\s*(.*)")
_ZONE = re.compile(r"([+-])(\d\d?):?(\d\d)")
YEARS = range(1826, 2200)  # the first photograph; a date outside is a damaged tag, not a wrong clock
_APPLE_CONTENT_ID = 0x11
_Tags = dict[str, Any]


def read(block: bytes, elsewhere: Iterable[str] = ()) -> Metadata:
    """Parse an EXIF block as Pillow hands it over. Whatever is missing or damaged stays unknown.

    `elsewhere` are the times of taking in the file's other blocks. They outrank the time of digitising. The
    modification time is left out: editors overwrite it.
    """
    try:
        tags = exifread.process_file(
            io.BytesIO(block.removeprefix(b"Exif\0\0")), details=False, extract_thumbnail=False
        )
    except Exception:  # damaged blocks raise many kinds, and the picture is still worth cataloguing
        tags = {}
    serial = _text(tags, "EXIF BodySerialNumber")
    found = Metadata(
        None,
        None,
        _text(tags, "Image Make"),
        _text(tags, "Image Model"),
        serial if re.search("[1-9]", serial) and len(set(serial)) > 1 else "",  # "0000000" and "none" are fillers
        *_position(tags),
        _gps_time(tags),
        _light(tags),
        capture_id=_capture_id(block),
    )

    def texts(directory: str, which: str) -> list[str]:
        return [_text(tags, f"{directory} {name}{which}") for name in ("DateTime", "SubSecTime", "OffsetTime")]

    originals = [texts(directory, "Original") for directory in ("EXIF", "Image", "Thumbnail")]
    for own in chain(originals, ([text] for text in elsewhere), [texts("EXIF", "Digitized")]):
        if (found := dated(found, *own)).recorded_s is not None:
            break
    return found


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


def dated(metadata: Metadata, text: str, digits: str = "", zone: str = "") -> Metadata:
    """With the time in `text`, if it is one and there is none yet. Tags of their own may give its fraction and zone."""
    found = _TIME.fullmatch(text)
    if metadata.recorded_s is not None or not found or not (midnight := _midnight(*found.groups()[:3])):
        return metadata
    hour, minute, second = (int(part or 0) for part in found.groups()[3:6])
    if hour > 24 or minute > 59 or second > 60:
        return metadata
    if found[8].upper() in ("AM", "PM"):
        hour = hour % 12 + 12 * (found[8].upper() == "PM")
    digits = found[7] or digits
    fraction = float(f"0.{digits}") if digits.isascii() and digits.isdigit() else 0.0
    # Phones that count hours from 1 to 24 write 24:10 for ten past midnight on the day they name.
    time = midnight + timedelta(hours=hour % 24, minutes=minute, seconds=second + fraction)
    # A fraction of 00 is often a filler.
    precision_s = 10.0 ** -min(len(digits), 3) if fraction else 1.0 if found[6] else MINUTE if found[4] else DAY
    return replace(
        metadata,
        recorded_s=to_seconds(time),
        utc_offset_s=_zone(zone or found[8]),
        time_source=TimeSource.EXIF,
        precision_s=precision_s,
    )


def _capture_id(block: bytes) -> str:
    """ContentIdentifier in Apple's maker note, whose offsets count from its own start."""
    if (note := block.find(b"Apple iOS\0\0\x01MM")) >= 0:
        with suppress(struct.error, UnicodeDecodeError):
            for index in range(struct.unpack_from(">H", block, note + 14)[0]):
                tag, _, size, at = struct.unpack_from(">HHII", block, note + 16 + 12 * index)
                if tag == _APPLE_CONTENT_ID and 4 < size < 100:
                    text = block[note + at : note + at + size].rstrip(b"\0").decode("ascii")
                    return text if text.isprintable() else ""
    return ""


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
