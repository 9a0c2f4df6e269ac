"""Ruling descriptors out of the ratio test with cheap, coarse products.

Nine in ten have no clear nearest. Each screen allows for the worst that its rounding can do, so it never rules out one
that has, and the matches are those of full precision.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import torch
from torch.nn import functional

# The best of each group of columns costs one pass over the products. The second of those is no better than the true
# runner-up, which only lets a few more through.
GROUPS = 16
_ROWS_AT_ONCE = 512  # so that the products stay in a CPU's cache
_SIZE_STEP = 128  # oneDNN compiles a kernel for each shape
_SUM_ERROR = 2e-5  # of 128 terms in single precision, on a cosine
_SIGNED = 128  # taken off a column's levels, to fit a signed byte
_FAR = 4.0  # half the squared length given to padding, which puts it beyond any descriptor
_PLAIN: tuple = 1.0, 0, torch.float32, "none", [], ""  # for oneDNN: no rounding of the result, and no activation


def by_floats(first: torch.Tensor, second: torch.Tensor, ratio: float, dtype: torch.dtype) -> torch.Tensor:
    """Which of the unit rows (pairs, n, 128) may have a clear nearest among (pairs, a multiple of GROUPS, 128)."""
    best, runner_up = _two_best(_group_best(torch.bmm(first.to(dtype), second.to(dtype).transpose(1, 2))).float())
    error = 2 * torch.finfo(dtype).eps + _SUM_ERROR  # half an eps for each factor, for the result, and to spare
    return 1 - best - error <= ratio**2 * (1 - runner_up + error)


@dataclass(frozen=True)
class _Rounded:
    """Descriptors as whole numbers of steps."""

    levels: torch.Tensor  # bytes, padded with rows of zeros
    step: float
    errors: torch.Tensor  # how far rounding moved each descriptor
    sums: torch.Tensor  # of each one's rounded values
    half_squares: torch.Tensor  # of their rounded lengths

    @classmethod
    def of(cls, roots: torch.Tensor, top: int) -> "_Rounded":
        step = max(float(roots.max()), 1e-3) / top
        levels = (roots / step).round_()
        whole = functional.pad(levels.to(torch.uint8), (0, 0, 0, -len(roots) % _SIZE_STEP))
        rounded = levels.mul_(step)
        sums, half_squares = rounded.sum(dim=1), rounded.norm(dim=1).square() / 2
        return cls(whole, step, rounded.sub_(roots).norm(dim=1), sums, half_squares)


class Bytes:
    """One picture's unit descriptors (n, 128) in bytes, whose products take a CPU little over half the time."""

    def __init__(self, roots: torch.Tensor) -> None:
        self._roots = roots

    def screen(self, other: "Bytes", ratio: float) -> torch.Tensor:
        """Which of these descriptors may have a clear nearest among the other's."""
        rows, (columns, weights, bias) = self._as_rows, other._as_columns
        scale, zero = torch.tensor([columns.step]), torch.zeros(1, dtype=torch.long)

        def scores(block: torch.Tensor) -> torch.Tensor:
            """a·b − |b|²/2 for the rounded a and b, short of what _SIGNED took from b."""
            return torch.ops.onednn.qlinear_pointwise(block, rows.step, 0, weights, scale, zero, bias, *_PLAIN)

        by_group = torch.cat([_group_best(scores(block)) for block in rows.levels.split(_ROWS_AT_ONCE)])
        own = rows.half_squares - _SIGNED * columns.step * rows.sums
        nearest, runner_up = (own - best for best in _two_best(by_group[: len(own)]))  # half the squared distances
        error = rows.errors + columns.errors.max()  # by the triangle inequality, no distance moved by more
        least = (2 * (nearest - _SUM_ERROR)).clamp_(min=0).sqrt_() - error
        return least <= ratio * ((2 * (runner_up + _SUM_ERROR)).sqrt_() + error)

    @cached_property
    def _as_rows(self) -> _Rounded:
        return _Rounded.of(self._roots, 127)  # with an eighth bit, AVX2's sums of two products could overflow

    @cached_property
    def _as_columns(self) -> tuple[_Rounded, torch.Tensor, torch.Tensor]:
        own = _Rounded.of(self._roots, 255)
        weights = torch.ops.onednn.qlinear_prepack((own.levels - _SIGNED).view(torch.int8), None)
        return own, weights, -functional.pad(own.half_squares, (0, len(own.levels) - len(own.errors)), value=_FAR)


@cache
def has_byte_products() -> bool:
    """oneDNN's kernels for them are made for x86."""
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def _group_best(products: torch.Tensor) -> torch.Tensor:
    return products.unflatten(-1, (GROUPS, -1)).amax(dim=-1)


def _two_best(by_group: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    best, where = by_group.max(dim=-1, keepdim=True)
    return best[..., 0], by_group.scatter_(-1, where, -torch.inf).amax(dim=-1)
