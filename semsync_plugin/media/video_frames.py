"""Finding frames in a video by seeking, so that the work does not grow with its length."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, islice
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..errors import UnreadableFile
from .video_files import Movie

if TYPE_CHECKING:
    from av import VideoFrame

MAX_FRAMES = 36
_MAX_PACKETS = 600  # read after one seek; cameras write a key frame every second or two
_BLANK_SPREAD = 4.0  # in levels of 255: a lens cap or a fade
_YCGCO, _BT2020 = 8, 9  # colour matrices, as numbered in H.273
_NO_FRAME = "damaged or incomplete: no frame of it can be decoded"


def count(duration_s: float) -> int:
    """One for a Live Photo, four for a minute, twelve for ten."""
    return min(MAX_FRAMES, max(1, round(math.sqrt(duration_s) / 2)))


def chosen(movie: Movie, duration_s: float, side_px: int) -> dict[float, NDArray[np.uint8]]:
    """A key frame from each of `count` equal parts, by its time. A blank one is given only if there is no other."""
    squares: dict[float, NDArray[np.uint8]] = {}
    tried: set[float] = set()
    parts = count(duration_s)
    for part in range(parts):
        for within in (0.5, 0.95, 0.05):
            at_s, frame = next(_from(movie, (part + within) * duration_s / parts), (0.0, None))
            if frame is None or at_s in tried:
                continue
            tried.add(at_s)
            if not _blank(square := np.array(upright(frame, side_px, side_px))):
                squares[at_s] = square
                break
    return squares or _first_with_content(movie, side_px)


def at(movie: Movie, at_s: float) -> "VideoFrame":
    """The first frame at or after that time, or failing that the nearest that was found."""
    nearest = None
    for lead_s in (0, 1, 4, 16):  # a transport stream has no index, and seeking in it may overshoot
        for number, (time_s, nearest) in enumerate(_from(movie, at_s - lead_s)):
            if time_s >= at_s:
                if time_s == at_s or number:
                    return nearest
                break
    if nearest is None:
        raise UnreadableFile(_NO_FRAME)
    return nearest


def upright(frame: "VideoFrame", width: int, height: int) -> Image.Image:
    """Scaled to that size, and then turned as a player would."""
    if frame.colorspace == _YCGCO or frame.colorspace > _BT2020:  # the scaler refuses these, and the nearest will do
        frame.colorspace = _BT2020
    image = Image.fromarray(frame.to_ndarray(width=width, height=height, format="rgb24", interpolation="BICUBIC"))
    return image.rotate(90 * round(frame.rotation / 90), expand=True)


def _blank(square: NDArray[np.uint8]) -> bool:
    return float(square.std(axis=(0, 1)).max()) < _BLANK_SPREAD


def _first_with_content(movie: Movie, side_px: int) -> dict[float, NDArray[np.uint8]]:
    """For a short clip that fades in from its only key frame."""
    first: dict[float, NDArray[np.uint8]] = {}
    for at_s, frame in islice(_from(movie, 0), 0, 61, 10):
        if not _blank(square := np.array(upright(frame, side_px, side_px))):
            return {at_s: square}
        first = first or {at_s: square}
    if not first:
        raise UnreadableFile(_NO_FRAME)
    return first


def _from(movie: Movie, at_s: float) -> Iterator[tuple[float, "VideoFrame"]]:
    """Frames and their times, from a key frame near `at_s` on, until the first damage."""
    import av

    stream = movie.stream
    if not (tick_s := stream.time_base):
        return
    start = stream.start_time or 0
    # Seeking goes by the time of decoding, which for the first frame lies before the start.
    target = start + round((at_s + 0.001 if at_s > 0 else -1) / tick_s)
    for place in (target, start):
        with suppress(av.FFmpegError, OverflowError):
            movie.container.seek(place, stream=stream)
            break
    packets = islice(movie.container.demux(stream), _MAX_PACKETS)
    with suppress(av.FFmpegError):
        for packet in dropwhile(lambda packet: not packet.is_keyframe, packets):
            for frame in stream.decode(packet):
                if frame.pts is not None:
                    yield max(0.0, round(float((frame.pts - start) * tick_s), 3)), frame
