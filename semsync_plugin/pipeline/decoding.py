"""The tasks that hand an upload to a decoder. They run in worker processes, and must not import torch."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..catalog.files import Content
from ..errors import UnreadableFile
from ..matching import looks
from ..media import photos, video
from . import isolation

Square = NDArray[np.uint8]
ALLOWED_S = 120.0  # of computing, for any file
_ALLOWED_S_A_BYTE = 100 / 1e9  # on top
NO_MEMORY = "there was not enough memory to read it"


@dataclass(frozen=True)
class Reading:
    sha256: str
    content: Content | None = None  # None if these bytes were known already
    squares: dict[str, Square] = field(default_factory=dict)  # by digest


def photo(data: bytes, sha256: str) -> Reading:
    with _guarded(data):
        found = photos.decode(data, looks.SIDE_PX)
    picture = _digest(found.square)
    return Reading(sha256, Content(sha256, picture, found.width, found.height, found.metadata), {picture: found.square})


def clip(path: Path, sha256: str) -> Reading:
    """With an empty `sha256`, the file is hashed too."""
    with _guarded(path):
        found = video.read(path, looks.SIDE_PX)
    sha256 = sha256 or sha256_of(path)
    frames = tuple((frame.at_s, _digest(frame.square)) for frame in found.frames)
    content = Content(sha256, frames[len(frames) // 2][1], found.width, found.height, found.metadata, frames)
    return Reading(sha256, content, {_digest(frame.square): frame.square for frame in found.frames})


def sha256_of(path: Path) -> str:
    with _guarded(path), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def still(data: bytes, longer_side_px: int = video.STILL_SIDE_PX) -> bytes:
    with _guarded(data):
        return photos.still(data, longer_side_px)


def frame(path: Path, at_s: float | None, picture: str) -> bytes:
    """With no `at_s`, the key frame that has this digest."""
    with _guarded(path):
        if at_s is None:
            at_s = next((f.at_s for f in video.read(path, looks.SIDE_PX).frames if _digest(f.square) == picture), 0)
        return video.still(path, at_s)


def _digest(square: Square) -> str:
    return hashlib.sha256(square.tobytes()).hexdigest()[:32]


@contextmanager
def _guarded(source: bytes | Path) -> Iterator[None]:
    """Whatever goes wrong is this file's trouble alone."""
    try:
        size = len(source) if isinstance(source, bytes) else source.stat().st_size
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
