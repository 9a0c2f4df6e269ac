"""The tasks that hand an upload to a decoder. Their processes import neither torch nor the catalog."""

import hashlib
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from ..errors import UnreadableFile
from ..matching import looks
from ..media import photos, sound, video
from ..media.content import Content
from . import isolation

Square = NDArray[np.uint8]
Upload = Path | bytes  # a cluster's workers cannot see the folder, and are handed the bytes
ALLOWED_S = 120.0  # of computing, for any file
_ALLOWED_S_A_BYTE = 100 / 1e9  # on top
NO_MEMORY = "there was not enough memory to read it"


@dataclass(frozen=True)
class Reading:
    sha256: str
    content: Content | None = None  # None if these bytes were known already
    squares: dict[str, Square] = field(default_factory=dict)  # by digest


def bytes_of(upload: Upload) -> bytes:
    return upload if isinstance(upload, bytes) else photos.read_bytes(upload)


def movie_of(upload: Upload) -> Path | BinaryIO:
    return io.BytesIO(upload) if isinstance(upload, bytes) else upload


def photo(upload: Upload, sha256: str) -> Reading:
    """With an empty `sha256`, the file is hashed too."""
    with _guarded(upload):
        found = photos.decode(data := bytes_of(upload), looks.SIDE_PX)
    sha256 = sha256 or hashlib.sha256(data).hexdigest()
    picture = _digest(found.square)
    return Reading(sha256, Content(sha256, picture, found.width, found.height, found.metadata), {picture: found.square})


def clip(upload: Upload, sha256: str) -> Reading:
    """Like `photo`, for a video."""
    with _guarded(upload):
        found = video.read(movie_of(upload), looks.SIDE_PX)
    sha256 = sha256 or sha256_of(upload)
    frames = tuple((frame.at_s, _digest(frame.square)) for frame in found.frames)
    content = Content(sha256, frames[len(frames) // 2][1], found.width, found.height, found.metadata, frames)
    return Reading(sha256, content, {_digest(frame.square): frame.square for frame in found.frames})


def sha256_of(upload: Upload) -> str:
    if isinstance(upload, bytes):
        return hashlib.sha256(upload).hexdigest()
    with _guarded(upload), upload.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def still(data: bytes, longer_side_px: int = video.STILL_SIDE_PX) -> bytes:
    with _guarded(data):
        return photos.still(data, longer_side_px)


def frame(upload: Upload, at_s: float | None, picture: str) -> bytes:
    """With no `at_s`, the key frame that has this digest."""
    with _guarded(upload):
        if at_s is None:
            frames = video.read(movie_of(upload), looks.SIDE_PX).frames
            at_s = next((own.at_s for own in frames if _digest(own.square) == picture), 0)
        return video.still(movie_of(upload), at_s)


def sound_print(upload: Upload) -> bytes | None:
    """None if there is nothing to hear."""
    from ..matching import sound_prints

    with _guarded(upload):
        found = sound_prints.extract(sound.read(movie_of(upload), sound_prints.RATE_HZ))
    return found.to_bytes() if found else None


def _digest(square: Square) -> str:
    return hashlib.sha256(square.tobytes()).hexdigest()[:32]


@contextmanager
def _guarded(upload: Upload) -> Iterator[None]:
    """Whatever goes wrong is this file's trouble alone."""
    try:
        size = len(upload) if isinstance(upload, bytes) else upload.stat().st_size
        isolation.allow(ALLOWED_S + size * _ALLOWED_S_A_BYTE)
        yield
    except (UnreadableFile, ImportError):
        raise
    except MemoryError as error:
        raise UnreadableFile(NO_MEMORY, passing=True) from error
    except OSError as error:
        raise UnreadableFile(error.strerror or str(error), passing=True) from error
    except Exception as error:
        raise UnreadableFile(f"its decoder failed: {type(error).__name__}: {error}") from error
