"""Where the computing happens. Workers compute and return; they never touch the catalog."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..errors import SemsyncError
from ..matching import model

if TYPE_CHECKING:
    import torch

    from ..matching.dinov2 import Dinov2

_T = TypeVar("_T")
_R = TypeVar("_R")
_AHEAD = 128  # tasks in flight: enough to keep the cores busy while the model loads


class Workers:
    """A thread for each core (decoding, torch and OpenCV all release the GIL), and the model, loaded when needed."""

    def __init__(self, device: str, model_folder: Path | None) -> None:
        self.choice = device, model_folder
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self._pool = ThreadPoolExecutor(cores, "semsync")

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
        self._pool.shutdown(cancel_futures=True)
