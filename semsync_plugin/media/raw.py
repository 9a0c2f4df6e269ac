"""RAW files, seen through the preview that the camera put inside."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from PIL import ExifTags, Image, JpegImagePlugin, TiffImagePlugin
from PIL.ExifTags import Base

from ..errors import UnreadableFile
from . import formats, limits

_SMALL_PX = 512  # below this, a preview is too coarse for SIFT, and often has black bars
_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # EXIF's, by LibRaw's flip
_JPEGS_TRIED = 64
_TIFF_START = re.compile(rb"II\*\0|MM\0\*")


def is_raw(data: bytes) -> bool:
    """Of a file in TIFF's form: whether its first picture is a thumbnail, or the sensor's own values."""
    if (name := formats.identify(data)) != "TIFF":
        return name == formats.RAW or (name is None and _is_known(data))
    try:
        tags = TiffImagePlugin.TiffImageFile(io.BytesIO(data)).tag_v2
    except Exception:  # Pillow knows no sensor data, and raises many kinds on it
        return True
    reduced = tags.get(Base.NewSubfileType) == 1 or Base.SubIFDs in tags
    return Base.DNGVersion in tags or (reduced and Base.Make in tags)


def _is_known(data: bytes) -> bool:
    """Whether LibRaw knows a file that has none of the usual signatures."""
    import rawpy

    with suppress(rawpy.LibRawError), rawpy.imread(io.BytesIO(data)):
        return True
    return False


def preview(data: bytes, orientation: int | None) -> tuple[Image.Image, int | None]:
    """The picture and its EXIF orientation: the given one, or else LibRaw's."""
    import rawpy

    found = None
    with suppress(rawpy.LibRawError, ValueError), rawpy.imread(io.BytesIO(data)) as raw:
        with suppress(rawpy.LibRawError, rawpy.NotSupportedError, OSError, SyntaxError, ValueError):
            thumb = raw.extract_thumb()
            found = _jpeg(thumb.data) if isinstance(thumb.data, bytes) else Image.fromarray(thumb.data.squeeze())
        found = _largest(data, found) if _too_small(found) else found
        # Asking for the sizes unpacks the sensor's data, which takes longer than all the rest.
        orientation = orientation or _ORIENTATIONS[raw.sizes.flip & 7]
        if _too_small(found):
            limits.admit(raw.sizes.raw_width, raw.sizes.raw_height)
            found = Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True, user_flip=0).squeeze())
    if found := found or _largest(data, None):  # such as from a camera that is newer than LibRaw
        return found, orientation
    raise UnreadableFile("damaged, incomplete or of an unknown kind: it holds no picture that can be read")


def exif_block(data: bytes) -> bytes:
    """The file's own tags in TIFF's form. Fujifilm and Sigma keep theirs in a preview."""
    if data[4:12] == b"ftypcrx ":
        return merged(*(_canon_directory(data, name) for name in (b"CMT1", b"CMT2", b"CMT4")))
    if data.startswith(b"\0MRM") and (at := data.find(b"\0TTW")) > 0:
        return data[at + 8 :]
    if data.startswith((b"FUJIFILM", b"FOVb")) and (found := re.search(rb"\xff\xe1..Exif\0\0", data, re.DOTALL)):
        return data[found.end() : found.end() + (1 << 16)]
    if data[6:10] == b"HEAP":  # Canon's from before EXIF
        return b""
    # Olympus and Panasonic differ from TIFF only in their signatures.
    return {b"II": b"II*\0", b"MM": b"MM\0*"}[data[:2]] + data[4:] if data[:2] in (b"II", b"MM") else b""


def merged(main: Mapping[int, Any], photo: Mapping[int, Any], gps: Mapping[int, Any]) -> bytes:
    """An EXIF block from its three directories."""
    tags = Image.Exif()
    tags.update({tag: main[tag] for tag in (Base.Make, Base.Model, Base.Orientation) if tag in main})
    tags.get_ifd(ExifTags.IFD.Exif).update({tag: value for tag, value in photo.items() if tag != ExifTags.IFD.Interop})
    tags.get_ifd(ExifTags.IFD.GPSInfo).update(gps)
    with suppress(Exception):  # damaged tags raise many kinds, and do not cost the picture
        return tags.tobytes()
    return b""


def _canon_directory(data: bytes, name: bytes) -> dict[int, Any]:
    at, tags = data.find(name), Image.Exif()
    with suppress(Exception):
        if at > 0 and _TIFF_START.match(data, at + 4):
            tags.load(data[at + 4 : at - 4 + int.from_bytes(data[at - 4 : at])])
            return dict(tags)
    return {}


def _too_small(image: Image.Image | None) -> bool:
    return image is None or max(image.size) < _SMALL_PX


def _jpeg(data: bytes) -> Image.Image:
    return JpegImagePlugin.JpegImageFile(io.BytesIO(data))


def _largest(data: bytes, known: Image.Image | None) -> Image.Image | None:
    return max([*filter(None, [known]), *_jpegs(data)], key=lambda image: image.width * image.height, default=None)


def _jpegs(data: bytes) -> Iterator[Image.Image]:
    """The JPEGs anywhere in the file, but for lossless ones, which are sensor data and start with other markers."""
    for found in islice(re.finditer(rb"\xff\xd8\xff[\xdb\xe0\xe1\xe2\xc0]", data), _JPEGS_TRIED):
        with suppress(OSError, SyntaxError, ValueError):
            if (image := _jpeg(data[found.start() :])).mode == "RGB" and getattr(image, "quantization", None):
                yield image
