"""Mutual nearest neighbours with Lowe's ratio test, for many picture pairs at once.

A coarse screen suited to the device comes first. What it lets through is decided in single precision, by the same code
on both.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray

from . import batching, screening

RATIO = 0.85
_PAIRS_A_BATCH = 256  # on a GPU; at 2,048 descriptors a picture, each takes 11 to 22 MB
_WORTH_SCREENING = 800 * 800  # products of one pair, on a CPU
Descriptors = NDArray[np.uint8]
Pairs = Sequence[tuple[Descriptors, Descriptors]]


def match(pairs: Pairs, device: torch.device) -> list[NDArray[np.int64]]:
    """For each pair of descriptor sets, rows of (index in the first, index in the second).

    An array that is in several pairs is prepared once.
    """
    return (match_in_batches if device.type == "cuda" else match_one_by_one)(pairs, device)


def match_in_batches(pairs: Pairs, device: torch.device) -> list[NDArray[np.int64]]:
    return batching.run(partial(_match_batch, device), pairs, _PAIRS_A_BATCH, device)


@torch.inference_mode()
def match_one_by_one(pairs: Pairs, device: torch.device) -> list[NDArray[np.int64]]:
    """One pair's products fill a CPU's cache."""
    sets, ends = _distinct(pairs)
    roots = [_root_sift([each], device) for each in sets]
    coarse = [screening.Bytes(each[0]) for each in roots]
    found = []
    for a, b in ends:
        if len(sets[a]) * len(sets[b]) < _WORTH_SCREENING:
            hopeful = torch.ones(roots[a].shape[:2], dtype=torch.bool)
        elif screening.has_byte_products():
            hopeful = coarse[a].screen(coarse[b], RATIO)[None]
        else:
            hopeful = screening.by_floats(roots[a], roots[b], RATIO, torch.float32)
        found += _mutual(roots[a], roots[b], hopeful)
    return found


@torch.inference_mode()
def _match_batch(device: torch.device, pairs: Pairs) -> list[NDArray[np.int64]]:
    sets, ends = _distinct(pairs)
    first, second = _root_sift(sets, device)[torch.tensor(ends, device=device).T]
    return _mutual(first, second, screening.by_floats(first, second, RATIO, torch.float16))


def _mutual(first: torch.Tensor, second: torch.Tensor, hopeful: torch.Tensor) -> list[NDArray[np.int64]]:
    """The matches between unit rows (pairs, n, 128), given which of the first can have one."""
    rows = _marked(hopeful)
    cosines = _cosines(first, rows, second)  # padding is zero, so it is never the nearest
    # On a CPU, NumPy's argmax is several times faster than torch's.
    nearest = cosines.argmax(dim=2) if cosines.is_cuda else torch.from_numpy(cosines.numpy().argmax(axis=2))
    best = cosines.gather(2, nearest[..., None])[..., 0]
    bound = 1 - (1 - best) / RATIO**2  # for unit vectors, squared distance is 2 (1 - cosine)
    passed = (_best_but(cosines, nearest) <= bound) & (best > 0)
    del cosines
    left = _marked(passed)
    rows, nearest, bound, passed = (each.gather(1, left) for each in (rows, nearest, bound, passed))
    passed &= _best_but(_cosines(second, nearest, first), rows) <= bound
    found = torch.stack([rows, nearest], dim=2)[passed].cpu().numpy()
    return np.split(found, passed.sum(dim=1).cumsum(dim=0)[:-1].tolist())


def _marked(marks: torch.Tensor) -> torch.Tensor:
    """The indices of each row's marks in order. Rows with fewer than the most are filled up with unmarked ones."""
    return marks.argsort(dim=1, descending=True, stable=True)[:, : int(marks.sum(dim=1).max())]


def _cosines(own: torch.Tensor, chosen: torch.Tensor, other: torch.Tensor) -> torch.Tensor:
    return torch.bmm(own.gather(1, chosen[..., None].expand(-1, -1, own.shape[2])), other.transpose(1, 2))


def _best_but(cosines: torch.Tensor, left_out: torch.Tensor) -> torch.Tensor:
    return cosines.scatter_(2, left_out[..., None], 0.0).amax(dim=2)


def _distinct(pairs: Pairs) -> tuple[list[Descriptors], list[tuple[int, int]]]:
    """Each array once, and the pairs as indices into them."""
    sets = {id(each): each for pair in pairs for each in pair}
    number = {key: index for index, key in enumerate(sets)}
    return list(sets.values()), [(number[id(a)], number[id(b)]) for a, b in pairs]


def _root_sift(sets: Sequence[Descriptors], device: torch.device) -> torch.Tensor:
    """Unit-length descriptors, padded with zeros; their dot product is the Hellinger kernel."""
    longest = max(1, *map(len, sets))
    shape = (len(sets), longest + -longest % screening.GROUPS, 128)
    whole = torch.empty(shape, dtype=torch.uint8, pin_memory=device.type == "cuda")
    for room, each in zip(whole.numpy(), sets, strict=True):
        count = len(each) if len(each) > 1 else 0  # a lone descriptor has no runner-up to be tested against
        room[:count], room[count:] = each[:count], 0
    padded = whole.to(device, non_blocking=True).float()
    return padded.div_(padded.sum(dim=2, keepdim=True).clamp(min=1)).sqrt_()
