"""Sums of Laplace kernels around a row of times, cheap to read at any other time.

Such a sum is two running sums, one from either hand, each read at the nearest time on that hand.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..shots import Floats

_BLOCK = 16  # times whose running sums are one matrix product
_NOTHING = -55.0  # a power of two; far smaller numbers are slow to multiply


@dataclass(frozen=True)
class Places:
    """Where some times fall in the row."""

    before: Tensor  # the index of the nearest on that hand; the next index is the nearest on the other
    decay: Tensor  # from those two, (hands, widths, times)

    def read(self, sums: list[Tensor], column: Tensor | int = 0) -> Tensor:
        """The total over the widths at each time, in its own column of `sums`."""
        columns = sums[0].shape[2]
        cell = self.before * columns + column
        earlier, later = sums[0].flatten(1).index_select(1, cell), sums[1].flatten(1).index_select(1, cell + columns)
        return earlier.mul_(self.decay[0]).addcmul_(later, self.decay[1]).sum(dim=0)


class Kernels:
    """One of each width at each of the ascending times."""

    def __init__(self, time_s: Floats, width_s: Tensor) -> None:
        # Weightless times at both ends give every place two neighbours, and fill the last block.
        self._padding = 1, 1 + -(len(time_s) + 2) % _BLOCK
        self._time_s, padded_s = time_s, np.pad(time_s, self._padding, "edge")
        self._neighbours_s = np.stack([padded_s[:-1], padded_s[1:]])
        self._rate = -np.log2(np.e) / width_s[:, None]
        blocks_s = torch.from_numpy(padded_s).view(-1, _BLOCK)
        ends_s = torch.stack([blocks_s[:, -1], blocks_s[:, 0]])[:, None, None, None]
        self._within = self._decay(blocks_s[..., None] - blocks_s[:, None]) * _on_hand(_BLOCK, 0)[:, None, None]
        self._across = self._decay(blocks_s[..., None] - ends_s) * _on_hand(len(blocks_s), 1)[:, None, :, None]

    def sums(self, terms: Tensor, weights: Tensor) -> list[Tensor]:
        """The running sums of `terms` (widths, times, columns) times `weights` (widths, times), for `Places.read`."""
        terms = functional.pad(terms, (0, 0, *self._padding)).unflatten(1, (-1, _BLOCK))
        weights = functional.pad(weights, self._padding).unflatten(1, (-1, 1, _BLOCK))
        hands = zip(self._within * weights, self._across.flatten(2, 3), (-1, 0), strict=True)
        return [
            (own := within @ terms).flatten(1, 2).baddbmm_(across, own[:, :, end].clone())
            for within, across, end in hands
        ]

    def places(self, at_s: Floats) -> Places:
        before = np.searchsorted(self._time_s, at_s)
        gaps_s = torch.from_numpy(np.abs((self._neighbours_s.take(before, axis=1) - at_s).astype(np.float32)))
        return Places(torch.from_numpy(before), (gaps_s[:, None] * self._rate).clamp_(min=_NOTHING).exp2_())

    def _decay(self, gaps_s: Tensor) -> Tensor:
        return (gaps_s.abs().float() * self._rate[..., None, None]).clamp(min=_NOTHING).exp2()


def _on_hand(size: int, apart: int) -> Tensor:
    """(hands, size, size): whether the column is at least this far before the row, or after it."""
    earlier = torch.ones(size, size).tril(-apart)
    return torch.stack([earlier, earlier.T])
