"""The pieces of work that run on the workers, here or on a cluster."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..matching import looks
from ..media import photos
from .decoding import Square
from .machine import Machine
from .threads import one_torch_thread

if TYPE_CHECKING:
    import torch

_CPU_BATCH = 4  # larger ones only fall out of the cache


def embed(machine: Machine, batch: Sequence[tuple[int, Square]]) -> dict[int, bytes]:
    squares, size = (
        np.stack([square for _, square in batch]),
        _CPU_BATCH if machine.device.type == "cpu" else len(batch),
    )
    with one_torch_thread():
        tokens = np.concatenate([machine.network(squares[at : at + size]) for at in range(0, len(batch), size)])
    return {picture: looks.describe(own, square) for (picture, square), own in zip(batch, tokens, strict=True)}


def keypoints(data: bytes) -> bytes:
    from ..matching import sift

    return sift.extract(photos.decode_grey(data, sift.SIDE_PX)).to_bytes()


def verify(device: "torch.device", batch: Sequence[tuple[bytes, bytes]]) -> list[tuple[int, int]]:
    """Inliers and cells for each pair of stored keypoints."""
    from ..matching import descriptors, sift, verification

    pairs = [(sift.Keypoints.from_bytes(a), sift.Keypoints.from_bytes(b)) for a, b in batch]
    with one_torch_thread():
        matched = descriptors.match([(a.descriptors, b.descriptors) for a, b in pairs], device)
    verdicts = (
        verification.verify(a.points[m[:, 0]], b.points[m[:, 1]]) for (a, b), m in zip(pairs, matched, strict=True)
    )
    return [(verdict.inliers, verdict.cells) for verdict in verdicts]
