"""What cameras write into a video in forms of their own, which FFmpeg passes over."""

import re
import struct
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from ..times import DAY, HOUR, MINUTE, to_seconds, zone_of
from . import exif
from .metadata import Metadata
from .video_files import Bytes

_MAX_BOX_BYTES = 8 << 20  # they hold thumbnails
_AVCHD_MARK = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM"
_AVCHD_MAKES = {b"\x01\x03": "Panasonic", b"\x01\x08": "SONY", b"\x10\x11": "Canon", b"\x11\x04": "JVC"}
_TIFF_SIZES = {1: 1, 2: 1, 3: 2, 4: 4, 5: 8, 6: 1, 7: 1, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8}
# A count of 0 from 1904 or 1970, the gap between the two added twice, and a field of all ones.
_UNSET_S = (-2082844800, 0, 2082844800, 2212122495)


def stamp(text: str) -> Metadata:
    """A date and time as in ISO 8601 or EXIF, with its offset if it has one."""
    try:
        time = datetime.fromisoformat(re.sub(r"^(\d{4})[:/](\d\d)[:/]", r"\1-\2-", text.strip()))
    except ValueError:
        return Metadata()
    wall_s, zone_s = to_seconds(time), zone_of(time)
    unset = wall_s in _UNSET_S or any(abs(wall_s - zero_s) < DAY for zero_s in _UNSET_S[:2])
    if unset or ":" not in text[10:] or time.year not in exif.YEARS or abs(zone_s or 0) > 14 * HOUR:
        return Metadata()
    return Metadata(wall_s, zone_s, precision_s=1.0)


def text_of(data: bytes) -> str:
    text = data.split(b"\0")[0].decode(errors="replace")
    return " ".join("".join(c if c.isprintable() else " " for c in text[:200]).split())


def in_boxes(data: Bytes) -> Iterator[Metadata]:
    """From an MP4 or MOV file. Each result may hold a time, a device, or only the zone."""
    for kind, start, end in _user_boxes(data):
        if reader := _READERS.get(kind):
            yield reader(data.part(start, min(end - start, _MAX_BOX_BYTES)))


def in_avchd(data: Bytes) -> Metadata:
    """Camcorders put the clock into the H.264 stream itself, in entries of a tag and four bytes."""
    head = data.part(0, 1 << 18)
    step = 192 if head[4:5] == head[196:197] == b"G" else 188
    payload = b"".join(head[at + step - 184 : at + step] for at in range(0, len(head), step))
    body = payload.partition(_AVCHD_MARK)[2][:2000].replace(b"\0\0\3", b"\0\0")
    entries = {body[at]: body[at + 1 : at + 5] for at in range(1, len(body) - 4, 5)[: body[0]]} if body else {}
    make = _AVCHD_MAKES.get(entries.get(0xE0, b"")[:2], "")
    model = text_of(b"".join(entries.get(tag, b"") for tag in (0xE4, 0xE5, 0xE6))) if make == "SONY" else ""
    if 0x18 not in entries or 0x19 not in entries:
        return Metadata(make=make, model=model)
    zone, digits = entries[0x18][0], (entries[0x18][1:] + entries[0x19]).hex()
    time = stamp(f"{digits[:8]}T{digits[8:10]}:{digits[10:12]}:{digits[12:]}")
    # Sony's zone includes summer time. Whether the others' does is not known.
    known = not zone & 0x80 and zone & 0x1E != 0x1E and (make == "SONY" or not zone & 0x40)
    zone_s = (zone & 0x1F) * 30 * MINUTE * (-1 if zone & 0x20 else 1)
    return replace(time, utc_offset_s=zone_s if known and time.timed else None, make=make, model=model)


def _user_boxes(data: Bytes) -> Iterator[tuple[bytes, int, int]]:
    # Only the first of each kind, so that the work is bounded.
    top = {kind: (start, end) for kind, start, end in reversed(list(data.boxes()))}
    movie = list(data.boxes(*top[b"moov"])) if b"moov" in top else []
    found = {b"meta": top[b"meta"]} if b"meta" in top else {}
    for start, end in [(start, end) for kind, start, end in movie if kind == b"udta"][:4]:
        for kind, inner_start, inner_end in data.boxes(start, end):
            found.setdefault(kind, (inner_start, min(inner_end, end)))
    return ((kind, *found[kind]) for kind in _READERS if kind in found)


def _thumbnail(body: bytes) -> Metadata:
    """Canon, Panasonic and Leica keep a JPEG with the EXIF that a photo would have."""
    found = re.search(rb"\xff\xd8\xff\xe1..Exif\0\0", body, re.DOTALL)
    return exif.read(body[found.end() : found.end() + (1 << 16)]) if found else Metadata()


def _fujifilm(body: bytes) -> Metadata:
    """EXIF with no header, whose first directory lies where the header belongs. A copy of it goes at the end."""
    tiff = body[16 : 1 << 16]
    return exif.read(b"II*\0" + struct.pack("<I", len(tiff)) + tiff[8:] + tiff)


def _nikon(body: bytes) -> Metadata:
    tags: dict[int, str] = {}
    at = body.find(b"NCTG") + 4
    while 4 <= at <= len(body) - 8 and len(tags) < 32:
        tag, kind, count = struct.unpack_from(">IHH", body, at)
        if kind not in _TIFF_SIZES or tag in tags:
            break
        tags[tag] = text_of(body[at + 8 : at + 8 + count])
        at += 8 + count * _TIFF_SIZES[kind]
    return replace(stamp(tags.get(0x12) or tags.get(0x11, "")), make=tags.get(1, ""), model=tags.get(2, ""))


def _sony(body: bytes) -> Metadata:
    time = re.search(rb'<CreationDate value="([^"]{1,40})"', body)
    model = re.search(rb'<Device manufacturer="Sony" modelName="([^"]{1,60})"', body)
    found = stamp(text_of(time[1])) if time else Metadata()
    return replace(found, make="SONY", model=text_of(model[1])) if model else found


def _gopro(body: bytes) -> Metadata:
    model = re.search(rb"MINFc(.)(..)", body, re.DOTALL)
    name = text_of(body[model.end() :][: model[1][0] * int.from_bytes(model[2])]) if model else ""
    zone = re.search(rb"TZONs\x02\0\x01(..)", body, re.DOTALL)
    zone_s = int.from_bytes(zone[1], signed=True) * MINUTE if zone else None
    return Metadata(utc_offset_s=zone_s if abs(zone_s or 0) <= 14 * HOUR else None, make="GoPro", model=name)


def _samsung(body: bytes) -> Metadata:
    model = re.search(rb"\0\0\0(.)mdln", body, re.DOTALL)
    return Metadata(make="samsung", model=text_of(body[model.end() : model.start() + model[1][0]]) if model else "")


def _author(body: bytes) -> Metadata:
    """Samsung's later phones sign with the name that their photos have as the model."""
    name = text_of(body[6:])
    return Metadata(make="samsung", model=name) if name.startswith("Galaxy ") else Metadata()


_READERS = {
    b"CNTH": _thumbnail,
    b"PANA": _thumbnail,
    b"LEIC": _thumbnail,
    b"MVTG": _fujifilm,
    b"NCDT": _nikon,
    b"meta": _sony,
    b"GPMF": _gopro,
    b"auth": _author,
    b"smta": _samsung,
    b"date": lambda body: stamp(text_of(body)),  # Apple's exports keep the recording's time here
}
