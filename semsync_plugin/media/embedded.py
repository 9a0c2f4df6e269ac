"""The labels inside a photo: its own keywords, and corrected copies."""

from contextlib import suppress
from pathlib import Path

from PIL import ExifTags

from ..errors import UnreadableFile
from . import containers, formats, labels, photos, raw, retiming, tags, xmp
from .labels import Keyword, Label, Mark
from .video_files import Bytes

_HEAD_BYTES, _SCAN_HEADER_BYTES = 1 << 18, 64  # a JPEG has its keywords before its pixels, nearly always this early
_IPTC_KEYWORDS = (2, 25)
_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")


def keywords_in(path: Path) -> list[Keyword]:
    if photos.is_video(path):
        return labels.keywords(tags.packet_in(_video_xmp(path)))
    head = photos.read_bytes(path, _HEAD_BYTES)
    enough = containers.is_jpeg(head) and 0 <= containers.segments(head)[1] < len(head) - _SCAN_HEADER_BYTES
    return keywords(head if enough else photos.read_bytes(path))


def keywords(data: bytes) -> list[Keyword]:
    """From XMP, IPTC and Windows' EXIF tag. The pixels are not read."""
    if raw.is_raw(data):
        return labels.keywords(tags.packet_in(data))
    with photos.opened(data) as image:
        found, flat = labels.keywords(tags.packet(image)), []
        with suppress(Exception):  # damaged blocks raise many kinds, and keywords are not worth the photo
            listed = tags.iptc_of(image).get(_IPTC_KEYWORDS, [])
            # IPTC seldom names its encoding. Where XMP is there too, it holds the same words, and reliably.
            flat += (
                []
                if found
                else [w.decode(errors="replace") for w in (listed if isinstance(listed, list) else [listed])]
            )
            if "exif" in image.info or image.format == "TIFF":
                flat += image.getexif().get(ExifTags.Base.XPKeywords, b"").decode("utf-16-le").split(";")
    words = ("".join(filter(str.isprintable, word)).strip() for word in flat)
    return found + [(word,) for word in dict.fromkeys(words) if word and not any(word in own for own in found)]


def _video_xmp(path: Path) -> bytes:
    """MP4 keeps it in a box at the top, and QuickTime among the user data."""
    with path.open("rb") as file:
        data = Bytes(file)
        boxes = list(data.boxes())
        for parent in (b"moov", b"udta"):
            boxes += [box for kind, start, end in boxes if kind == parent for box in data.boxes(start, end)]
        for kind, start, end in boxes:
            if kind == b"XMP_" or (kind == b"uuid" and data.part(start, 16) == _XMP_UUID):
                return data.part(start, min(end - start, xmp.MAX_BYTES))
    return b""


def mark(path: Path) -> Mark | None:
    """None for anything but a copy of ours."""
    with suppress(UnreadableFile):
        if photos.format_of(path) in formats.PLAIN:
            with photos.opened(photos.read_bytes(path)) as image:
                return labels.mark_of(tags.packet(image))
    return None


def copy(data: bytes, label: Label, sha256: str) -> bytes:
    """The photo with the label inside, and the same pixels. The same arguments give the same bytes."""
    with photos.opened(data) as image:
        if image.format == "PNG":
            image.load()  # it may keep its metadata after the pixels
        block, own = tags.exif_block(image).removeprefix(containers.EXIF_HEADER), tags.packet(image)
    tiff = None
    if label.time:
        tiff = retiming.retimed(block, label.time)
        if not containers.fits(data, tiff):
            tiff = retiming.retimed(block, label.time, may_grow=False)
    for packet in (own, xmp.Packet()):
        labels.apply(packet, label, lambda: keywords(data), keep=None, source=sha256)
        if containers.fits(data, packet.to_bytes(), xmp=True):
            break
    return containers.with_blocks(data, tiff, packet.to_bytes())
