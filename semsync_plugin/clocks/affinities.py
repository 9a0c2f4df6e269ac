"""How alike any two of an event's photos are, and how common each photo's look is."""

from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..matching import blocks
from ..matching.blocks import Block, Spread
from ..shots import CHANCE_CELLS, Indices, Matches, Shots
from .weights import Weights

_BLOCK = 384
_MAX_LIGHT_STOPS, _UNKNOWN_LIGHT_STOPS = 4.0, 1.5


class Affinities:
    def __init__(self, shots: Shots, matches: Matches, weights: Weights, spread: Spread = map) -> None:
        self.shots, self.weights, self.spread = shots, weights, spread
        self._light_ev = torch.from_numpy(shots.light_ev).float()
        verified = matches.cells > CHANCE_CELLS
        ends = matches.first[verified], matches.second[verified]
        self._verified = np.concatenate(ends), np.concatenate(ends[::-1])
        self._coverage = np.tile(np.log(matches.cells[verified] / CHANCE_CELLS), 2)
        self.log_commonness = self._log_commonness()

    def between(self, block: Block, cosines: NDArray[np.float32]) -> Tensor:
        """Log affinities, (time scales, rows, columns)."""
        rows, columns, weights, cosine = block.rows, block.columns, self.weights, torch.from_numpy(cosines)
        stops = (self._light_ev[rows, None] - self._light_ev[columns]).abs_().clamp_(max=_MAX_LIGHT_STOPS)
        place = np.full((2, len(self.shots.clock)), -1)
        place[0, rows], place[1, columns] = np.arange(len(rows)), np.arange(len(columns))
        row, column = place[0, self._verified[0]], place[1, self._verified[1]]
        inside = (row >= 0) & (column >= 0)
        coverage = np.zeros(cosine.shape, np.float32)
        coverage[row[inside], column[inside]] = self._coverage[inside]
        cues = torch.stack([cosine, torch.from_numpy(coverage), stops.nan_to_num_(_UNKNOWN_LIGHT_STOPS)])
        slopes = torch.stack([weights.cosine, weights.coverage, -weights.light], dim=1)
        return torch.tensordot(slopes, cues, 1)

    def _log_commonness(self) -> Tensor:
        """A photo's mean affinity to the event. Look-alikes much later in its own gallery count extra: their time
        difference is known, so they show that this look is a banner or a hall, and not a moment."""
        votes, weights = torch.from_numpy(self.shots.votes / self.shots.votes.sum()).float(), self.weights

        def shares(block: Block) -> list[tuple[Indices, Tensor]]:
            affinity = self.between(block, block.cosines()).exp_()
            if masks := block.by_clock():
                apart, recurring = map(torch.from_numpy, masks)
                affinity = affinity * (apart + recurring * weights.recurring.exp())
            across = [] if block.diagonal else [(block.columns, votes[block.rows] @ affinity)]
            return [(block.rows, affinity @ votes[block.columns]), *across]

        totals = weights.floor.exp()[:, None].repeat(1, len(votes))
        for photos, share in chain.from_iterable(self.spread(shares, blocks.every(self.shots, _BLOCK))):
            totals.index_add_(1, torch.from_numpy(photos), share)
        return totals.log()
