"""Setting the time in an EXIF block. Nothing in it moves, so the offsets in maker notes and thumbnails stay right."""

import struct
from datetime import datetime

from ..errors import UnreadableFile

_EXIF_DIRECTORY, _ORIGINAL, _DIGITIZED = 0x8769, 0x9003, 0x9004
_ZONES, _FRACTIONS = (0x9011, 0x9012), (0x9291, 0x9292)
_ASCII, _LONG = 2, 4
_BLANK = b"II*\0\x08\0\0\0" + bytes(6)


def retimed(block: bytes, time: datetime, may_grow: bool = True) -> bytes:
    """`block` is in TIFF form, or empty. If it may not grow, only the tags that it already has room for are set."""
    texts = dict.fromkeys((_ORIGINAL, _DIGITIZED), f"{time:%Y:%m:%d %H:%M:%S}")
    texts |= dict.fromkeys(_FRACTIONS, f"{time.microsecond // 1000:03}")
    texts |= dict.fromkeys(_ZONES, time.isoformat(timespec="seconds")[19:25])
    try:
        tiff = _Tiff(block or _BLANK, may_grow)
        top = tiff.entries(tiff.number(4))
        if _ORIGINAL in top:
            tiff.text(_ORIGINAL, texts[_ORIGINAL], top[_ORIGINAL])
        entries = tiff.entries(tiff.number(top[_EXIF_DIRECTORY] + 8)) if _EXIF_DIRECTORY in top else {}
        new = {tag: tiff.text(tag, text, entries.get(tag)) for tag, text in texts.items() if text or tag in entries}
        if may_grow:
            pointer = tiff.pack("HHII", _EXIF_DIRECTORY, _LONG, 1, tiff.directory(entries, new, 0))
            following = tiff.number(tiff.number(4) + 2 + 12 * tiff.number(tiff.number(4), "H"))
            tiff.data[4:8] = tiff.pack("I", tiff.directory(top, {_EXIF_DIRECTORY: pointer}, following))
    except struct.error as error:
        raise UnreadableFile("its EXIF is damaged, so no time can be put into a copy") from error
    return bytes(tiff.data)


class _Tiff:
    def __init__(self, block: bytes, may_grow: bool) -> None:
        self.data, self._may_grow = bytearray(block), may_grow
        self._order = "<" if block.startswith(b"II") else ">"

    def pack(self, layout: str, *values: object) -> bytes:
        return struct.pack(self._order + layout, *values)

    def number(self, at: int, layout: str = "I") -> int:
        return int(struct.unpack_from(self._order + layout, self.data, at)[0])

    def entries(self, at: int) -> dict[int, int]:
        """Where each tag's entry lies."""
        return {self.number(entry, "H"): entry for entry in range(at + 2, at + 2 + 12 * self.number(at, "H"), 12)}

    def text(self, tag: int, text: str, old: int | None) -> bytes:
        """Store a value, over the old one if there is room, and return its entry."""
        value = text.encode() + b"\0"
        if len(value) <= 4:
            field = value
        elif old and self.number(old + 4) >= len(value) and self.number(old + 8) + len(value) <= len(self.data):
            self.data[self.number(old + 8) : self.number(old + 8) + len(value)] = value
            field = bytes(self.data[old + 8 : old + 12])
        elif self._may_grow:
            field = self.pack("I", self._append(value))
        else:
            return b""
        entry = self.pack("HHI4s", tag, _ASCII, len(value), field)
        if old:
            self.data[old : old + 12] = entry
        return entry

    def directory(self, old: dict[int, int], new: dict[int, bytes], following: int) -> int:
        """Append a directory with the old entries and the new, and return its offset."""
        entries = {tag: bytes(self.data[at : at + 12]) for tag, at in old.items()} | new
        listed = b"".join(entry for _, entry in sorted(entries.items()))
        return self._append(self.pack("H", len(entries)) + listed + self.pack("I", following))

    def _append(self, value: bytes) -> int:
        self.data += bytes(len(self.data) % 2) + value
        return len(self.data) - len(value)
