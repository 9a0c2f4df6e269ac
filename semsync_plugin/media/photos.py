"""Decoding photos, always at a reduced size."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from ..errors import UnreadableFile
from . import containers, formats, limits, raw, tags, video
from .metadata import Kind, Metadata

_ORIENTATION = 0x0112
_RAW_ORIENTATION = "semsync:orientation"  # in a preview's `info`
warnings.filterwarnings("ignore", module=r"PIL\.(TiffImagePlugin|JpegImagePlugin)")  # odd EXIF, with no file named


@dataclass(frozen=True)
class Photo:
    metadata: Metadata
    width: int  # as its decoder gives it, which may be before any rotation; of a RAW file, the preview's
    height: int
    square: NDArray[np.uint8]  # the upright picture squeezed to (side, side, RGB)


def read_bytes(path: Path, count: int = -1) -> bytes:
    try:
        if count < 0 and path.stat().st_size > limits.MAX_BYTES:
            raise UnreadableFile(limits.TOO_MANY_BYTES)
        with path.open("rb") as file:
            return file.read(count)
    except OSError as error:
        raise UnreadableFile(error.strerror or str(error), passing=True) from error


def format_of(path: Path) -> str | None:
    return formats.identify(read_bytes(path, formats.HEAD_BYTES))


def is_video(path: Path) -> bool:
    found = format_of(path)
    return found == formats.VIDEO or (found is None and path.suffix.lower() in video.SUFFIXES)


def decode(data: bytes, side_px: int) -> Photo:
    if cause := containers.unfinished(data):
        raise UnreadableFile(f"damaged or incomplete: {cause}")
    with opened(data) as image:
        width, height = image.size
        image.draft("RGB", (side_px, side_px))
        if image.format == "PNG":
            image.load()  # it may keep its EXIF after the pixels
        metadata = replace(tags.read(data, image), kind=Kind.RAW if tags.RAW_BLOCK in image.info else Kind.PHOTO)
        return Photo(metadata, width, height, np.array(_upright(image, "RGB", (side_px, side_px))))


def decode_grey(data: bytes, longer_side_px: int) -> NDArray[np.uint8]:
    with opened(data) as image:
        image.draft("L", size := _fitted(image, longer_side_px))
        return np.array(_upright(image, "L", size))


def still(data: bytes, longer_side_px: int) -> bytes:
    """The upright picture, at most this large, as a file that is quick and safe to decode."""
    with opened(data) as image:
        image.draft("RGB", size := _fitted(image, min(longer_side_px, max(image.size))))
        _upright(image, "RGB", size).save(out := io.BytesIO(), "BMP")
    return out.getvalue()


@contextmanager
def opened(data: bytes) -> Iterator[Image.Image]:
    """Its pixels are not yet decoded, unless it is a RAW file without a preview."""
    try:
        with _open(data) as image:
            limits.admit(*image.size)
            yield image
    except Image.DecompressionBombError as error:
        raise UnreadableFile(limits.TOO_MANY_PIXELS) from error
    except UnidentifiedImageError as error:
        raise UnreadableFile("damaged or incomplete: its header cannot be read") from error
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise UnreadableFile(f"damaged or incomplete: {' '.join(str(error).split())}") from error


def _open(data: bytes) -> Image.Image:
    name = formats.identify(data)
    if name == "JXL":
        raise UnreadableFile("JPEG XL is not supported")
    if data and raw.is_raw(data):
        return _preview(data)
    if name in (None, formats.VIDEO):
        raise UnreadableFile("not a picture or video of a known format" if data else "the file is empty")
    if name == "HEIF":  # not through Pillow's registry, which belongs to the whole program
        from pillow_heif.as_plugin import HeifImageFile

        return HeifImageFile(io.BytesIO(data))
    return Image.open(io.BytesIO(data), formats=[str(name)])


def _preview(data: bytes) -> Image.Image:
    """A preview lies as the sensor did, and the RAW file's orientation outranks its own."""
    block, orientation = raw.exif_block(data), None
    with suppress(Exception):  # damaged EXIF does not cost the picture
        (own := Image.Exif()).load(block)
        orientation = own[_ORIENTATION] if own[_ORIENTATION] in range(1, 9) else None
    image, orientation = raw.preview(data, orientation)
    image.info[tags.RAW_BLOCK] = block
    if orientation:  # sensors are wider than tall, so a tall preview has been turned already
        image.info[_RAW_ORIENTATION] = 1 if orientation > 4 and image.height > image.width else orientation
    return image


def _fitted(image: Image.Image, longer_side_px: int) -> tuple[int, int]:
    width, height = (max(1, round(side * longer_side_px / max(image.size))) for side in image.size)
    return width, height


def _upright(image: Image.Image, mode: str, size: tuple[int, int]) -> Image.Image:
    """The decoders of HEIF and TIFF turn the picture themselves as they load it, and drop the tag."""
    image.load()
    small = _eight_bit(image)
    small = (small if small.mode == mode else small.convert(mode)).resize(size, Image.Resampling.BICUBIC, None, 2.0)
    # Given only the orientation, exif_transpose has no other tags to trip over when it writes them back.
    orientation = Image.Exif()
    with suppress(Exception):  # damaged EXIF does not cost the picture
        orientation[_ORIENTATION] = int(image.info.get(_RAW_ORIENTATION) or image.getexif().get(_ORIENTATION, 1)) & 0xF
    small.info = {"exif": orientation.tobytes()}
    return ImageOps.exif_transpose(small)


def _eight_bit(image: Image.Image) -> Image.Image:
    """Deep grey, which `convert` would clip."""
    if image.mode == "F":
        return image.point(lambda value: value * 255)
    if image.mode.startswith("I"):
        return (image if image.mode == "I;16" else image.convert("I")).point(lambda value: value / 256)
    return image
