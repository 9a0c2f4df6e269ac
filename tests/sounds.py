"""Made-up sound, and videos that hold it."""

from fractions import Fraction

import av
import numpy as np
from scipy import signal

RATE_HZ = 8000


def chatter(seed, length_s):
    """Short gliding syllables at random moments."""
    rng, sound = np.random.default_rng(seed), np.zeros(int(length_s * RATE_HZ))
    for start in rng.integers(0, len(sound) - 2000, int(length_s * 5)):
        size = rng.integers(500, 1600)
        phase = np.cumsum(np.linspace(*rng.uniform(100, 260, 2), size)) * 2 * np.pi / RATE_HZ
        voice = rng.random(14) ** 3 @ np.sin(np.arange(1, 15)[:, None] * phase)
        sound[start : start + size] += voice * np.linspace(1, 0, size)
    return sound / sound.std()


def tune(seed, length_s):
    """Plucked notes that ring on, two to the second."""
    rng, size = np.random.default_rng(seed), int(length_s * RATE_HZ)
    sound, time_s = np.zeros(size + RATE_HZ), np.arange(RATE_HZ) / RATE_HZ
    for start in range(0, size, RATE_HZ // 2):
        for hertz in 200 * 2 ** (rng.integers(0, 30, 2) / 12):
            note = sum(np.sin(2 * np.pi * hertz * k * time_s) / k for k in (1, 2, 3))
            sound[start : start + RATE_HZ] += note * np.exp(-3 * time_s)
    return sound[:size] / sound.std()


def drums(seed, length_s):
    """Noises on a steady beat, no two alike."""
    rng, sound = np.random.default_rng(seed), np.zeros(int(length_s * RATE_HZ))
    for start in range(0, len(sound) - 1500, 2400):
        hit = np.convolve(rng.normal(size=1500), rng.normal(size=60), "same") * np.exp(-np.arange(1500) / 300)
        sound[start : start + 1500] += hit * rng.uniform(0, 1) ** 2
    return sound / sound.std()


def heard(sound, seed, start_s=0, stop_s=None):
    """By one camera, with its own echo and noise."""
    rng, part = np.random.default_rng(seed), sound[round(start_s * RATE_HZ) : stop_s and round(stop_s * RATE_HZ)]
    room = rng.normal(size=3000) * np.exp(-np.arange(3000) / 500) * 0.06
    room[0] = 1
    return (0.05 * (signal.oaconvolve(part, room)[: len(part)] + rng.normal(0, 0.4, len(part)))).astype(np.float32)


def film(path, runs, codec="aac", rate_hz=16000, picture_start_s=0):
    """`runs` holds samples by the second at which they start."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as container:
        video = container.add_stream("mpeg4", rate=5, width=64, height=48)
        audio = container.add_stream(codec, rate=rate_hz, layout="mono") if runs else None
        for number in range(10):
            pixels = np.random.default_rng(list(path.name.encode())).integers(0, 255, (48, 64, 3), np.uint8)
            picture = av.VideoFrame.from_ndarray(pixels)
            picture.pts = round(picture_start_s * 5) + number
            container.mux(video.encode(picture))
        container.mux(video.encode(None))
        for start_s, samples in runs.items():
            frame = av.AudioFrame.from_ndarray(signal.resample_poly(samples, rate_hz, RATE_HZ)[None], "flt", "mono")
            frame.sample_rate, frame.pts, frame.time_base = rate_hz, round(start_s * rate_hz), Fraction(1, rate_hz)
            container.mux(audio.encode(frame))
        if audio:
            container.mux(audio.encode(None))
    return path
