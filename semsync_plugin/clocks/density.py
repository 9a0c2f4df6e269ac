"""A probability density over seconds, with peaks seconds wide and tails of years."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..shots import Floats

_ROUNDS, _CELLS_A_ROUND = 5, 24
_SETTLED = 0.01  # of the whole mass, in doubt in any one cell
_NEGLIGIBLE = 1e-7  # likewise; far below the least risk that decides a status
_CUTS = np.array([0.25, 0.5, 0.75])


@dataclass(frozen=True)
class Density:
    """Linear between its nodes."""

    nodes_s: Floats
    log_height: Floats  # not normalised

    @classmethod
    def explore(cls, log_height: Callable[[Floats], Floats], seeds_s: Floats) -> "Density":
        nodes_s = np.unique(seeds_s)
        return cls(nodes_s, log_height(nodes_s)).refined(log_height)

    def adding(self, log_height: Callable[[Floats], Floats], added_s: Floats) -> "Density":
        added_s = np.setdiff1d(added_s, self.nodes_s)
        order = np.argsort(nodes_s := np.concatenate([self.nodes_s, added_s]))
        return Density(nodes_s[order], np.concatenate([self.log_height, log_height(added_s)])[order])

    def refined(self, log_height: Callable[[Floats], Floats]) -> "Density":
        """Keep cutting up the cells whose mass is least certain."""
        found = self
        for _ in range(_ROUNDS):
            width_s, height = np.diff(found.nodes_s), np.exp(found.log_height - found.log_height.max())
            mass = width_s * np.maximum(height[1:], height[:-1])
            doubt = width_s * np.abs(np.diff(height)) + 0.1 * mass
            if doubt.max() < _SETTLED * mass.sum():
                break
            cells = np.argsort(-doubt, kind="stable")[:_CELLS_A_ROUND]
            cells = cells[doubt[cells] > _NEGLIGIBLE * mass.sum()]
            found = found.adding(log_height, (found.nodes_s[cells, None] + width_s[cells, None] * _CUTS).ravel())
        return found

    @cached_property
    def _cumulative(self) -> Floats:
        height = np.exp(self.log_height - self.log_height.max())
        total = np.concatenate([[0], np.cumsum(np.diff(self.nodes_s) * (height[1:] + height[:-1]))])
        return total / total[-1]

    def below(self, at_s: Floats | float) -> Floats:
        return np.asarray(np.interp(at_s, self.nodes_s, self._cumulative))

    def within(self, centre_s: Floats | float, radius_s: Floats | float) -> Floats:
        return self.below(centre_s + radius_s) - self.below(centre_s - radius_s)

    def quantile(self, share: Floats | float) -> Floats:
        return np.asarray(np.interp(share, self._cumulative, self.nodes_s))

    def centre_s(self, radius_s: float) -> float:
        """The median of the peak that holds the most mass within this radius."""
        candidates_s = self.quantile(np.linspace(0.005, 0.995, 199))
        centre_s = float(candidates_s[self.within(candidates_s, radius_s).argmax()])
        for _ in range(3):
            ends = self.below(centre_s + np.array([-2, 2]) * radius_s)
            centre_s = float(self.quantile(ends.mean()))
        return centre_s

    def radius_s(self, mass: float) -> float:
        """How far from zero one must go to take in this much mass."""
        radii_s = np.sort(np.abs(np.append(self.nodes_s, 0)))
        return float(np.interp(mass, self.within(0.0, radii_s), radii_s))
