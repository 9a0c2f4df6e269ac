"""Finding a photo's metadata, in whichever block its format or its camera keeps it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from PIL import ExifTags, Image, IptcImagePlugin

from ..errors import UnreadableFile
from ..times import DAY, to_seconds, zone_of
from . import exif, labels, maker_times, raw, xmp
from .metadata import Metadata

RAW_BLOCK = "semsync:exif"  # in the `info` of a RAW file's preview: the file's own EXIF
_IPTC_DATE, _IPTC_TIME = (2, 55), (2, 60)
_XMP_END = b"</x:xmpmeta>"


def read(data: bytes, image: Image.Image) -> Metadata:
    own = image.info.get(RAW_BLOCK) or (data if image.format == "TIFF" and data[2:4] in (b"*\0", b"\0*") else b"")
    found = exif.read(own or exif_block(image), _other_times(data, image))
    if own and found.recorded_s is None and (second := exif.read(exif_block(image))).recorded_s is not None:
        found = second
    return _as_recorded(found, image)


def exif_block(image: Image.Image) -> bytes:
    with suppress(Exception):  # damaged EXIF raises many kinds, and does not cost the picture
        if "Raw profile type exif" in image.info:  # ImageMagick's and exiv2's form in a PNG, which only getexif reads
            return image.getexif().tobytes()
        if image.format == "TIFF":
            main = image.getexif()
            return raw.merged(main, main.get_ifd(ExifTags.IFD.Exif), main.get_ifd(ExifTags.IFD.GPSInfo))
    return image.info.get("exif") or b""


def packet(image: Image.Image) -> xmp.Packet:
    """The XMP inside a picture. If it is damaged, the picture counts as having none."""
    # Some programs write a shorter packet over a longer one, and leave its end.
    return _parsed(re.sub(rb"(?s)(<\?xpacket end=.{3}\?>).*", rb"\1", _xmp(image)))


def packet_in(data: bytes) -> xmp.Packet:
    """The first XMP packet anywhere in these bytes."""
    start = data.find(b"<x:xmpmeta")
    end = data.find(_XMP_END, start, start + xmp.MAX_BYTES) if start >= 0 else -1
    return _parsed(data[start : end + len(_XMP_END)] if end >= 0 else b"")


def _parsed(text: bytes) -> xmp.Packet:
    with suppress(UnreadableFile):
        labels.mark_of(found := xmp.Packet(text))
        return found
    return xmp.Packet()


def iptc_of(image: Any) -> Mapping[tuple[int, int], Any]:
    return IptcImagePlugin.getiptcinfo(image) or {}


def _xmp(image: Image.Image) -> bytes:
    found = image.info.get("xmp")
    return found.rstrip(b"\0") if isinstance(found, bytes) else b""


def _other_times(data: bytes, image: Image.Image) -> Iterator[str]:
    own = packet_in(data) if RAW_BLOCK in image.info else packet(image)
    yield own.get("exif:DateTimeOriginal") or ""
    yield from maker_times.read(data, exif_block(image))
    with suppress(Exception):  # damaged blocks raise many kinds
        iptc = iptc_of(image)
        if found := re.fullmatch(rb"(....)(..)(..) (..)(..)(..)(.*)", iptc[_IPTC_DATE] + b" " + iptc[_IPTC_TIME]):
            yield "{}:{}:{} {}:{}:{}{}".format(*(part.decode() for part in found.groups()))
    if "T" in (created := own.get("photoshop:DateCreated") or ""):
        yield created


def _as_recorded(metadata: Metadata, image: Image.Image) -> Metadata:
    """A corrected copy that is uploaded again has the time that its camera gave it, or it would be corrected twice."""
    if b"semsync" in _xmp(image) and (mark := labels.mark_of(packet(image))) and mark.source:
        label = labels.label_of(mark)
        if label.time and label.recorded and abs(to_seconds(label.time) - (metadata.recorded_s or 0)) < 1:
            recorded_s = to_seconds(label.recorded)
            precision_s = DAY if recorded_s % DAY == 0 else 0.01 if recorded_s % 1 else 1.0  # midnight: a bare date
            return replace(
                metadata, recorded_s=recorded_s, utc_offset_s=zone_of(label.recorded), precision_s=precision_s
            )
    return metadata
