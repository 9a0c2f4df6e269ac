"""Comparing every photo with every other, one block of pairs at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Protocol, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from ..shots import RECURS_AFTER_S, Indices, Shots

_T = TypeVar("_T")
_R = TypeVar("_R")


class Spread(Protocol):
    """Like `map`, and perhaps on several threads."""

    def __call__(self, work: Callable[[_T], _R], items: Iterable[_T], /) -> Iterator[_R]: ...


@dataclass(frozen=True)
class Block:
    """The pairs of some photos with some others. Its arrays are (rows, columns)."""

    shots: Shots
    rows: Indices
    columns: Indices

    @property
    def diagonal(self) -> bool:
        """Whether it holds each of its pairs both ways round."""
        return self.rows is self.columns

    def cosines(self) -> NDArray[np.float32]:
        """Zero for a pair that a person rejected."""
        # In torch, since NumPy's threads would spin between such small products.
        rows, columns = (torch.from_numpy(self.shots.looks[photos]) for photos in (self.rows, self.columns))
        cosines = (rows @ columns.T).numpy()
        return cosines * self.shots.allowed(self.rows, self.columns) if len(self.shots.rejected) else cosines

    def by_clock(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]] | None:
        """The pairs on two clocks, and those far apart on one. None if all are on two."""
        clock, time_s = self.shots.clock, self.shots.time_s
        if not np.isin(clock[self.rows], clock[self.columns]).any():
            return None
        own = clock[self.rows, None] == clock[self.columns]
        return ~own, own & (np.abs(time_s[self.rows, None] - time_s[self.columns]) > RECURS_AFTER_S)


def every(shots: Shots, size: int) -> list[Block]:
    """Each pair is in one of them."""
    runs = np.array_split(np.arange(len(shots.clock)), 1 + len(shots.clock) // size)
    return [Block(shots, rows, columns) for rows, columns in combinations_with_replacement(runs, 2)]
