"""The pieces of work that run on workers."""

import hashlib
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..catalog.files import Content
from ..errors import UnreadableFile
from ..matching import looks
from ..media import photos

if TYPE_CHECKING:
    import torch

    from ..matching.dinov2 import Dinov2

Square = NDArray[np.uint8]


@dataclass(frozen=True)
class Reading:
    sha256: str
    content: Content | None = None  # None if these bytes were known already
    square: Square | None = None


def read(known: Container[str], path: Path) -> Reading | UnreadableFile:
    try:
        data = photos.read_bytes(path)
        sha256 = hashlib.sha256(data).hexdigest()
        if sha256 in known:
            return Reading(sha256)
        photo = photos.decode(data, looks.SIDE_PX)
    except UnreadableFile as problem:
        return problem.with_traceback(None)
    picture = hashlib.sha256(photo.square.tobytes()).hexdigest()[:32]
    return Reading(sha256, Content(sha256, picture, photo.width, photo.height, photo.metadata), photo.square)


def embed(network: "Dinov2", batch: Sequence[tuple[int, Square]]) -> dict[int, bytes]:
    with one_torch_thread():
        tokens = network(np.stack([square for _, square in batch]))
    return {picture: looks.describe(own, square) for (picture, square), own in zip(batch, tokens, strict=True)}


def describe(describer: Callable[[bytes], bytes], file: tuple[Path, str]) -> bytes | None:
    """What `describer` makes of a file's bytes; None if they are no longer those that were catalogued."""
    try:
        data = photos.read_bytes(file[0])
        return describer(data) if hashlib.sha256(data).hexdigest() == file[1] else None
    except UnreadableFile:
        return None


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


@contextmanager
def one_torch_thread() -> Iterator[None]:
    """Each core has a worker already, and torch's own threads on top would only fight them."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
