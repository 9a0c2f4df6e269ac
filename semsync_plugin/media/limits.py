"""How large a photo may be."""

from PIL import Image

from ..errors import UnreadableFile

MAX_BYTES = 2 << 30  # 200 megapixels of 16-bit TIFF are 1.2 GB
MAX_PIXELS = 260_000_000  # phones reach 200 million
TOO_MANY_BYTES = f"larger than the limit of {MAX_BYTES >> 30} GiB for a photo"
TOO_MANY_PIXELS = f"larger than the limit of {MAX_PIXELS // 1_000_000} megapixels"

# Pillow's own guard is process-wide, and starts below real photos. MAX_PIXELS is checked before each decoding.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


def admit(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableFile(TOO_MANY_PIXELS)
