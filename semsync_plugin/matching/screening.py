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
_ROWS_AT_ONCE = 256  # so that the products stay in a CPU's cache
_COLUMN_STEP = 128  # oneDNN compiles a kernel for each shape
_SUM_ERROR = 2e-5  # of 128 terms in single precision, on a cosine


def by_floats(first: torch.Tensor, second: torch.Tensor, ratio: float, dtype: torch.dtype) -> torch.Tensor:
    """Which of the unit rows (pairs, n, 128) may have a clear nearest among (pairs, a multiple of GROUPS, 128)."""
    best, runner_up = _two_best(torch.bmm(first.to(dtype), second.to(dtype).transpose(1, 2)))
    error = 2 * torch.finfo(dtype).eps + _SUM_ERROR  # half an eps for each factor, for the result, and to spare
    return 1 - best - error <= ratio**2 * (1 - runner_up + error)


@dataclass(frozen=True)
class _Rounded:
    levels: torch.Tensor  # whole numbers
    step: float
    errors: torch.Tensor  # how far rounding moved each descriptor
    half_squares: torch.Tensor  # of their rounded lengths

    @classmethod
    def of(cls, roots: torch.Tensor, top: int) -> "_Rounded":
        step = max(float(roots.max()), 1e-3) / top
        levels = (roots / step).round_()
        rounded = levels * step
        return cls(levels, step, (rounded - roots).norm(dim=1), rounded.square_().sum(dim=1) / 2)


class Bytes:
    """One picture's unit descriptors (n, 128) in bytes, whose products take a CPU about half the time."""

    def __init__(self, roots: torch.Tensor) -> None:
        self._roots = roots

    def screen(self, other: "Bytes", ratio: float) -> torch.Tensor:
        """Which of these descriptors may have a clear nearest among the other's."""
        levels, step, errors, lacking = self._as_rows
        weights, other_step, other_error, bias = other._as_columns
        products = (_product(rows, step, weights, other_step, bias) for rows in levels.split(_ROWS_AT_ONCE))
        scores = torch.cat([_two_best(block) for block in products], dim=1)[:, : len(errors)]
        half_squares = lacking[0] - 128 * other_step * lacking[1] - scores  # of the distances between rounded ones
        error = errors + other_error
        least = (2 * (half_squares[0] - _SUM_ERROR)).clamp_(min=0).sqrt_() - error
        return least <= ratio * ((2 * (half_squares[1] + _SUM_ERROR)).sqrt_() + error)

    @cached_property
    def _as_rows(self) -> tuple[torch.Tensor, float, torch.Tensor, torch.Tensor]:
        own = _Rounded.of(self._roots, 127)  # with an eighth bit, AVX2's sums of two products could overflow
        lacking = torch.stack([own.half_squares, own.levels.sum(dim=1) * own.step])
        return _padded(own.levels).to(torch.uint8), own.step, own.errors, lacking

    @cached_property
    def _as_columns(self) -> tuple[torch.Tensor, float, float, torch.Tensor]:
        own = _Rounded.of(self._roots, 255)
        weights = torch.ops.onednn.qlinear_prepack((_padded(own.levels) - 128).to(torch.int8), None)
        return weights, own.step, float(own.errors.max()), -_padded(own.half_squares[:, None], 4.0)[:, 0]


@cache
def has_byte_products() -> bool:
    """Builds of torch for ARM lack them, or have slow ones."""
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def _product(rows: torch.Tensor, step: float, weights: torch.Tensor, own: float, bias: torch.Tensor) -> torch.Tensor:
    scale, zero = torch.tensor([own]), torch.zeros(1, dtype=torch.long)
    return torch.ops.onednn.qlinear_pointwise(
        rows, step, 0, weights, scale, zero, bias, 1.0, 0, torch.float32, "none", [], ""
    )


def _padded(rows: torch.Tensor, value: float = 0.0) -> torch.Tensor:
    return functional.pad(rows, (0, 0, 0, -len(rows) % _COLUMN_STEP), value=value)


def _two_best(products: torch.Tensor) -> torch.Tensor:
    """Stacked: each row's highest, and a value no higher than its second highest."""
    by_group = products.unflatten(-1, (GROUPS, -1)).amax(dim=-1).float()
    best, where = by_group.max(dim=-1, keepdim=True)
    return torch.stack([best[..., 0], by_group.scatter_(-1, where, -torch.inf).amax(dim=-1)])
