"""Batches, and a GPU that runs out of memory: its error is raised here around work on CPU tensors."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from semsync_plugin import SemsyncError
from semsync_plugin.matching import batching, descriptors, kornia_sift, model
from semsync_plugin.matching.dinov2 import Dinov2

CPU = torch.device("cpu")


@pytest.fixture
def room_for(monkeypatch):
    """Makes a function fail on batches, its last argument, of more than `most`. Returns the sizes that are tried."""

    def limit(most, owner, name):
        real, sizes = getattr(owner, name), []

        def limited(*arguments):
            sizes.append(len(arguments[-1]))
            if sizes[-1] > most:
                raise torch.OutOfMemoryError("CUDA out of memory")
            return real(*arguments)

        monkeypatch.setattr(owner, name, limited)
        return sizes

    return limit


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


def test_embedding_goes_on_in_smaller_batches(room_for):
    network, images = Dinov2(model.locate(None), CPU), noise(5, 28, 28, 3)
    expected, sizes = network(images), room_for(2, network, "_forward")
    assert network(images) == pytest.approx(expected, abs=1e-3)
    assert sizes == [5, 2, 2, 1]


def test_matching_goes_on_in_smaller_batches(room_for):
    sizes = room_for(1, descriptors, "_match_batch")
    found = descriptors.match_in_batches([(own, own[:count]) for count, own in enumerate(noise(4, 20, 128), 2)], CPU)
    assert [rows.tolist() for rows in found] == [[[i, i] for i in range(count)] for count in range(2, 6)]
    assert sizes == [4, 2, 1, 1, 1, 1]


def test_no_room_for_one_picture_is_said_plainly(room_for):
    sizes = room_for(0, kornia_sift, "_extract_batch")
    with pytest.raises(SemsyncError, match=r"too little free memory.*--device cpu"):
        kornia_sift.extract(list(noise(3, 40, 40)), 100, CPU)
    assert sizes == [3, 1]


@pytest.mark.parametrize("spoilt", [None, 3])
def test_threads_that_wait_share_a_batch_and_none_is_left_without_an_answer(spoilt):
    batches, busy = [], threading.Event()

    def work(items):
        busy.set()
        while not batches and len(gathering._waiting) < 6:
            time.sleep(0.001)
        batches.append(sorted(items))
        if spoilt in items:
            raise ValueError(spoilt)
        return [item * 10 for item in items]

    gathering = batching.Gathering(work)
    with ThreadPoolExecutor(6) as pool:
        futures = [pool.submit(gathering, 0)]
        busy.wait()
        futures += [pool.submit(gathering, item) for item in range(1, 6)]
    assert batches[:2] == [[0], [1, 2, 3, 4, 5]]
    assert all(own.result() == item * 10 for item, own in enumerate(futures) if not own.exception())
    assert [item for item, own in enumerate(futures) if own.exception() and spoilt in (None, item)] == [3] * bool(
        spoilt
    )
    assert not gathering._waiting and not gathering._done
