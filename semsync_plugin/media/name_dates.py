"""The date, and perhaps the time, that a file's name holds."""

import re
import unicodedata
from datetime import datetime

from ..times import DAY, to_seconds
from .metadata import Metadata, TimeSource

_YEAR = r"(?P<year>19[7-9]\d|20[0-6]\d)"
_TIME = (
    r"(?:[ _t-]|_-_|, | [^\W\d]{1,6} | a las | a la\(s\) )?"  # "at", "um", "à"
    r"(?P<hour>\d\d|\d(?=[.:]))(?P<mark>[.:_h-]?)(?P<minute>\d\d)(?:(?P=mark)|m)(?P<second>\d\d)"
    r"(?P<ms>\d{3})?(?!\d)(?: ?(?P<half>[ap])\.? ?m(?![a-z]))?"
)
_SPELT = re.compile(rf"(?<!\d){_YEAR}(?P<dash>[-_.])(?P<month>\d\d)(?P=dash)(?P<day>\d\d)(?:{_TIME}|(?!\d))")
_COMPACT = re.compile(rf"(?<!\d){_YEAR}_?(?P<month>\d\d)(?P<day>\d\d)(?:{_TIME}|(?!\d))")
_YEAR_LAST = re.compile(rf"(?<!\d)(?P<day>\d\d?)(?P<dash>[-.])(?P<month>\d\d?)(?P=dash){_YEAR}(?:{_TIME}|(?!\d))")
_RANDOM = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d{0,63}[a-f])[0-9a-f]{20,}")

# What stands before the time in names given at the moment of capture. Any other may be given on sending or editing.
_CAMERAS = r"img|vid|pxl|mvimg|pano|burst|dsc|dji|mov|video|wp|win|p|v|sl_mo_vid|lrv|\d{5}\w{0,12}_\d{5}_burst"
_SCREENS = (
    r"screen[ _-]?(shot|record(ing|er)?)( from)?|bildschirmfoto|capture d.écran|captura de (pantalla|tela)|schermata"
    r"|schermafbeelding|スクリーンショット|снимок экрана"
)
_CAPTURED = re.compile(rf"(resized_)?({_CAMERAS}|{_SCREENS})?[ _-]?")
_SENT = re.compile(r"whatsapp|-wa\d{4}|^signal-|^(photo|video)_\d{4}-\d\d-\d\d_|^viber|^telegram|^kakaotalk")
_COUNTED = re.compile(r"[_-]+(wa\d{4}|\d{3,4}(?![\da-f])|(dsc|img|mg)[_f]?\d)")


def read(name: str) -> Metadata:
    """A time that is not known to be that of capture counts for its day only."""
    text = _RANDOM.sub("#", _plain(name))
    for pattern in (_SPELT, _COMPACT, _YEAR_LAST):
        for found in pattern.finditer(text):
            if (midnight_s := _midnight(found, any_order=pattern is _YEAR_LAST)) is None:
                continue
            before, after = text[: found.start()], text[found.end() :]
            clock_s, captured = _clock(found), _CAPTURED.fullmatch(before) is not None
            if pattern is _COMPACT and not _stands_out(found, before, after, captured):
                continue
            if clock_s is None or not captured or was_sent(name):
                return Metadata(midnight_s, time_source=TimeSource.NAME, precision_s=DAY)
            in_utc = before.endswith("pxl_")
            return Metadata(
                midnight_s + clock_s, 0 if in_utc else None, time_source=TimeSource.NAME, precision_s=1.0, in_utc=in_utc
            )
    return Metadata()


def was_sent(name: str) -> bool:
    """Whether a messenger gave the name."""
    return _SENT.search(_plain(name)) is not None


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name[:255]).lower()


def _stands_out(found: re.Match[str], before: str, after: str, captured: bool) -> bool:
    """Eight digits are a date only in the company that a date keeps; alone they may be any number."""
    if _clock(found) is None:
        return captured and not found["hour"] and _COUNTED.match(after) is not None
    if re.match(r"[a-f][\da-f]*[\d_]", after):  # the digits go on as a hash
        return False
    if found[0].isdigit():  # as long as the ids of social networks
        return captured and (bool(before) or (not found["ms"] and after.startswith(".")))
    return captured or not re.search(r"\d[_-]$", before)


def _midnight(found: re.Match[str], any_order: bool) -> float | None:
    month, day = int(found["month"]), int(found["day"])
    if any_order:
        if month != day and max(month, day) <= 12:
            return None
        month, day = sorted((month, day))
    try:
        return to_seconds(datetime(int(found["year"]), month, day)) or None  # 1970-01-01 stands for no date
    except ValueError:
        return None


def _clock(found: re.Match[str]) -> float | None:
    if not found["hour"]:
        return None
    hour, minute, second = int(found["hour"]), int(found["minute"]), int(found["second"])
    if hour > (12 if found["half"] else 23) or minute > 59 or second > 59:
        return None
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    return hour * 3600 + minute * 60 + second + int(found["ms"] or 0) / 1000
