"""Whether two aligned clips share something other than music, which might have been played twice.

Music holds its notes or keeps a beat: a moment in one clip then also resembles the moments around it in the other.
Talk, applause and the noise of a place resemble only themselves. Since the clips are compared with each other, what
only one of them holds counts for nothing.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft  # type: ignore[import-untyped]
from scipy.ndimage import uniform_filter1d  # type: ignore[import-untyped]

from .sound_prints import STEP_S, STEPS_A_TONE, Print

_WINDOW, _STRIDE, _SHORTEST = 512, 128, 320  # steps: 8, 2 and 5 s
_HELD = (3, 4)  # rows of tones: a note lasts 0.4 s, where a syllable has moved on
_REPEATS = np.arange(10, 190)  # steps: from a quick beat to a slow bar
_ENOUGH_S = 20  # where music plays for most of the overlap: longer than a song's breaks
# Set with benchmarks/sound.py. The last two are shares of a window's likeness.
_ALIKE, _MOST_HELD, _MOST_REPEATED = 0.08, 0.08, 0.2
_MOST_PULSE = 0.27  # the same for bass, middle and treble as wholes, where drums show whatever their pattern
_CHANCE_PULSE = 0.1  # what so few bands show with no beat at all
_HUM = 0.6  # a tone that is there for more of the time than this is a machine's


def is_live(first: Print, second: Print, starts: NDArray[np.intp], lags: NDArray[np.intp]) -> bool:
    """From each of `starts` in the first clip, the second lies that many steps of `lags` behind."""
    stop = min(len(first.onsets), int(lags[-1]) + len(second.onsets))
    notes = np.minimum(_presence(first), _presence(second)) < _HUM
    free = music = run = 0
    for start in range(starts[0], stop - _SHORTEST + 1, _STRIDE):
        at = max(start - int(lags[np.searchsorted(starts, start, "right") - 1]), 0)
        steps = min(_WINDOW, stop - start, len(second.onsets) - at)
        a, b = first.onsets[start : start + steps], second.onsets[at : at + steps]
        likeness, repeated = _rhythm(a, b)
        broad, pulse = _rhythm(*(own.reshape(steps, 3, -1).sum(axis=2) for own in (a, b)))
        held = _held(_tones(first, start, steps)[:, notes], _tones(second, at, steps)[:, notes])
        beat = repeated > _MOST_REPEATED * likeness or pulse > max(_MOST_PULSE * broad, _CHANCE_PULSE)
        if likeness > _ALIKE and held < _MOST_HELD * likeness and not beat:
            free, run = free + 1, run + 1
        elif likeness > _ALIKE or held > _ALIKE:
            music, run = music + 1, max(run - 2, 0)  # so that the breaks of many songs do not add up
        if run * _STRIDE * STEP_S >= _ENOUGH_S:
            return True
    return free > music


def _presence(sound: Print) -> NDArray[np.float64]:
    return np.unpackbits(sound.tones, axis=1).mean(axis=0)


def _tones(sound: Print, start: int, steps: int) -> NDArray[np.float32]:
    bits = np.unpackbits(sound.tones[start // STEPS_A_TONE :][: steps // STEPS_A_TONE], axis=1).astype(np.float32)
    return bits - uniform_filter1d(bits, 25, axis=1)


def _held(a: NDArray[np.float32], b: NDArray[np.float32]) -> float:
    """The correlation of either's tones with the other's a little later."""
    products = sum(np.vdot(a[rows:], b[:-rows]) + np.vdot(b[rows:], a[:-rows]) for rows in _HELD)
    return float(products / (2 * len(_HELD) * np.linalg.norm(a) * np.linalg.norm(b) + 1e-9))


def _rhythm(a: NDArray[np.integer], b: NDArray[np.integer]) -> tuple[float, float]:
    """The correlation of the onsets as they lie, and the highest that shifting either by one interval gives."""
    x, y = a.astype(np.float32), b.astype(np.float32)
    by_lag = fft.irfft((fft.rfft(x, 2 * _WINDOW, axis=0) * fft.rfft(y, 2 * _WINDOW, axis=0).conj()).sum(axis=1))
    by_lag /= np.linalg.norm(x) * np.linalg.norm(y) + 1e-9
    shifted = (by_lag[_REPEATS] + by_lag[-_REPEATS]) / 2 / np.sqrt(1 - _REPEATS / len(x))
    return float(by_lag[0]), float(shifted.max())
