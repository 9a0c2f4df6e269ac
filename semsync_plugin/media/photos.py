"""Decoding photos, always at a reduced size."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from ..errors import UnreadableFile
from ..times import to_seconds, zone_of
from . import containers, exif, labels, xmp
from .metadata import Metadata

SUFFIXES = frozenset({".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp"})
MAX_BYTES = 1 << 30
MAX_PIXELS = 260_000_000  # phones reach 200 million
_FORMATS = ("JPEG", "PNG", "WEBP")

# Pillow's own guard is process-wide, and starts below real photos. MAX_PIXELS is checked before each decoding.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
warnings.filterwarnings("ignore", module=r"PIL\.(TiffImagePlugin|JpegImagePlugin)")  # odd EXIF, with no file named


@dataclass(frozen=True)
class Photo:
    metadata: Metadata
    width: int  # as stored, before any rotation
    height: int
    square: NDArray[np.uint8]  # the upright picture squeezed to (side, side, RGB)


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UnreadableFile(f"larger than the limit of {MAX_BYTES >> 30} GiB for a photo")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableFile(error.strerror or str(error), passing=True) from error


def decode(data: bytes, side_px: int) -> Photo:
    if containers.unfilled(data):
        raise UnreadableFile("damaged or incomplete: it ends in zeros where the picture should go on")
    with opened(io.BytesIO(data)) as image:
        width, height = image.size
        image.draft("RGB", (side_px, side_px))
        image.load()  # a PNG may keep its EXIF after the pixels
        metadata = _as_recorded(exif.read(exif_block(image)), image)
        return Photo(metadata, width, height, _upright(image, "RGB", (side_px, side_px)))


def decode_grey(data: bytes, longer_side_px: int) -> NDArray[np.uint8]:
    with opened(io.BytesIO(data)) as image:
        width, height = (max(1, round(side * longer_side_px / max(image.size))) for side in image.size)
        image.draft("L", (width, height))
        return _upright(image, "L", (width, height))


@contextmanager
def opened(source: Path | io.BytesIO) -> Iterator[ImageFile.ImageFile]:
    too_large = f"larger than the limit of {MAX_PIXELS // 1_000_000} megapixels"
    try:
        with Image.open(source, formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            yield image
    except UnidentifiedImageError as error:
        empty = isinstance(source, io.BytesIO) and not source.getvalue()
        raise UnreadableFile("the file is empty" if empty else "not a JPEG, PNG or WebP picture") from error
    except Image.DecompressionBombError as error:
        raise UnreadableFile(too_large) from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise UnreadableFile(f"damaged or incomplete: {error}") from error


def packet(image: Image.Image) -> xmp.Packet:
    """The XMP inside a picture. If it is damaged, the picture counts as having none."""
    with suppress(UnreadableFile):
        labels.mark_of(found := xmp.Packet(image.info.get("xmp", b"").rstrip(b"\0")))
        return found
    return xmp.Packet()


def _as_recorded(metadata: Metadata, image: Image.Image) -> Metadata:
    """A corrected copy that is uploaded again has the time that its camera gave it, or it would be corrected twice."""
    if b"semsync" in image.info.get("xmp", b"") and (mark := labels.mark_of(packet(image))) and mark.source:
        label = labels.label_of(mark)
        if label.time and label.recorded and abs(to_seconds(label.time) - (metadata.recorded_s or 0)) < 1:
            return replace(metadata, recorded_s=to_seconds(label.recorded), utc_offset_s=zone_of(label.recorded))
    return metadata


def exif_block(image: Image.Image) -> bytes:
    if "Raw profile type exif" in image.info:  # ImageMagick's and exiv2's form in a PNG, which only getexif reads
        return image.getexif().tobytes()
    return image.info.get("exif", b"")


def _upright(image: Image.Image, mode: str, size: tuple[int, int]) -> NDArray[np.uint8]:
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip
        image = image.point(lambda value: value / 256)
    small = image.convert(mode).resize(size, Image.Resampling.BICUBIC, reducing_gap=2.0)
    # Given only the orientation, exif_transpose has no other tags to trip over when it writes them back.
    orientation = Image.Exif()
    try:
        orientation[0x0112] = int(image.getexif().get(0x0112, 1)) & 0xF
    except Exception:  # damaged EXIF does not cost the picture
        return np.array(small)
    small.info = {"exif": orientation.tobytes()}
    return np.array(ImageOps.exif_transpose(small))
