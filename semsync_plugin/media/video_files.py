"""Opening a video with FFmpeg, which gets to see that one file and nothing else."""

import io
import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from ..errors import UnreadableFile
from ..times import HOUR

if TYPE_CHECKING:
    from av import VideoStream
    from av.container import InputContainer

MAX_DURATION_S = 24 * HOUR
MAX_PIXELS = 80_000_000  # 8K has 33 million, and 360-degree cameras reach 60
MAX_INDEX_BYTES = 256 << 20  # four hours at 60 frames a second take about 20 MiB
# FFmpeg goes by content, and some of its formats are lists of further files and addresses.
_OPTIONS = {
    "format_whitelist": "mov,avi,matroska,mpegts,mpeg,asf,flv,ogg,mxf,dv",
    "protocol_whitelist": "none",
}
_STILL_BRANDS = {"heic", "heix", "mif1", "avif", "crx "}  # photos in the same container as MP4
_MAX_BOXES = 1000
_INCOMPLETE = "damaged or incomplete: it ends before the video does"


class Bytes:
    """A file without its name, where reading at a place that a damaged index names is no Python error."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.size = file.seek(0, io.SEEK_END)
        self._at = 0

    def part(self, start: int, length: int) -> bytes:
        if not 0 <= start < self.size:
            return b""
        self._file.seek(start)
        return self._file.read(max(0, min(length, self.size - start)))

    def read(self, length: int) -> bytes:
        data = self.part(self._at, length)
        self._at += len(data)
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self.size)[whence]
        return self._at

    def tell(self) -> int:
        return self._at

    def boxes(self, start: int = 0, end: int | None = None) -> Iterator[tuple[bytes, int, int]]:
        """The kind of each MP4 box in a range, and where its body starts and claims to end."""
        end = self.size if end is None else min(end, self.size)
        for _ in range(_MAX_BOXES):
            if start + 8 > end:
                return
            size, kind, long_size = struct.unpack(">I4sQ", self.part(start, 16).ljust(16, b"\0"))
            header, size = (16, long_size) if size == 1 else (8, size or end - start)
            if size < header:
                return
            yield kind, start + header, start + size
            start += size


@dataclass(frozen=True)
class Movie:
    data: Bytes
    container: "InputContainer"
    stream: "VideoStream"

    @property
    def format(self) -> str:
        """FFmpeg's name for it: "mov" is also MP4 and 3GP, and "matroska" also WebM."""
        return self.container.format.name.split(",")[0]


@contextmanager
def opened(source: Path | BinaryIO) -> Iterator[Movie]:
    """Errors of reading and decoding within the block become `UnreadableFile`."""
    import av

    try:
        with ExitStack() as stack:
            data = Bytes(stack.enter_context(source.open("rb")) if isinstance(source, Path) else source)
            container = stack.enter_context(_container(data))
            yield Movie(data, container, _picture_stream(container))
    except av.FFmpegError as error:
        raise UnreadableFile(f"damaged or incomplete: {error.strerror}") from error
    except OSError as error:
        raise UnreadableFile(error.strerror or str(error), passing=True) from error


def length_s(movie: Movie) -> float:
    """The duration of a file that is whole and within the limit."""
    stream = movie.stream
    own_s = float((stream.duration or 0) * (stream.time_base or 0))
    stated_s = (movie.container.duration or 0) / 1e6
    if max(own_s, stated_s) > MAX_DURATION_S:
        raise UnreadableFile(f"longer than the limit of {MAX_DURATION_S // HOUR} hours for a video")
    if movie.format == "mov" and len(stream.index_entries):
        last = stream.index_entries[len(stream.index_entries) - 1]
        # Over SMB a file has its full size before its bytes arrive.
        if last.pos + last.size > movie.data.size or (last.size and not any(movie.data.part(last.pos, 4096))):
            raise UnreadableFile(_INCOMPLETE)
    elif movie.format == "avi":
        cut = int.from_bytes(movie.data.part(4, 4), "little") > movie.data.size
        if cut or (not any(movie.data.part(movie.data.size - 64, 64)) and _end_s(movie, stated_s) < stated_s - 1):
            raise UnreadableFile(_INCOMPLETE)
    elif movie.format == "matroska" and stated_s > 0:
        if _end_s(movie, stated_s) < stated_s - 1:
            raise UnreadableFile(_INCOMPLETE)
    elif movie.format == "matroska":  # a browser's recording states no duration
        return min(_end_s(movie, MAX_DURATION_S), MAX_DURATION_S)
    return max(0.0, own_s or stated_s)


def _end_s(movie: Movie, near_s: float) -> float:
    import av

    end_s = 0.0
    with suppress(av.FFmpegError):
        movie.container.seek(round(near_s * 1e6))
    for packet in islice(movie.container.demux(), 1_000_000):
        if packet.pts is not None and packet.time_base:
            end_s = max(end_s, float((packet.pts + (packet.duration or 0)) * packet.time_base))
    return end_s


def _container(data: Bytes) -> "InputContainer":
    import av

    if not data.size:
        raise UnreadableFile("the file is empty")
    sizes = {kind: end - start for kind, start, end in data.boxes()}
    if b"ftyp" in sizes and MAX_INDEX_BYTES < sizes.get(b"moov", 0) <= data.size:
        raise UnreadableFile(f"its index is larger than the limit of {MAX_INDEX_BYTES >> 20} MiB for a video")
    try:
        return av.open(data, "r", container_options=_OPTIONS, metadata_errors="replace")
    except av.FFmpegError as error:
        if b"ftyp" in sizes or b"mdat" in sizes:
            raise UnreadableFile("damaged or incomplete: the video's index is missing or broken") from error
        raise UnreadableFile("not a video in a known format, or a damaged one") from error


def _picture_stream(container: "InputContainer") -> "VideoStream":
    from av.stream import Disposition

    if container.metadata.get("major_brand") in _STILL_BRANDS:
        raise UnreadableFile("a photo, not a video")
    moving = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not moving:
        raise UnreadableFile("it has sound but no picture" if container.streams.audio else "it has no picture")
    if not (known := [stream for stream in moving if stream.codec_context]):
        raise UnreadableFile("its picture is in a coding that FFmpeg cannot decode")
    stream = max(known, key=lambda stream: stream.codec_context.width * stream.codec_context.height)
    if stream.codec_context.width * stream.codec_context.height > MAX_PIXELS:
        raise UnreadableFile(f"larger than the limit of {MAX_PIXELS // 1_000_000} megapixels for a video")
    stream.codec_context.options = {"max_pixels": str(MAX_PIXELS)}  # the size may change within the stream
    stream.codec_context.thread_count = 1  # files are read side by side
    return stream
