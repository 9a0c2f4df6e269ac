"""Where the computing happens. Workers compute and return; they never touch the catalog."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..errors import SemsyncError, UnreadableFile
from ..matching import model
from .isolation import Died, IsolatingExecutor

if TYPE_CHECKING:
    import torch

    from ..matching.dinov2 import Dinov2

_T = TypeVar("_T")
_R = TypeVar("_R")
_AHEAD = 128  # tasks in flight: enough to keep the cores busy while the model loads
_TOO_SLOW = "reading it took longer than the limit of 2 minutes, and 100 seconds more for each GB"
_KILLED = "its decoder was killed, perhaps for want of memory"


class Workers:
    """A thread for each core (torch and OpenCV release the GIL), processes to decode in, and the model."""

    def __init__(self, device: str, model_folder: Path | None, executor: Executor | None = None) -> None:
        """The `executor` runs what is `isolated`."""
        self.choice = device, model_folder
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._pool = ThreadPoolExecutor(cores, "semsync")
        self._executor = executor or IsolatingExecutor(cores)

    def isolated(self, task: Callable[..., _R], *arguments: object) -> _R:
        """Run a picklable task on one file in another process, and wait. For the tasks of `map` to call."""
        try:
            return self._executor.submit(task, *arguments).result()
        except Died as death:
            if death.overran or death.stalled:
                raise UnreadableFile(_TOO_SLOW, passing=death.stalled) from None
            raise UnreadableFile(_KILLED if death.killed else "it crashed its decoder", passing=death.killed) from None

    def map(self, task: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
        """Results in order. Items are drawn a little ahead, so memory does not grow with their number."""
        waiting = iter(items)
        running: deque[Future[_R]] = deque(self._pool.submit(task, item) for item in islice(waiting, _AHEAD))
        try:
            while running:
                running.extend(self._pool.submit(task, item) for item in islice(waiting, 1))
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()

    def batches(self, items: Sequence[_T]) -> list[Sequence[_T]]:
        size = 64 if self.device.type == "cuda" else 4  # on a CPU, larger ones only fall out of the cache
        return [items[start : start + size] for start in range(0, len(items), size)]

    @cached_property
    def device(self) -> "torch.device":
        import torch

        wanted = self.choice[0]
        if wanted == "cuda" and not torch.cuda.is_available():
            raise SemsyncError("CUDA was asked for, but torch finds no usable GPU here. Use --device auto or cpu.")
        return torch.device("cuda" if wanted != "cpu" and torch.cuda.is_available() else "cpu")

    @cached_property
    def extractor(self) -> str:
        return model.extractor(self._model_folder)

    @cached_property
    def network(self) -> "Dinov2":
        from ..matching.dinov2 import Dinov2

        return Dinov2(self._model_folder, self.device)

    @cached_property
    def _model_folder(self) -> Path:
        return model.locate(self.choice[1])

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._executor.shutdown(cancel_futures=True)  # the threads may be waiting for it
        self._pool.shutdown()
