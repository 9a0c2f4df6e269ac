"""A video's sound, as a stream of mono samples that starts at its first frame."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from . import video_files
from .video_files import Movie

if TYPE_CHECKING:
    from av import AudioFifo, AudioFrame

Samples = NDArray[np.float32]

_PIECE = 1 << 17  # samples resampled at once: frame by frame, the calls would cost more than the decoding
# Timestamps jitter. They mean a gap or a repeat if they are a little off for many frames, or far off for one.
_SLACK_S, _PATIENCE, _JUMP_S = 0.008, 12, 0.1
_LONGEST_GAP_S = 120  # further off, the timestamp is damaged, and the frame is dropped


def read(source: Path | BinaryIO, rate_hz: int) -> Iterator[Samples]:
    """Pieces of a few seconds, with silence wherever the track has a gap. There are none without a track."""
    done, early, last = 0, 0, video_files.MAX_DURATION_S * rate_hz
    with video_files.opened(source) as movie:
        for start_s, samples in _pieces(movie, rate_hz):
            if start_s is not None:
                start = round(start_s * rate_hz)
                if start >= last:
                    return
                while done < start:
                    yield np.zeros(gap := min(start - done, _PIECE), np.float32)
                    done += gap
                early = done - start
            samples, early = samples[early:], max(early - len(samples), 0)
            yield np.nan_to_num(samples, posinf=0, neginf=0).clip(-16, 16)
            if (done := done + len(samples)) >= last:
                return


def _pieces(movie: Movie, rate_hz: int) -> Iterator[tuple[float | None, Samples]]:
    """Each with its time, or with None if it carries on from the one before."""
    import av

    resampler, start_s = av.AudioResampler(), None
    for run_start_s, piece in _runs(movie):
        if run_start_s is not None:
            resampler, start_s = av.AudioResampler("flt", "mono", rate_hz), run_start_s
        for frame in resampler.resample(piece):
            yield start_s, np.asarray(frame.to_ndarray()[0], np.float32)
            start_s = None


def _runs(movie: Movie) -> Iterator[tuple[float | None, "AudioFrame | None"]]:
    """Frames joined into pieces. An unbroken run of one format starts with its time, and ends with None."""
    import av

    fifo, form, due_s, astray = av.AudioFifo(), None, 0.0, 0
    for at_s, frame in _frames(movie):
        at_s = due_s if at_s is None else at_s
        if abs(at_s - due_s) > _LONGEST_GAP_S:
            continue
        own = frame.sample_rate, frame.format.name, frame.layout.name
        frame.pts = None
        astray = astray + 1 if abs(at_s - due_s) > _SLACK_S else 0
        if own != form or astray > _PATIENCE or abs(at_s - due_s) > _JUMP_S:
            yield from _rest(fifo)
            fifo, form, due_s, astray = av.AudioFifo(), own, at_s, 0
            fifo.write(frame)
            yield at_s, fifo.read()
        else:
            fifo.write(frame)
            if fifo.samples >= _PIECE:
                yield None, fifo.read()
        due_s += frame.samples / own[0]
    yield from _rest(fifo)


def _rest(fifo: "AudioFifo") -> Iterator[tuple[None, "AudioFrame | None"]]:
    if fifo.samples:
        yield None, fifo.read()
    if fifo.samples_written:
        yield None, None


def _frames(movie: Movie) -> Iterator[tuple[float | None, "AudioFrame"]]:
    """With their times from the first picture. The decoder drops the encoder's delay, where the file states it."""
    import av

    # An iPhone adds a spatial track that FFmpeg cannot decode.
    track = next((stream for stream in movie.container.streams.audio if stream.codec_context), None)
    if track is None:
        return
    zero_s = float((movie.stream.start_time or 0) * (movie.stream.time_base or 0))
    for stream in movie.container.streams:
        if stream is not track:
            stream.discard = av.stream.Discard.all  # the pictures, nearly all of the file, are then not even read
    for packet in movie.container.demux(track):
        try:
            frames = packet.decode()
        except av.FFmpegError:  # it leaves a gap
            continue
        for frame in frames:
            yield None if (at_s := frame.time) is None else at_s - zero_s, frame
        if not packet.size and packet.dts is None:  # the end. Past it, PyAV trips over tracks that appeared on the way
            return
