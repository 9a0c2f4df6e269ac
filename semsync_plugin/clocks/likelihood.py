"""How much better the pictures are explained if two groups of photos lie a given time apart.

Written in torch so that one formula both estimates and is fitted.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..shots import CHANCE_CELLS, RECURS_AFTER_S, Floats, Indices, Matches, Shots, shared_votes
from ..times import HOUR
from .weights import Weights

_ROWS_AT_ONCE = 256
_MAX_LIGHT_STOPS, _UNKNOWN_LIGHT_STOPS = 4.0, 1.5
_VOTE_S = 60.0
_SEEDS = 100


@dataclass(frozen=True)
class Side:
    """Photos whose times are on one clock."""

    photos: Indices
    time_s: Floats  # ascending

    @classmethod
    def of(cls, shots: Shots, offsets_s: dict[int, float]) -> "Side":
        """The photos of some clocks, each moved by its offset."""
        photos = np.concatenate([shots.members[clock] for clock in offsets_s])
        time_s = np.concatenate([shots.time_s[shots.members[clock]] + by for clock, by in offsets_s.items()])
        order = np.argsort(time_s, kind="stable")
        return cls(photos[order], time_s[order])

    @property
    def active_s(self) -> float:
        """How long somebody was taking photos."""
        return float(np.minimum(np.diff(self.time_s), HOUR).sum()) + HOUR / 4


class Affinities:
    """How alike any two of an event's photos are, and how common each photo's look is."""

    def __init__(self, shots: Shots, matches: Matches, weights: Weights) -> None:
        self.shots, self.weights = shots, weights
        verified = matches.cells > CHANCE_CELLS
        ends = matches.first[verified], matches.second[verified]
        self._verified = np.concatenate(ends), np.concatenate(ends[::-1])
        self._coverage = np.tile(np.log(matches.cells[verified] / CHANCE_CELLS), 2)
        everything = np.arange(len(shots.clock))
        blocks = np.array_split(everything, 1 + len(everything) // _ROWS_AT_ONCE)
        self.log_commonness = torch.cat([self._log_commonness(rows, everything) for rows in blocks], dim=1)

    def between(self, rows: Indices, columns: Indices) -> Tensor:
        """Log affinities, (time scales, rows, columns)."""
        shots, weights = self.shots, self.weights
        cosine = torch.from_numpy(shots.looks[rows]) @ torch.from_numpy(shots.looks[columns]).T
        if len(shots.rejected):
            cosine *= torch.from_numpy(shots.allowed(rows, columns))
        stops = np.minimum(np.abs(shots.light_ev[rows, None] - shots.light_ev[columns]), _MAX_LIGHT_STOPS)
        stops = np.nan_to_num(stops, nan=_UNKNOWN_LIGHT_STOPS)
        place = np.full((2, len(shots.clock)), -1)
        place[0, rows], place[1, columns] = np.arange(len(rows)), np.arange(len(columns))
        row, column = place[0, self._verified[0]], place[1, self._verified[1]]
        inside = (row >= 0) & (column >= 0)
        coverage = np.zeros(cosine.shape)
        coverage[row[inside], column[inside]] = self._coverage[inside]
        cues = torch.stack([cosine, torch.from_numpy(coverage).float(), torch.from_numpy(stops).float()])
        slopes = torch.stack([weights.cosine, weights.coverage, -weights.light], dim=1)
        return torch.tensordot(slopes, cues, 1)

    def _log_commonness(self, rows: Indices, everything: Indices) -> Tensor:
        """A photo's mean affinity to the event. Look-alikes much later in its own gallery count extra: their time
        difference is known, so they show that this look is a banner or a hall, and not a moment."""
        shots, weights = self.shots, self.weights
        own = shots.clock[rows, None] == shots.clock
        recurring = own & (np.abs(shots.time_s[rows, None] - shots.time_s) > RECURS_AFTER_S)
        share = torch.from_numpy(~own) + torch.from_numpy(recurring) * weights.recurring.exp()
        share = share * torch.from_numpy(shots.votes / shots.votes.sum()).float()
        return ((self.between(rows, everything).exp() * share).sum(dim=2) + weights.floor.exp()[:, None]).log()


class Likelihood:
    """The log-likelihood ratio of each shift of `moving` against the two sides having nothing to do with each other.

    Each photo may have a partner on the other side, near in time at one of several scales. A photo scores for a shift
    by the look-alikes that it meets there, and against it by meeting photos at all: so a shift at which simultaneous
    photos look nothing alike is worse than one at which the sides do not meet.
    """

    def __init__(self, affinities: Affinities, fixed: Side, moving: Side) -> None:
        self.fixed, self.moving, self._weights = fixed, moving, affinities.weights
        rarity = -self._weights.rarity[:, None] * affinities.log_commonness
        log_match = affinities.between(fixed.photos, moving.photos)
        log_match = log_match + rarity[:, fixed.photos, None] + rarity[:, None, moving.photos]
        self.pair_strength = log_match[1].detach().numpy()  # (fixed photos, moving photos)
        log_hours = np.log(max(fixed.active_s, moving.active_s) / HOUR)
        self._directions = (
            _Direction(fixed, moving, log_match, self._weights, log_hours),
            _Direction(moving, fixed, log_match.transpose(1, 2), self._weights, log_hours),
        )

    def __call__(self, shifts_s: Floats) -> Tensor:
        total = self._directions[0](-shifts_s).sum(dim=0) + self._directions[1](shifts_s).sum(dim=0)
        # Photos are far from independent, so evidence grows more slowly than their sum.
        knee = self._weights.knee.exp()
        meeting = (
            knee * torch.asinh(total / knee) + self._weights.overlap * self._overlap(shifts_s) + self._weights.level
        )
        low_s, high_s = self.meeting_s
        return meeting * torch.from_numpy((shifts_s >= low_s) & (shifts_s <= high_s))

    def by_photo(self, shifts_s: Floats) -> Floats:
        """What each moving photo makes of each shift: about half of the whole, before that is damped."""
        return self._directions[1](shifts_s).detach().numpy()

    @property
    def meeting_s(self) -> tuple[float, float]:
        """The shifts between which the sides' spans overlap, or nearly. Beyond them the ratio is 1."""
        low_s, high_s = self.fixed.time_s[0] - self.moving.time_s[-1], self.fixed.time_s[-1] - self.moving.time_s[0]
        margin_s = HOUR / 4 + min(high_s - low_s, 10 * HOUR) / 20
        return low_s - margin_s, high_s + margin_s

    def seeds_s(self) -> Floats:
        """The shifts that the strongest pairs suggest: sharp peaks can only be there."""
        strength = self.pair_strength
        best = np.argpartition(-strength.ravel(), min(_SEEDS, strength.size) - 1)[:_SEEDS]
        rows, columns = np.unravel_index(best, strength.shape)
        return self.fixed.time_s[rows] - self.moving.time_s[columns]

    def _overlap(self, shifts_s: Floats) -> Tensor:
        """The share of one side's photos within the other's span, for the side where it is larger."""
        shares = []
        for own, other, by in ((self.fixed, self.moving, shifts_s), (self.moving, self.fixed, -shifts_s)):
            rank = np.linspace(0, 1, len(own.time_s))
            start, end = (np.interp(edge + by, own.time_s, rank) for edge in other.time_s[[0, -1]])
            shares.append(end - start)
        return torch.from_numpy(np.maximum(*shares)).float()


class _Direction:
    """One side's photos looking for partners on the other.

    The kernels are Laplace, so a sum over all partners is two running sums, read at the nearest partner on either hand.
    """

    def __init__(self, own: Side, other: Side, log_match: Tensor, weights: Weights, log_hours: float) -> None:
        self._own_s, self._other_s, self._weights = own.time_s, other.time_s, weights
        self._votes = torch.from_numpy(shared_votes(own.time_s, _VOTE_S)).float() ** weights.vote
        partners = torch.from_numpy(shared_votes(other.time_s, _VOTE_S)).float()
        self._votes = self._votes * self._votes.sum() ** -weights.crowd
        self._scale_s = (weights.log_scale_s + weights.pace * log_hours).exp()
        level = weights.duration * log_hours - weights.density * partners.sum().log()
        log_partner = weights.partner[:, None] * partners.log() + level[:, None]
        alike = log_match + (log_partner + weights.alike[:, None])[:, None]
        present = (log_partner + weights.present[:, None])[:, None]
        self._alike, self._present = self._running_sums(alike), self._running_sums(present)

    def _running_sums(self, log_terms: Tensor) -> tuple[Tensor, Tensor]:
        scaled = (torch.from_numpy(self._other_s - self._other_s[0]) / self._scale_s[:, None].double())[:, None]
        before = (log_terms + scaled).logcumsumexp(dim=2) - scaled
        after = (log_terms - scaled).flip(2).logcumsumexp(dim=2).flip(2) + scaled
        pad = torch.nn.functional.pad
        return pad(before.float().exp(), (1, 0)), pad(after.float().exp(), (0, 1))

    def __call__(self, shifts_s: Floats) -> Tensor:
        at_s = self._own_s[:, None] + shifts_s
        slot = np.searchsorted(self._other_s, at_s)
        edges_s = np.concatenate([self._other_s[:1], self._other_s, self._other_s[-1:]])
        gaps_s = torch.from_numpy(np.abs([at_s - edges_s[slot], edges_s[slot + 1] - at_s])).float()
        decay = (gaps_s[:, None] * (-1 / self._scale_s)[:, None, None]).clamp(min=-40).exp()
        index = torch.from_numpy(slot).expand(len(self._scale_s), -1, -1)

        def met(sums: tuple[Tensor, Tensor]) -> Tensor:
            before, after = (each.expand(-1, len(at_s), -1).gather(2, index) for each in sums)
            return (before * decay[0] + after * decay[1]).sum(dim=0).log1p()

        return self._votes[:, None] * (self._weights.gain * met(self._alike) - self._weights.loss * met(self._present))
