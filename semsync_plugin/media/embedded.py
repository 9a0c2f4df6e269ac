"""The labels inside a photo: its own keywords, and corrected copies."""

import io
from contextlib import suppress
from pathlib import Path

from PIL import ExifTags, IptcImagePlugin

from ..errors import UnreadableFile
from . import containers, labels, photos, retiming
from .labels import Keyword, Label, Mark
from .xmp import Packet

_IPTC_KEYWORDS = (2, 25)


def keywords(source: Path | io.BytesIO) -> list[Keyword]:
    """From XMP, IPTC and Windows' EXIF tag. The pixels are not read."""
    with photos.opened(source) as image:
        found, flat = labels.keywords(photos.packet(image)), []
        with suppress(Exception):  # damaged blocks raise many kinds, and keywords are not worth the photo
            listed = (IptcImagePlugin.getiptcinfo(image) or {}).get(_IPTC_KEYWORDS, [])
            # IPTC seldom names its encoding. Where XMP is there too, it holds the same words, and reliably.
            flat += (
                []
                if found
                else [w.decode(errors="replace") for w in (listed if isinstance(listed, list) else [listed])]
            )
            if "exif" in image.info:
                flat += image.getexif().get(ExifTags.Base.XPKeywords, b"").decode("utf-16-le").split(";")
    words = ("".join(filter(str.isprintable, word)).strip() for word in flat)
    return found + [(word,) for word in dict.fromkeys(words) if word and not any(word in own for own in found)]


def mark(path: Path) -> Mark | None:
    """None for anything but a copy of ours."""
    with suppress(UnreadableFile), photos.opened(path) as image:
        return labels.mark_of(photos.packet(image))
    return None


def copy(data: bytes, label: Label, sha256: str) -> bytes:
    """The photo with the label inside, and the same pixels. The same arguments give the same bytes."""
    with photos.opened(io.BytesIO(data)) as image:
        if image.format == "PNG":
            image.load()  # it may keep its metadata after the pixels
        block, own = photos.exif_block(image).removeprefix(containers.EXIF_HEADER), photos.packet(image)
    tiff = None
    if label.time:
        tiff = retiming.retimed(block, label.time)
        if not containers.fits(data, tiff):
            tiff = retiming.retimed(block, label.time, may_grow=False)
    for packet in (own, Packet()):
        labels.apply(packet, label, lambda: keywords(io.BytesIO(data)), keep=None, source=sha256)
        if containers.fits(data, packet.to_bytes(), xmp=True):
            break
    return containers.with_blocks(data, tiff, packet.to_bytes())
