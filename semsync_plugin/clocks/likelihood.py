"""How much better the pictures are explained if two groups of photos lie a given time apart.

Written in torch so that one formula both estimates and is fitted.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from ..matching.blocks import Block
from ..shots import Floats, Indices, Shots, shared_votes
from ..times import HOUR
from .affinities import Affinities
from .kernels import Kernels
from .weights import Weights

_VOTE_S = 60.0
_SEEDS = 100
_STEPS_A_WIDTH = 16  # of the narrowest kernel
_MAX_PHOTOS = 2000  # of a side, evenly spread: time and memory grow with the product of the two
_WORTH_THREADS = 400  # photos on both sides
_CELLS_AT_ONCE = 32768  # photos times shifts, to stay in the cache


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
        order = order[np.linspace(0, len(order) - 1, min(len(order), _MAX_PHOTOS)).astype(int)]
        return cls(photos[order], time_s[order])

    @cached_property
    def votes(self) -> Tensor:
        return torch.from_numpy(shared_votes(self.time_s, _VOTE_S)).float()

    @property
    def active_s(self) -> float:
        """How long somebody was taking photos."""
        return float(np.minimum(np.diff(self.time_s), HOUR).sum()) + HOUR / 4


class Likelihood:
    """The log-likelihood ratio of each shift of `moving` against the two sides having nothing to do with each other.

    Each photo may have a partner on the other side, near in time at one of several scales. A photo scores for a shift
    by the look-alikes that it meets there, and against it by meeting photos at all: so a shift at which simultaneous
    photos look nothing alike is worse than one at which the sides do not meet.
    """

    def __init__(self, affinities: Affinities, fixed: Side, moving: Side) -> None:
        self.fixed, self.moving, self._weights = fixed, moving, affinities.weights
        rarity = -self._weights.rarity[:, None] * affinities.log_commonness
        block = Block(affinities.shots, fixed.photos, moving.photos)
        self.cosines = block.cosines()
        log_match = affinities.between(block, self.cosines)
        log_match.add_(rarity[:, fixed.photos, None]).add_(rarity[:, None, moving.photos])
        self.pair_strength = log_match[1].detach().numpy().copy()  # (fixed photos, moving photos)
        log_hours = np.log(max(fixed.active_s, moving.active_s) / HOUR)
        self._width_s = (self._weights.log_scale_s + self._weights.pace * log_hours).exp()
        match = log_match.exp_()
        ways = (fixed, moving, match.transpose(1, 2)), (moving, fixed, match)
        self._spread = affinities.spread if len(fixed.photos) + len(moving.photos) >= _WORTH_THREADS else map
        self._directions = list(
            self._spread(lambda way: _Direction(*way, self._weights, self._width_s, log_hours), ways)
        )

    def __call__(self, shifts_s: Floats) -> Tensor:
        low_s, high_s = self.meeting_s
        (meeting,) = np.nonzero((shifts_s >= low_s) & (shifts_s <= high_s))
        ratios = torch.zeros(len(shifts_s))
        return (
            ratios.index_put((torch.from_numpy(meeting),), self._meeting(shifts_s[meeting])) if len(meeting) else ratios
        )

    def _meeting(self, shifts_s: Floats) -> Tensor:
        ways = zip(self._directions, (-shifts_s, shifts_s), strict=True)
        total = torch.add(*self._spread(lambda way: way[0](way[1]).sum(dim=0), ways))
        # Photos are far from independent, so evidence grows more slowly than their sum.
        knee = self._weights.knee.exp()
        return knee * torch.asinh(total / knee) + self._weights.overlap * self._overlap(shifts_s) + self._weights.level

    def curve(self) -> Callable[[Floats], Floats]:
        """The same, for many calls: it is worked out once for each step that is too short to change it much."""
        step_s, nodes_s, ratios = float(self._width_s.min()) / _STEPS_A_WIDTH, np.zeros(0), np.zeros(0)

        def at(shifts_s: Floats) -> Floats:
            nonlocal nodes_s, ratios
            if len(new_s := np.setdiff1d(np.round(shifts_s / step_s) * step_s, nodes_s)):
                places = np.searchsorted(nodes_s, new_s)
                nodes_s, ratios = np.insert(nodes_s, places, new_s), np.insert(ratios, places, self(new_s).numpy())
            return np.interp(shifts_s, nodes_s, ratios)

        return at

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
    """One side's photos looking for partners on the other."""

    def __init__(
        self, own: Side, other: Side, match: Tensor, weights: Weights, width_s: Tensor, log_hours: float
    ) -> None:
        """`match` is (time scales, other's photos, own photos)."""
        self._own_s, self._weights = own.time_s, weights
        self._votes = own.votes**weights.vote
        self._votes = self._votes * self._votes.sum() ** -weights.crowd
        self._kernels = Kernels(other.time_s, width_s)
        level = weights.duration * log_hours - weights.density * other.votes.sum().log()
        log_partner = weights.partner[:, None] * other.votes.log() + level[:, None]
        self._alike, self._present = (
            self._kernels.sums(terms, (log_partner + weight[:, None]).exp())
            for terms, weight in ((match, weights.alike), (torch.ones_like(match[..., :1]), weights.present))
        )

    def __call__(self, shifts_s: Floats) -> Tensor:
        """(own photos, shifts)"""
        size = 1 + _CELLS_AT_ONCE // len(self._own_s)
        return torch.cat([self._scores(shifts_s[at : at + size]) for at in range(0, len(shifts_s), size)]).T

    def _scores(self, shifts_s: Floats) -> Tensor:
        places, count = self._kernels.places((shifts_s[:, None] + self._own_s).ravel()), len(self._own_s)
        alike = places.read(self._alike, torch.arange(count).repeat(len(shifts_s))).log1p()
        present = places.read(self._present).log1p()
        return (self._weights.gain * alike - self._weights.loss * present).view(-1, count) * self._votes
