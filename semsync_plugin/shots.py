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
    counter: Floats  # the number in the file's name, NaN where it has none
    video: NDArray[np.bool_]  # a key frame
    rejected: Indices  # (pairs, 2): a person says that they are no match

    @classmethod
    def of_photos(cls, clock: Indices, time_s: Floats, looks: NDArray[np.float32], light_ev: Floats) -> "Shots":
        none = np.zeros((0, 2), np.int64)
        return cls(clock, time_s, looks, light_ev, np.full(len(clock), np.nan), np.zeros(len(clock), bool), none)

    def on(self, clock: Indices, time_s: Floats) -> tuple["Shots", Indices]:
        """The same photos on other clocks or at other times, and the new index of each."""
        order = np.lexsort((time_s, clock))
        index = np.argsort(order)
        own = self.looks[order], self.light_ev[order], self.counter[order], self.video[order]
        return Shots(clock[order], time_s[order], *own, index[self.rejected]), index

    def allowed(self, rows: Indices, columns: Indices) -> NDArray[np.bool_]:
        """False for the pairs that a person rejected."""
        allowed = np.ones((len(rows), len(columns)), bool)
        for a, b in (*self.rejected, *self.rejected[:, ::-1]):
            allowed[np.ix_(rows == a, columns == b)] = False
        return allowed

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
        blocks = np.array_split(np.stack([self.first, self.second]), 1 + len(self.first) // 256, axis=1)
        return np.concatenate([np.einsum("ij,ij->i", *shots.looks[ends]) for ends in blocks], dtype=float)


@dataclass(frozen=True)
class Tie:
    """Two shots whose videos sound alike."""

    first: int
    second: int
    lag_s: float  # the second came this long after the first
    live: bool  # they share more than music, which may have been played twice


def nearest(sorted_s: Floats, at_s: Floats) -> Indices:
    """For each time, the index of the closest in `sorted_s`."""
    return np.searchsorted((sorted_s[1:] + sorted_s[:-1]) / 2, at_s)


def shared_votes(sorted_s: Floats, reach_s: float) -> Floats:
    """1 / Σ exp(−|Δt| / reach) for each time, in linear time."""
    scaled = (sorted_s - sorted_s[0]) / reach_s
    before = np.exp(np.logaddexp.accumulate(scaled) - scaled)
    after = np.exp(np.logaddexp.accumulate(-scaled[::-1])[::-1] + scaled)
    return 1 / (before + after - 1)
