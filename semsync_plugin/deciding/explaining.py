"""What the pictures say about one gallery's offset, from stored looks and matches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import median

import numpy as np
import torch
from sqlite_utils import Database

from ..catalog import clocks, features, files, likeness, placements
from ..catalog.events import Event
from ..catalog.files import Entry
from ..catalog.placements import Placed
from ..choices import Explanation, Pair
from ..clocks.affinities import Affinities
from ..clocks.density import Density
from ..clocks.likelihood import Likelihood, Side
from ..clocks.status import ClockStatus
from ..clocks.weights import Weights
from ..matching import looks
from ..matching.shortlist import MIN_COSINE
from ..pipeline import threads
from ..records import GalleryClock, PlacedBy
from ..shots import CHANCE_CELLS, Floats, Matches, Shots
from ..times import MINUTE
from . import standing
from .anchors import Present

_PARTNERS, _MAX_OWN, _MAX_OTHERS = 6, 600, 1200  # galleries, and pictures on each side
_PAIRS, _CANDIDATES = 6, 5
_TOGETHER_S, _RIVAL_S = 5 * MINUTE, 10 * MINUTE
_STEPS = 240  # over the whole range
_AROUND_S = 2.0 ** np.arange(1, 12)
_VIDEO_START_S = 30.0  # "same moment" goes by a video's start


@dataclass(frozen=True)
class _Picture:
    entry: Entry
    time_s: float  # the gallery's own before its offset, the others' corrected
    side: int  # 0 for the gallery's own, else a number for each other gallery

    @property
    def at_s(self) -> float:
        return self.time_s + (self.entry.at_s or 0)


@torch.no_grad()
def explain(db: Database, event: Event, gallery: int, extractor: str) -> Explanation:
    present, placed = Present(files.entries(db, event)), placements.load(db, event)
    every = {clock.id: clock for clock in clocks.clocks(db, event)}
    clock, rejected = every[gallery], standing.said(standing.rows(db, event, present), present, {}).rejected
    pictures = _pictures(db, present, placed, clock, _partners(db, present, every, clock))
    stored = features.load(db, extractor, {picture.entry.picture_id for picture in pictures})
    pictures = sorted((p for p in pictures if p.entry.picture_id in stored), key=lambda p: (p.side, p.at_s))
    sides = np.unique([picture.side for picture in pictures], return_inverse=True)[1]
    if not pictures or pictures[0].side or not sides.any():
        return Explanation([], [], [])
    shots, matches = _shots(pictures, sides, stored, rejected), _matches(db, pictures)
    with threads.one_torch_thread():
        others, own = Side.of(shots, dict.fromkeys(range(1, sides.max() + 1), 0.0)), Side.of(shots, {0: 0.0})
        likelihood = Likelihood(Affinities(shots, matches, Weights.load().calibrated()), others, own)
        applied_s = clock.guess_s if clock.clock_status is ClockStatus.UNSYNCED else clock.offset_s
        curve = _curve(likelihood, applied_s)
    finder = _Finder(pictures, shots, matches, likelihood)
    settled = np.array([placed[pictures[index].entry.id].settled for index in others.photos])
    return Explanation(
        list(zip(curve.nodes_s.tolist(), curve.log_height.round(2).tolist(), strict=True)),
        [] if applied_s is None else finder.behind(applied_s, clock.uncertainty_s or 0.0),
        finder.candidates(curve, settled),
    )


def _partners(db: Database, present: Present, every: Mapping[int, GalleryClock], clock: GalleryClock) -> list[int]:
    """The best-connected of the settled galleries or, if there are none, of the likely ones."""
    magnitudes = likeness.magnitudes(db, clock.id)

    def body(number: int) -> object:
        said = present.galleries[number][0].metadata
        return (said.make, said.model, said.serial) if said.serial else number

    others = [c for c in every.values() if body(c.id) != body(clock.id) and c.clock_status is not ClockStatus.UNSYNCED]
    others = [other for other in others if other.clock_status is not ClockStatus.LIKELY] or others
    return [other.id for other in sorted(others, key=lambda c: (-magnitudes.get(c.id, 0), -c.files))[:_PARTNERS]]


def _pictures(
    db: Database, present: Present, placed: Mapping[int, Placed], clock: GalleryClock, partners: Sequence[int]
) -> list[_Picture]:
    def timed(gallery: int, unsynced: bool) -> list[Entry]:
        own = [e for e in present.galleries[gallery] if e.id in placed and placed[e.id].by is PlacedBy.CLOCK]
        own = [e for e in own if (placed[e.id].status is ClockStatus.UNSYNCED) == unsynced]
        return sorted(files.moments(db, own), key=lambda entry: placed[entry.id].order_s)

    def thinned(entries: list[Entry], most: int) -> list[Entry]:
        return [entries[index * len(entries) // most] for index in range(most)] if len(entries) > most else entries

    unsynced = clock.clock_status is ClockStatus.UNSYNCED
    own, back_s = timed(clock.id, unsynced), clock.offset_s
    if unsynced and own:  # its zone tags have moved it, which an offset must do too
        back_s = median(placed[entry.id].order_s - (entry.metadata.recorded_s or 0) for entry in own)
    side_of = {gallery: side for side, gallery in enumerate(partners, start=1)}
    theirs = thinned([entry for gallery in partners for entry in timed(gallery, False)], _MAX_OTHERS)
    found = [_Picture(entry, placed[entry.id].order_s - back_s, 0) for entry in thinned(own, _MAX_OWN)]
    return found + [_Picture(entry, placed[entry.id].order_s, side_of[entry.gallery_id]) for entry in theirs]


def _shots(
    pictures: Sequence[_Picture], sides: np.ndarray, stored: Mapping[int, bytes], rejected: Sequence[tuple[int, int]]
) -> Shots:
    ids = np.array([picture.entry.id for picture in pictures])
    shots = Shots.of_photos(
        sides,
        np.array([picture.at_s for picture in pictures]),
        looks.centred([stored[picture.entry.picture_id] for picture in pictures]),
        np.array([picture.entry.metadata.light_ev for picture in pictures], float),
    )
    pairs = [pair for a, b in rejected for pair in product(np.flatnonzero(ids == a), np.flatnonzero(ids == b))]
    return replace(shots, rejected=np.array(pairs, np.int64).reshape(-1, 2))


def _matches(db: Database, pictures: Sequence[_Picture]) -> Matches:
    """Those that any method has verified."""
    index_of = {picture.entry.picture_id: index for index, picture in enumerate(pictures)}
    rows = likeness.verified(db, index_of, CHANCE_CELLS)
    found = [(index_of[a], index_of[b], cells) for a, b, cells in rows if b in index_of]
    return Matches(*np.array(found, np.int64).reshape(-1, 3).T)


def _curve(likelihood: Likelihood, applied_s: float | None) -> Density:
    low_s, high_s = likelihood.meeting_s
    peaks_s = np.append(likelihood.seeds_s(), [] if applied_s is None else applied_s)
    around_s = np.concatenate([-_AROUND_S, _AROUND_S]) + (peaks_s[-1] if applied_s is None else applied_s)
    seeds_s = np.concatenate([np.linspace(low_s, high_s, _STEPS), peaks_s, around_s.clip(low_s, high_s)])
    return Density.explore(lambda shifts_s: likelihood(shifts_s).numpy().astype(float), seeds_s)


class _Finder:
    """Pairs, as cells of a matrix with a row for each of the others' pictures and a column for each own one."""

    def __init__(self, pictures: Sequence[_Picture], shots: Shots, matches: Matches, likelihood: Likelihood) -> None:
        rows, columns = self._rows, self._columns = likelihood.fixed.photos, likelihood.moving.photos
        self._pictures, self._strength = pictures, likelihood.pair_strength
        self._cosine = shots.looks[rows] @ shots.looks[columns].T
        self._shift_s = likelihood.fixed.time_s[:, None] - likelihood.moving.time_s
        self._verified = set(map(frozenset, zip(matches.first.tolist(), matches.second.tolist(), strict=True)))
        self._open = shots.allowed(rows, columns) & (self._cosine >= MIN_COSINE)

    def behind(self, offset_s: float, uncertainty_s: float) -> list[Pair]:
        reach_s = min(max(_TOGETHER_S, uncertainty_s), 6 * _TOGETHER_S)
        apart = np.abs(self._shift_s - offset_s) / reach_s
        return self._best(self._strength - 2 * apart, self._open & (apart <= 1), _PAIRS, 0.0)

    def candidates(self, curve: Density, settled: np.ndarray) -> list[Pair]:
        """A pair is worth a question if it looks alike, and the other pictures agree with its offset."""
        early = np.array([(picture.entry.at_s or 0) <= _VIDEO_START_S for picture in self._pictures])
        usable = self._open & (settled & early[self._rows])[:, None] & early[self._columns]
        support = np.interp(self._shift_s, curve.nodes_s, curve.log_height)
        return self._best(self._strength + support, usable, _CANDIDATES, _RIVAL_S)

    def _best(self, worth: Floats, usable: np.ndarray, count: int, apart_s: float) -> list[Pair]:
        """No file comes twice, and the offsets lie this far apart."""
        found: list[Pair] = []
        worth, ids = np.where(usable, worth, -np.inf), np.array([picture.entry.id for picture in self._pictures])
        while len(found) < count and worth.max() > -np.inf:
            row, column = np.unravel_index(worth.argmax(), worth.shape)
            ends = int(self._columns[column]), int(self._rows[row])
            own, other = (self._pictures[end] for end in ends)
            # Where it is a question, the offset is the one that a yes would give.
            offset_s = other.time_s - own.time_s if apart_s else float(self._shift_s[row, column])
            similarity, verified = round(float(self._cosine[row, column]), 3), frozenset(ends) in self._verified
            found.append(Pair(own.entry.id, other.entry.id, similarity, verified, round(offset_s, 1)))
            worth[ids[self._rows] == other.entry.id] = worth[:, ids[self._columns] == own.entry.id] = -np.inf
            worth[np.abs(self._shift_s - self._shift_s[row, column]) < apart_s] = -np.inf
        return found
