"""The time of taking, from cameras that keep it in a record of their own and not in EXIF."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress

from ..times import MINUTE, to_datetime
from . import containers

_APP0, _APP1, _APP12 = 0xE0, 0xE1, 0xEC
_CIFF_TIME, _CIFF_FOLDERS = 0x180E, (0x28, 0x30)
_FLIR_CAMERA, _FLIR_TIME_AT = 0x20, 0x384
_MAX_RECORDS = 1000


def read(data: bytes, exif_block: bytes) -> Iterator[str]:
    """As text that `exif.dated` reads. A damaged record gives none."""
    segments = containers.segments(data)[0] if containers.is_jpeg(data) else []
    readers = [_reconyx(exif_block), _ciff(data)]
    readers += [_ciff(body) for kind, body in segments if kind == _APP0]
    readers += [_picture_info(body) for kind, body in segments if kind == _APP12]
    readers.append(_flir(b"".join(body[8:] for kind, body in segments if kind == _APP1 and body[:5] == b"FLIR\0")))
    for reader in readers:
        with suppress(struct.error, ValueError, OverflowError):
            yield from reader


def _picture_info(body: bytes) -> Iterator[str]:
    """Early Olympus, Agfa and Polaroid cameras."""
    if found := re.search(rb"\bTimeDate=(\d{1,10})\b", body):
        yield to_datetime(int(found[1])).isoformat()


def _ciff(data: bytes) -> Iterator[str]:
    """Canon's CRW files and early JPEGs: nested heaps, each ending in the offset of its list of records."""
    if data[6:10] != b"HEAP":
        return
    order = "<" if data[:2] == b"II" else ">"
    heaps = [(struct.unpack_from(order + "I", data, 2)[0], len(data))]
    for start, end in heaps:
        at = start + struct.unpack_from(order + "I", data, end - 4)[0]
        for index in range(min(struct.unpack_from(order + "H", data, at)[0], _MAX_RECORDS)):
            tag, size, offset = struct.unpack_from(order + "HII", data, at + 2 + 10 * index)
            if tag == _CIFF_TIME:
                yield to_datetime(struct.unpack_from(order + "I", data, start + offset)[0]).isoformat()
            elif tag >> 8 in _CIFF_FOLDERS and len(heaps) < _MAX_RECORDS:
                heaps.append((start + offset, start + offset + size))


def _reconyx(block: bytes) -> Iterator[str]:
    """Trail cameras' maker notes."""
    if found := re.search(rb"\x01\xf1[\x02\x03]\0", block):
        second, minute, hour, month, day, year = struct.unpack_from("<6H", block, found.start() + 22)
    elif (at := block.find(b"RECONYXUF\0")) >= 0:
        second, minute, hour, day, month, year = struct.unpack_from("<5BH", block, at + 0x3B)
    else:
        return
    if year >= 2000:  # its signature is short enough to turn up by chance
        yield f"{year}:{month}:{day} {hour}:{minute}:{second}"


def _flir(data: bytes) -> Iterator[str]:
    """Thermal cameras: an instant, and the minutes by which the zone is behind UTC."""
    if not data.startswith(b"FFF\0"):
        return
    at, count = struct.unpack_from(">II", data, 0x18)
    for index in range(min(count, _MAX_RECORDS)):
        kind, start = struct.unpack_from(">H10xI", data, at + 32 * index)
        if kind == _FLIR_CAMERA:
            order = "<" if data[start : start + 1] == b"\x02" else ">"
            utc_s, fraction, behind = struct.unpack_from(order + "IIh", data, start + _FLIR_TIME_AT)
            if utc_s:
                zone_s = -behind * MINUTE
                yield to_datetime(utc_s + zone_s + (fraction & 0xFFFF) / 1000, zone_s).isoformat()
