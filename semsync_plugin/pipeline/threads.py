"""Sharing out torch's work by task. Its operations here are too small for its own threads."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from ..matching.blocks import Spread

_T = TypeVar("_T")
_R = TypeVar("_R")
_MOST = 3  # more wait for the GIL: on 16 cores, four were slower than two, and eight slower than one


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


@contextmanager
def side_by_side(cores: int) -> Iterator["Spread"]:
    """For the writer's own arithmetic. What is spread from within such a task stays on its thread."""
    import torch

    writer = threading.current_thread()

    def spread(work: Callable[[_T], _R], items: Iterable[_T], /) -> Iterator[_R]:
        shared = len(items := list(items)) > 1 and cores > 1 and threading.current_thread() is writer
        return pool.map(work, items) if shared else map(work, items)

    with one_torch_thread(), ThreadPoolExecutor(min(cores, _MOST), "semsync", torch.set_num_threads, (1,)) as pool:
        yield spread
