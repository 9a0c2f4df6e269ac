"""Mutual nearest neighbours with Lowe's ratio test, for many picture pairs at once."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.utils.rnn import pad_sequence

RATIO = 0.85
_ROWS_AT_ONCE = 640  # so that the products stay in the cache
Descriptors = NDArray[np.uint8]


def match(pairs: Sequence[tuple[Descriptors, Descriptors]], device: torch.device) -> list[NDArray[np.int64]]:
    """For each pair of descriptor sets, rows of (index in the first, index in the second)."""
    return (match_with_kornia if device.type == "cuda" else match_with_products)(pairs, device)


@torch.inference_mode()
def match_with_kornia(pairs: Sequence[tuple[Descriptors, Descriptors]], device: torch.device) -> list[NDArray]:
    from kornia.feature import match_smnn_batched

    first, second = (_root_sift(side, device) for side in zip(*pairs, strict=True))
    distances = torch.cdist(first, second)  # kornia's own distances take a slow path once there are masks
    _, found = match_smnn_batched(first, second, RATIO, distances, first.any(dim=2), second.any(dim=2))
    return _by_pair(found, len(pairs))


@torch.inference_mode()
def match_with_products(pairs: Sequence[tuple[Descriptors, Descriptors]], device: torch.device) -> list[NDArray]:
    """The same test as kornia's, several times faster on a CPU, where `topk` costs more than the product."""
    first, second = (_root_sift(side, device) for side in zip(*pairs, strict=True))
    if min(first.shape[1], second.shape[1]) < 2:
        return [np.zeros((0, 2), np.int64) for _ in pairs]
    blocks = (_two_nearest(rows, second) for rows in first.split(_ROWS_AT_ONCE, dim=1))
    nearest, best, runner_up = (torch.cat(parts, dim=1) for parts in zip(*blocks, strict=True))
    bound = 1 - (1 - best) / RATIO**2  # for unit vectors, squared distance is 2 (1 - cosine)
    found = []
    for pair, passed in enumerate((runner_up <= bound) & (best > 0)):
        (row,) = passed.nonzero(as_tuple=True)
        column = nearest[pair, row]
        rivals = second[pair, column] @ first[pair].T
        rivals[torch.arange(len(row)), row] = 0.0
        found.append(torch.stack([row, column], dim=1)[rivals.amax(dim=1) <= bound[pair, row]].cpu().numpy())
    return found


def _two_nearest(rows: torch.Tensor, second: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """For each row: the index of its nearest in `second`, their cosine, and the runner-up's cosine."""
    cosines = torch.bmm(rows, second.transpose(1, 2))  # padding is zero, so it is never the nearest
    nearest = torch.from_numpy(cosines.cpu().numpy().argmax(axis=2, keepdims=True)).to(rows.device)
    best = cosines.gather(2, nearest)
    return nearest[..., 0], best[..., 0], cosines.scatter_(2, nearest, 0.0).amax(dim=2)


def _root_sift(sets: Sequence[Descriptors], device: torch.device) -> torch.Tensor:
    """Unit-length descriptors, padded with zeros; their dot product is the Hellinger kernel."""
    padded = pad_sequence([torch.tensor(each) for each in sets], batch_first=True).to(device).float()
    return padded.div_(padded.sum(dim=2, keepdim=True).clamp(min=1)).sqrt_()


def _by_pair(found: torch.Tensor, count: int) -> list[NDArray]:
    rows = found.cpu().numpy()
    return np.split(rows[:, 1:], np.searchsorted(rows[:, 0], np.arange(1, count)))
