"""An event's dated photos as arrays: what matching and the clock estimator work on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Floats = NDArray[np.float64]

_BURST_S = 60.0
CHANCE_CELLS = 5  # unrelated pictures agree on a homography in up to this many cells
RECURS_AFTER_S = 1800.0  # a look-alike this much later in the same gallery is a place or a banner, not a moment


@dataclass(frozen=True)
class Shots:
    """One entry a photo, sorted by clock and then by time."""

    clock: Indices  # galleries that share a clock share its number; numbers run from 0
    time_s: Floats  # on that clock
    looks: NDArray[np.float32]  # unit rows
    light_ev: Floats  # NaN where unknown

    @cached_property
    def members(self) -> list[Indices]:
        """The photos of each clock."""
        return np.split(np.arange(len(self.clock)), np.flatnonzero(np.diff(self.clock)) + 1) if len(self.clock) else []

    @cached_property
    def votes(self) -> Floats:
        """Photos in a burst share one vote."""
        return np.concatenate([shared_votes(self.time_s[own], _BURST_S) for own in self.members])


@dataclass(frozen=True)
class Matches:
    """Pairs of photos, as indices into Shots, with what SIFT made of them."""

    first: Indices
    second: Indices
    cells: Indices  # grid cells that the verified keypoints cover; 0 where SIFT found nothing or was not asked

    def cosines(self, shots: Shots) -> Floats:
        return np.array([shots.looks[i] @ shots.looks[j] for i, j in zip(self.first, self.second, strict=True)], float)


def shared_votes(sorted_s: Floats, reach_s: float) -> Floats:
    """1 / Σ exp(−|Δt| / reach) for each time, in linear time."""
    scaled = (sorted_s - sorted_s[0]) / reach_s
    before = np.exp(np.logaddexp.accumulate(scaled) - scaled)
    after = np.exp(np.logaddexp.accumulate(-scaled[::-1])[::-1] + scaled)
    return 1 / (before + after - 1)
