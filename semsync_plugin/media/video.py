"""Videos: their tags, and a few key frames that stand for them."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from . import video_files, video_frames, video_tags
from .metadata import Metadata

SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".qt", ".3gp", ".3g2"}
    | {".mts", ".m2ts", ".m2t", ".ts", ".mpg", ".mpeg", ".mod", ".tod", ".vob"}
    | {".avi", ".mkv", ".webm", ".wmv", ".asf", ".flv", ".ogv", ".mxf", ".dv"}
)
STILL_SIDE_PX = 1024


@dataclass(frozen=True)
class Frame:
    at_s: float  # after the first frame
    square: NDArray[np.uint8]  # the upright picture squeezed to (side, side, RGB)


@dataclass(frozen=True)
class Clip:
    metadata: Metadata
    width: int  # as stored, before any rotation
    height: int
    frames: list[Frame]  # in order, and at least one


def read(source: Path | BinaryIO, side_px: int) -> Clip:
    with video_files.opened(source) as movie:
        duration_s = video_files.length_s(movie)
        metadata = video_tags.read(movie, duration_s)
        # In a time-lapse or in slow motion, the clock's reading is known only for the start.
        span_s = duration_s if video_tags.pace(movie) == 1 else 0
        squares = video_frames.chosen(movie, span_s, side_px)
        width, height = movie.stream.codec_context.width, movie.stream.codec_context.height
    return Clip(metadata, width, height, [Frame(at_s, squares[at_s]) for at_s in sorted(squares)])


def still(source: Path | BinaryIO, at_s: float) -> bytes:
    """The frame at that time, as an upright JPEG file."""
    with video_files.opened(source) as movie:
        frame = video_frames.at(movie, at_s)
        width = frame.width * float(movie.stream.sample_aspect_ratio or 1)  # camcorders' pixels are not square
        scale = min(1, STILL_SIDE_PX / max(width, frame.height))
        image = video_frames.upright(frame, max(1, round(width * scale)), max(1, round(frame.height * scale)))
    image.save(file := io.BytesIO(), "JPEG", quality=92)
    return file.getvalue()
