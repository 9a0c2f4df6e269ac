"""Working through items in batches that the GPU has memory for."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

import torch

from ..errors import SemsyncError

_T = TypeVar("_T")
_R = TypeVar("_R")
NO_MEMORY = "The GPU has too little free memory. Close other programs that use it, or use --device cpu."
# One thread drives the card. Each further one would hold a batch of its own, and its own workspace in CUDA's libraries.
_card = ThreadPoolExecutor(1, "semsync-gpu")


def run(work: Callable[[Sequence[_T]], list[_R]], items: Sequence[_T], size: int, device: torch.device) -> list[_R]:
    """One result an item, `size` at a time. A batch that runs out of memory is halved, and so are those after it."""
    return _card.submit(_halving, work, items, size).result() if device.type == "cuda" else _halving(work, items, size)


def _halving(work: Callable[[Sequence[_T]], list[_R]], items: Sequence[_T], size: int) -> list[_R]:
    results: list[_R] = []
    while batch := items[len(results) : len(results) + size]:
        try:
            results += work(batch)
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise SemsyncError(NO_MEMORY) from None
            size = len(batch) // 2
    return results


class Gathering(Generic[_T, _R]):
    """Makes batches of what threads bring one by one: whoever's turn it is does the work of all who wait."""

    def __init__(self, work: Callable[[Sequence[_T]], list[_R]]) -> None:
        self._work = work
        self._turn = threading.Lock()
        self._waiting: dict[object, _T] = {}
        self._done: dict[object, _R] = {}

    def __call__(self, item: _T) -> _R:
        ticket = object()
        self._waiting[ticket] = item
        with self._turn:
            try:
                if ticket not in self._done:
                    batch = self._waiting.copy()
                    self._done.update(zip(batch, self._work(list(batch.values())), strict=True))
                    for served in batch:
                        del self._waiting[served]
                return self._done.pop(ticket)
            finally:
                self._waiting.pop(ticket, None)  # after a failure, the others try for themselves
