"""Any photo or video as a JPEG that a browser can show. It runs in a worker process."""

import io
from pathlib import Path

from PIL import Image

from ..media import photos, raw
from ..pipeline import decoding


def jpeg(path: Path, at_s: float, longer_side_px: int) -> bytes:
    """Upright, with the original's colour profile and none of its other metadata."""
    if photos.is_video(path):
        still, profile = decoding.frame(path, at_s, ""), None
    else:
        data = photos.read_bytes(path)
        still, profile = decoding.still(data, longer_side_px), _profile(data)
    with Image.open(io.BytesIO(still)) as image:
        image.thumbnail((longer_side_px, longer_side_px))
        image.save(out := io.BytesIO(), "JPEG", quality=85, icc_profile=profile)
    return out.getvalue()


def _profile(data: bytes) -> bytes | None:
    if raw.is_raw(data):
        return None
    with photos.opened(data) as image:
        return image.info.get("icc_profile") if image.mode in ("RGB", "RGBA") else None
