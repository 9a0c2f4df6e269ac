"""Finding the one lag, if there is one, at which two clips sound alike."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray
from scipy import fft  # type: ignore[import-untyped]
from scipy.ndimage import uniform_filter1d  # type: ignore[import-untyped]

from ..shots import Floats
from . import sound_liveness
from .sound_prints import BANDS, EXTRACTOR, LEVELS, STEP_S, Print

MATCHER = f"{EXTRACTOR}/correlation-1"
_BEAT = 64  # steps judged together, about a second
_SHORTEST = round(4 / STEP_S)  # overlap
_ECHO = round(0.15 / STEP_S)  # peaks this close are one sound by two paths
_DRIFT = 1e-4  # between two cameras' sample clocks, at most
_CELLS_AT_ONCE = 1 << 21
# Set on the tuning recordings of benchmarks/sound.py. Scores are in standard deviations of what chance gives.
_CHANCE = 1.6 * LEVELS**2 * BANDS**0.5  # that deviation for one step, at least
_FOUND, _NOTICED = 7.0, 4.5
_AS_GOOD = 0.75  # a rival's share of the best lag's score, or of its likeness
_COPY = 0.63  # agreement in the fine grain, which two microphones do not reach


@dataclass(frozen=True)
class Alignment:
    lag_s: float  # the second clip starts this long after the first
    length_s: float  # how long they sound alike
    live: bool  # they share something other than music
    copy: bool  # they are one and the same recording


def align(first: Print, second: Print) -> Alignment | None:
    a, b = first.onsets, second.onsets
    if min(len(a), len(b)) <= _SHORTEST or (peak := _only_peak(a, b)) is None:
        return None
    rough, chance = peak
    reach = _reach(len(a), len(b), rough)
    start, stop = max(rough, 0), min(len(a), rough + len(b))
    starts = np.arange(start, stop, _BEAT)
    sums = np.stack([_near(a, b, at, rough, reach) for at in starts.tolist()]) / (chance * _BEAT**0.5)
    path, fraction = _straightest(sums)
    scores = sums[np.arange(len(sums)), path]
    # One sound that both hold, such as a shutter or a ringtone's first note, is not enough.
    if np.sort(scores)[:-1].sum() / len(scores) ** 0.5 < _NOTICED:
        return None
    alike = (uniform_filter1d(scores, 5) > 1) & (scores > 0)
    lags = rough + path - reach
    loudest = np.argsort(scores)[::-1][: max(3, int(alike.sum()))]
    copy = bool(np.median([_grain(a, b, starts[i], lags[i]) for i in loudest]) > _COPY)
    live = not copy and sound_liveness.is_live(first, second, starts, lags)
    return Alignment(
        float(lags[0] + fraction) * STEP_S, min(int(alike.sum()) * _BEAT, stop - start) * STEP_S, live, copy
    )


def _only_peak(a: NDArray[np.int8], b: NDArray[np.int8]) -> tuple[int, float] | None:
    """The best lag and the spread of chance, unless that lag is weak or has a rival, as in music that repeats."""
    lags = np.arange(_SHORTEST - len(b), len(a) - _SHORTEST + 1)
    heard = _correlate(*(np.c_[own.any(axis=1)] for own in (a, b)))[lags]  # steps with sound in both
    if not (enough := heard > _SHORTEST / 2).any():
        return None
    lags, root = lags[enough], np.sqrt(heard[enough])
    scores = _correlate(a, b)[lags] / root
    chance = max(1.48 * float(np.median(np.abs(scores))), _CHANCE)
    scores /= chance
    best = int(scores.argmax())
    rival = (np.abs(lags - lags[best]) > _ECHO + _reach(len(a), len(b), int(lags[best]))) & (scores > _NOTICED)
    # A longer overlap scores more without being more alike, so a rival may equal the best in either way.
    as_good = scores > _AS_GOOD * scores[best] * np.minimum(root / root[best], 1)
    return None if scores[best] < _FOUND or (rival & as_good).any() else (int(lags[best]), chance)


def _correlate(a: NDArray, b: NDArray) -> Floats:
    """Summed over the columns, by lag; negative lags count from the end."""
    size = fft.next_fast_len(len(a) + len(b), real=True)
    width, total = max(1, _CELLS_AT_ONCE // size), np.zeros(size // 2 + 1, complex)
    for left in range(0, a.shape[1], width):
        x, y = (fft.rfft(own[:, left : left + width].T.astype(np.float32, order="C"), size) for own in (a, b))
        total += (x * y.conj()).sum(axis=0)
    return fft.irfft(total, size)


def _reach(steps_a: int, steps_b: int, lag: int) -> int:
    """How far the lag may wander within the overlap, in steps."""
    return 2 + round(_DRIFT * (min(steps_a, lag + steps_b) - max(lag, 0)))


def _cut(onsets: NDArray[np.int8], start: int, steps: int) -> NDArray[np.float32]:
    """With zeros beyond the clip's ends."""
    cut, own = np.zeros((steps, BANDS), np.float32), onsets[max(start, 0) : max(start + steps, 0)]
    cut[max(-start, 0) :][: len(own)] = own
    return cut


def _near(a: NDArray[np.int8], b: NDArray[np.int8], start: int, lag: int, reach: int) -> NDArray[np.float32]:
    """One beat's sums of products, at every lag within `reach` of `lag`."""
    products = _cut(a, start, _BEAT) @ _cut(b, start - lag - reach, _BEAT + 2 * reach).T
    row, column = products.strides
    return as_strided(products, (_BEAT, 2 * reach + 1), (row + column, column)).sum(axis=0)[::-1]


def _straightest(sums: Floats) -> tuple[NDArray[np.intp], float]:
    """The best straight line through (beats, lags): its column in each row, and how far beside them it peaks."""
    beats, width = sums.shape
    padded, rows = np.pad(sums, ((0, 0), (width, width))), np.arange(beats)
    lines = []
    for rise in range(2 - width // 2, width // 2 - 1):
        slant = np.rint(rise * rows / beats).astype(int)
        totals = padded[rows[:, None], slant[:, None] + np.arange(width, 2 * width)].sum(axis=0)
        column = int(totals[1:-1].argmax()) + 1
        before, top, after = totals[column - 1 : column + 2]
        fraction = float(np.clip((after - before) / max(2 * (2 * top - before - after), 1e-9), -0.5, 0.5))
        lines.append((top * (0.97 if rise else 1), (slant + column).clip(0, width - 1), fraction))
    return max(lines, key=lambda line: line[0])[1:]


def _grain(a: NDArray[np.int8], b: NDArray[np.int8], start: int, lag: int) -> float:
    """The correlation of one beat's signs, in which a microphone's own hiss counts as much as a shout."""
    x, y = np.sign(_cut(a, start, _BEAT)), np.sign(_cut(b, start - lag, _BEAT))
    return float(np.vdot(x, y) / (np.linalg.norm(x) * np.linalg.norm(y) + 1e-9))
