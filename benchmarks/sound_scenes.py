"""Clips as two cameras in one room would record them, cut from real recordings. See sound.py."""

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from scipy import fft, signal

RATE_HZ = 16000
SOUND_M_S = 343
KINDS = ("speech", "music", "ambience")


@dataclass(frozen=True)
class Cut:
    recording: str
    start_s: float
    samples: np.ndarray  # of unit power


class Library:
    """A folder with the subfolders speech, music and ambience. A folder within one of them is played as one file."""

    def __init__(self, folder: Path) -> None:
        self._paths = {kind: sorted((folder / kind).iterdir()) for kind in KINDS}
        self._sounds: dict[Path, np.ndarray] = {}

    def cut(self, rng: np.random.Generator, kind: str, length_s: float, avoid: tuple[Cut, ...] = ()) -> Cut:
        """From a recording that is long enough, and is not among those to `avoid`."""
        size, taken = round(length_s * RATE_HZ), {cut.recording for cut in avoid}
        for number in rng.permutation(len(self._paths[kind])):
            path = self._paths[kind][number]
            if path not in self._sounds:
                self._sounds[path] = np.concatenate([_decode(p) for p in sorted(path.glob("*.*")) or [path]])
            if len(whole := self._sounds[path]) >= size and path.name not in taken:
                start = rng.integers(len(whole) - size + 1)
                return Cut(path.name, start / RATE_HZ, unit(whole[start : start + size]))
        raise SystemExit(f"Too few recordings of {kind} last {length_s:.0f} s.")


def _decode(path: Path) -> np.ndarray:
    resampler = av.AudioResampler("flt", "mono", RATE_HZ)
    with av.open(path) as container:
        pieces = [out.to_ndarray()[0] for frame in container.decode(audio=0) for out in resampler.resample(frame)]
    return np.concatenate([np.zeros(0, np.float32), *pieces])


def unit(samples: np.ndarray) -> np.ndarray:
    return (samples / (samples.std() + 1e-9)).astype(np.float32)


def gain(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def _room(rng: np.random.Generator, decay_s: float) -> np.ndarray:
    """From a source 1 to 5 m away: the direct sound, six reflections and a tail, together -6 to +6 dB beside it."""
    time_s = np.arange(round(decay_s * RATE_HZ)) / RATE_HZ
    tail = rng.normal(size=len(time_s)) * 10 ** (-3 * time_s / decay_s) * (time_s > 0.005)
    early = np.zeros_like(tail)
    early[rng.integers(0.004 * RATE_HZ, 0.12 * RATE_HZ, 6)] = rng.normal(size=6)
    response = (0.8 * tail / np.linalg.norm(tail) + 0.6 * early / np.linalg.norm(early)) * gain(rng.uniform(-6, 6))
    response[0] = 1
    return np.pad(response, (round(rng.uniform(1, 5) / SOUND_M_S * RATE_HZ), 0)).astype(np.float32)


def record(
    rng: np.random.Generator, sources: list[np.ndarray], start_s: float, length_s: float, decay_s: float
) -> np.ndarray:
    """What one camera hears: each source by its own path, noise 5 to 20 dB down, and its own microphone and clock."""
    start, size = round(start_s * RATE_HZ), round(length_s * RATE_HZ)
    before = min(start, RATE_HZ)  # what still rings when the clip starts
    heard = np.zeros(size, np.float32)
    for source in sources:
        room = _room(rng, decay_s)
        heard += signal.oaconvolve(source[start - before : start + size], room / np.linalg.norm(room))[before:][:size]
    padded = fft.next_fast_len(size, real=True)
    hertz = fft.rfftfreq(padded, 1 / RATE_HZ) + 1
    pink = unit(fft.irfft(fft.rfft(rng.normal(size=padded)) / np.sqrt(np.maximum(hertz, 50)), padded)[:size])
    heard = unit(heard) + pink * gain(-rng.uniform(5, 20))
    colour = 10 ** (np.interp(np.log(hertz), np.linspace(4, 9, 8), rng.uniform(-8, 8, 8)) / 20)
    heard = unit(fft.irfft(fft.rfft(heard, padded) * colour / np.hypot(1, (rng.uniform(60, 300) / hertz) ** 2))[:size])
    at = np.arange(size)
    sway = 0.3 / SOUND_M_S * RATE_HZ * np.sin(at / RATE_HZ * rng.uniform(0.2, 1))  # a hand that moves by 30 cm
    heard = np.interp(at * (1 + rng.uniform(-50e-6, 50e-6)) + sway, at, heard)
    return (np.tanh(heard * rng.uniform(0.1, 0.5)) * rng.uniform(0.1, 0.8)).astype(np.float32)  # a limiter


def write(path: Path, samples: np.ndarray, rate_hz: int, bit_rate: int) -> Path:
    """An MP4 with stereo AAC and a blank picture each second."""
    with av.open(path, "w") as container:
        video = container.add_stream("mpeg4", rate=1, width=64, height=48)
        audio = container.add_stream("aac", rate=rate_hz, bit_rate=bit_rate, options={"aac_coder": "fast"})
        for second in range(int(len(samples) / RATE_HZ) + 1):
            picture = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))
            picture.pts = second
            container.mux(video.encode(picture))
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate, frame.pts, frame.time_base = RATE_HZ, 0, Fraction(1, RATE_HZ)
        container.mux([*audio.encode(frame), *audio.encode(None), *video.encode(None)])
    return path
