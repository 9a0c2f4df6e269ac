"""What is kept of a clip's sound: when it swells at each pitch, and which tones stand out. It cannot be played."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft, signal  # type: ignore[import-untyped]
from scipy.ndimage import uniform_filter1d  # type: ignore[import-untyped]

EXTRACTOR = "onsets-1"
RATE_HZ = 8000
_HOP = 128
STEP_S = _HOP / RATE_HZ
STEPS_A_TONE = 8
LEVELS = 1.5  # stored units to a standard deviation of the onsets

_WINDOW = np.hanning(512).astype(np.float32)
_EDGES = np.round((np.geomspace(820, 4400, 97) - 700) * len(_WINDOW) / RATE_HZ).astype(int)  # mel, 120 to 3,700 Hz
BANDS = len(_EDGES) - 1
_TONE_WINDOW = np.hanning(2048).astype(np.float32)
_TONE_BINS = slice(24, 536)  # 94 to 2,090 Hz
_TONE_BYTES = (_TONE_BINS.stop - _TONE_BINS.start) // 8
_FADING = np.array([[0, 0.07], [1, -0.93]], np.float32)  # a mean over the last quarter of a second or so
_SILENCE = 1e-7  # in a band: about the rounding noise of 16 bits
_BLOCK, _MARGIN = 2048, 96  # steps computed at once, and those that the filters need on either side
_ENDS = 24  # steps dropped at both ends, where all cameras of a kind click and fade in alike


@dataclass(frozen=True)
class Print:
    onsets: NDArray[np.int8]  # (steps, BANDS)
    tones: NDArray[np.uint8]  # a row for every STEPS_A_TONE steps, a bit for each frequency

    def to_bytes(self) -> bytes:
        packer = zlib.compressobj(1, strategy=zlib.Z_HUFFMAN_ONLY)
        parts = packer.compress(self.onsets.data), packer.compress(self.tones.data), packer.flush()
        return b"".join([struct.pack("<I", len(self.onsets)), *parts])

    @classmethod
    def from_bytes(cls, data: bytes) -> "Print":
        size, plain = struct.unpack_from("<I", data)[0] * BANDS, zlib.decompress(data[4:])
        tones = np.frombuffer(plain, np.uint8, offset=size).reshape(-1, _TONE_BYTES)
        return cls(np.frombuffer(plain, np.int8, size).reshape(-1, BANDS), tones)


def extract(pieces: Iterable[NDArray[np.float32]]) -> Print | None:
    """From mono samples at RATE_HZ, in pieces of any size. None if there is nothing to hear."""
    rises, peaks = bytearray(), bytearray()  # these grow in place, where joining arrays would hold everything twice
    for block in _blocks(pieces):
        rises += _onsets(block).tobytes()
        peaks += _tones(block).tobytes()
    onsets = np.frombuffer(rises, np.int8).reshape(-1, BANDS)
    onsets[:_ENDS] = onsets[-_ENDS:] = 0
    return Print(onsets, np.frombuffer(peaks, np.uint8).reshape(-1, _TONE_BYTES)) if onsets.any() else None


def _blocks(pieces: Iterable[NDArray[np.float32]]) -> Iterator[NDArray[np.float32]]:
    """Whole steps, with a margin on either side."""
    margin = np.zeros(_MARGIN * _HOP, np.float32)
    held, size = margin, (_BLOCK + 2 * _MARGIN) * _HOP
    for piece in pieces:
        held = np.concatenate([held, piece])
        while len(held) >= size:
            yield held[:size]
            held = held[_BLOCK * _HOP :]
    if (whole := len(held) // _HOP * _HOP) > len(margin):
        yield np.concatenate([held[:whole], margin])


def _power(samples: NDArray[np.float32], window: NDArray[np.float32], hop: int) -> NDArray[np.float32]:
    spectra = fft.rfft(sliding_window_view(samples, len(window))[::hop] * window)
    return spectra.real**2 + spectra.imag**2


def _onsets(block: NDArray[np.float32]) -> NDArray[np.int8]:
    """Each band against its own recent past. That cancels the microphone, and favours direct sound over its echo."""
    power = _power(block, _WINDOW, _HOP)[:, : _EDGES[-1]]
    energy = np.add.reduceat(power, _EDGES[:-1], axis=1) + np.float32(_SILENCE)
    past = signal.lfilter(*_FADING, energy, axis=0) + np.float32(_SILENCE)
    rise = np.log(np.minimum(energy / past, 1000) + 10)
    rise -= uniform_filter1d(rise, 17, axis=0)
    rise -= 0.6 * uniform_filter1d(rise, 32, axis=1)  # any two bangs are alike: it is their colour that tells
    rise /= np.sqrt(uniform_filter1d((rise**2).mean(axis=1), 63) + 1e-4)[:, None]
    first = _MARGIN - len(_WINDOW) // 2 // _HOP  # the window that is centred on the block's first step
    own = rise[first : first + len(block) // _HOP - 2 * _MARGIN]
    return np.rint(own * LEVELS).clip(-15, 15).astype(np.int8)


def _tones(block: NDArray[np.float32]) -> NDArray[np.uint8]:
    margin, half = _MARGIN * _HOP, len(_TONE_WINDOW) // 2
    power = _power(block[margin - half : half - margin - 1], _TONE_WINDOW, STEPS_A_TONE * _HOP)[:, _TONE_BINS]
    level = np.log(power + np.float32(_SILENCE))
    return np.packbits(level - uniform_filter1d(level, 25, axis=1) > 1.5, axis=1)
