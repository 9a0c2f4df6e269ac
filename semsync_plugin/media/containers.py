"""Replacing the EXIF and XMP blocks of a JPEG, PNG or WebP file. All other bytes are passed on as they are."""

import struct
import zlib
from collections.abc import Iterator

from ..errors import UnreadableFile
from . import formats

EXIF_HEADER = b"Exif\0\0"
_XMP_HEADER = b"http://ns.adobe.com/xap/1.0/\0"
_SEGMENT_BYTES = 65533
_PNG_XMP = b"XML:com.adobe.xmp\0"
_APP0, _APP1, _START_OF_SCAN = 0xE0, 0xE1, 0xDA


def is_jpeg(data: bytes) -> bool:
    return data.startswith(b"\xff\xd8")


def fits(data: bytes, block: bytes, xmp: bool = False) -> bool:
    return not is_jpeg(data) or len(block) + len(_XMP_HEADER if xmp else EXIF_HEADER) <= _SEGMENT_BYTES


def unfinished(data: bytes) -> str | None:
    """The sign that a file is not whole, where its picture or its thumbnail would decode without complaint."""
    # Over SMB, a file is given its full size before its bytes arrive.
    if is_jpeg(data) and data.endswith(bytes(64)) and data.find(b"\xff\xd9", segments(data)[1]) < 0:
        return "it ends in zeros where the picture should go on"
    at, is_heif = 0, formats.identify(data) == "HEIF"
    while is_heif and at + 16 <= len(data):
        size, kind, large = struct.unpack_from(">I4sQ", data, at)
        at += max(8, large if size == 1 else size or len(data) - at)
        if kind == b"mdat":
            return "it ends before its picture does" if at > len(data) else None
    return None


def with_blocks(data: bytes, tiff: bytes | None, xmp: bytes) -> bytes:
    """With no `tiff`, the EXIF stays."""
    try:
        return (_jpeg if is_jpeg(data) else _webp if data.startswith(b"RIFF") else _png)(data, tiff, xmp)
    except (struct.error, IndexError, OverflowError) as error:
        raise UnreadableFile("its structure is damaged, so no time can be put into a copy") from error


def segments(data: bytes) -> tuple[list[tuple[int, bytes]], int]:
    """A JPEG's segments before the pixels, and where those start."""
    found, at = [], 2
    while (at := data.find(b"\xff", at)) >= 0 and at + 4 <= len(data) and data[at + 1] != _START_OF_SCAN:
        if data[at + 1] in (0x00, 0xFF):  # filler
            at += 1
            continue
        end = at + 2 + int.from_bytes(data[at + 2 : at + 4])
        found.append((data[at + 1], data[at + 4 : end]))
        at = end
    return found, at


def _jpeg(data: bytes, tiff: bytes | None, xmp: bytes) -> bytes:
    found, pixels = segments(data)
    exif = [(kind, body) for kind, body in found if kind == _APP1 and body.startswith(EXIF_HEADER)]
    first = [segment for segment in found if segment[0] == _APP0]
    rest = [s for s in found if s not in first + exif and not s[1].startswith(_XMP_HEADER)]
    ordered = [*first, *([(_APP1, EXIF_HEADER + tiff)] if tiff else exif), (_APP1, _XMP_HEADER + xmp), *rest]
    return b"".join([data[:2], *(struct.pack(">BBH", 0xFF, k, len(b) + 2) + b for k, b in ordered), data[pixels:]])


def _png(data: bytes, tiff: bytes | None, xmp: bytes) -> bytes:
    def chunks() -> Iterator[tuple[bytes, bytes]]:
        at, kind = 8, b""
        while kind != b"IEND":
            size, kind = struct.unpack_from(">I4s", data, at)
            body, at = data[at + 8 : at + 8 + size], at + 12 + size
            is_exif = kind == b"eXIf" or body.startswith(b"Raw profile type exif\0")
            if not (tiff and is_exif) and not body.startswith(_PNG_XMP):
                yield kind, body
            if kind == b"IHDR":
                yield from [(b"eXIf", tiff)] if tiff else []
                yield b"iTXt", _PNG_XMP + bytes(4) + xmp

    return data[:8] + b"".join(len(b).to_bytes(4) + k + b + zlib.crc32(k + b).to_bytes(4) for k, b in chunks())


def _webp(data: bytes, tiff: bytes | None, xmp: bytes) -> bytes:
    chunks, at = [], 12
    while at < 8 + int.from_bytes(data[4:8], "little"):
        kind, size = struct.unpack_from("<4sI", data, at)
        if kind != b"XMP " and not (tiff and kind == b"EXIF"):
            chunks.append((kind, data[at + 8 : at + 8 + size]))
        at += 8 + size + size % 2
    if chunks[0][0] != b"VP8X":  # the simple format has no place for metadata, and the extended one needs the size
        chunks.insert(0, (b"VP8X", _webp_header(*chunks[0])))
    header = chunks[0][1]
    chunks[0] = b"VP8X", bytes([header[0] | 0x04 | (0x08 if tiff else 0)]) + header[1:]
    chunks += [*([(b"EXIF", tiff)] if tiff else []), (b"XMP ", xmp)]
    body = b"WEBP" + b"".join(struct.pack("<4sI", k, len(b)) + b + bytes(len(b) % 2) for k, b in chunks)
    return b"RIFF" + struct.pack("<I", len(body)) + body


def _webp_header(kind: bytes, body: bytes) -> bytes:
    if kind == b"VP8L":
        (bits,) = struct.unpack_from("<I", body, 1)
        sides, alpha = (bits & 0x3FFF, bits >> 14 & 0x3FFF), bits >> 28 & 1
    else:
        width, height = struct.unpack_from("<HH", body, 6)
        sides, alpha = ((width & 0x3FFF) - 1, (height & 0x3FFF) - 1), 0
    return bytes([alpha << 4, 0, 0, 0]) + b"".join(side.to_bytes(3, "little") for side in sides)
