"""Comparing every wanted pair of an event's photos, computing only what the catalog does not hold yet."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, astuple
from functools import partial
from itertools import product

import numpy as np
import torch
from numpy.typing import NDArray

from ..catalog import features
from ..catalog.files import Entry
from ..errors import SemsyncError
from ..matching import exhaustive
from ..matching.exhaustive import Comparison
from ..matching.sift import Keypoints
from ..matching.verification import Verdict
from ..media import photos
from ..shots import Floats
from . import matching, threads
from .job import Job
from .machine import Machine
from .method_options import NO_GPU_FOR_SIFT

_PICTURES_AT_ONCE = 128  # on each side: the keypoints in memory do not grow with the event
# A task is a square of pairs, so that each picture is sent and prepared once for many of them. Pictures on each side:
_TASK_SIDE = {"cpu": 12, "cuda": 16}
Pairs = list[tuple[int, int]]


def compare(
    job: Job, entries: Sequence[Entry], wanted: NDArray[np.bool_], measure: Callable[[Comparison], float]
) -> Floats:
    """A symmetric matrix over `entries`: `measure` of each wanted pair, and elsewhere that of finding nothing."""
    _, chosen, number_of = np.unique([entry.picture for entry in entries], return_index=True, return_inverse=True)
    pictures = [entries[index] for index in chosen]  # by digest, which is the order within a stored pair
    lacking = np.zeros((len(pictures), len(pictures)), bool)
    for number, row in zip(number_of, wanted, strict=True):
        lacking[number, number_of[row]] = True
    lacking = np.triu(lacking | lacking.T)

    nothing = measure(Comparison(0, []))
    values = np.full(lacking.shape, nothing)
    gpu_sift = job.settings.method_options.gpu_sift
    matcher = exhaustive.matcher(gpu_sift)
    for a in np.flatnonzero(lacking.any(axis=1)).tolist():
        stored = features.load_details(job.db, matcher, pictures[a].picture_id)
        for b in np.flatnonzero(lacking[a]).tolist():
            if detail := stored.get(pictures[b].picture_id):
                values[a, b] = values[b, a] = measure(Comparison(**detail))
                lacking[a, b] = False

    needed = [pictures[number] for number in np.flatnonzero(lacking.any(axis=0) | lacking.any(axis=1))]
    matching.extract(job, exhaustive.extractor(gpu_sift), partial(_keypoints, gpu_sift), needed)
    for a, b, comparison in job.track("Comparing views", _compute(job, pictures, lacking), int(lacking.sum())):
        values[a, b] = values[b, a] = measure(comparison)
    return np.where(wanted | wanted.T, values[np.ix_(number_of, number_of)], nothing)


def _compute(job: Job, pictures: Sequence[Entry], lacking: NDArray[np.bool_]) -> Iterator[tuple[int, int, Comparison]]:
    ids = [entry.picture_id for entry in pictures]
    for batch, found in job.workers.compute(_compare, _tasks(job, ids, lacking)):
        by_ids = {(ids[a], ids[b]): own for (a, b), own in zip(batch, found, strict=True)}
        features.save_matches(
            job.db,
            exhaustive.matcher(job.settings.method_options.gpu_sift),
            {pair: astuple(verdict) for pair, (verdict, _) in by_ids.items()},
            {pair: asdict(comparison) for pair, (_, comparison) in by_ids.items()},
        )
        job.work.verified += len(batch)
        yield from ((a, b, comparison) for (a, b), (_, comparison) in zip(batch, found, strict=True))


def _tasks(
    job: Job, ids: Sequence[int], lacking: NDArray[np.bool_]
) -> Iterator[tuple[Pairs, list[tuple[Keypoints, Keypoints]]]]:
    extractor = exhaustive.extractor(job.settings.method_options.gpu_sift)
    for top, left in product(range(0, len(ids), _PICTURES_AT_ONCE), repeat=2):
        block = np.argwhere(lacking[top : top + _PICTURES_AT_ONCE, left : left + _PICTURES_AT_ONCE])
        pairs = [(top + row, left + column) for row, column in block.tolist()]
        stored = features.load(job.db, extractor, {ids[end] for pair in pairs for end in pair})
        keypoints = {picture: Keypoints.from_bytes(data) for picture, data in stored.items()}
        if pairs := [(a, b) for a, b in pairs if ids[a] in stored and ids[b] in stored]:
            for batch in squares(pairs, torch.device("cuda" if "cuda" in job.workers.devices() else "cpu")):
                yield batch, [(keypoints[ids[a]], keypoints[ids[b]]) for a, b in batch]


def squares(pairs: Iterable[tuple[int, int]], device: torch.device) -> list[Pairs]:
    """Pairs of picture numbers, grouped into tasks."""
    side, grouped = _TASK_SIDE[device.type], defaultdict(list)
    for a, b in pairs:
        grouped[a // side, b // side].append((a, b))
    return list(grouped.values())


def _keypoints(gpu_sift: bool, machine: Machine, data: bytes) -> bytes:
    if gpu_sift and machine.device.type != "cuda":  # such as on a worker that has joined since the run was checked
        raise SemsyncError(NO_GPU_FOR_SIFT)
    device = torch.device("cuda" if gpu_sift else "cpu")
    return exhaustive.extract(photos.decode_grey(data, exhaustive.SIDE_PX), device).to_bytes()


def _compare(machine: Machine, pairs: Sequence[tuple[Keypoints, Keypoints]]) -> list[tuple[Verdict, Comparison]]:
    with threads.one_torch_thread():
        return exhaustive.compare(pairs, machine.device)
