"""Where the computing happens. Workers compute and return; they never touch the catalog."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..errors import HostOffline, SemsyncError
from ..media import photos
from . import scan
from .allowance import Allowance
from .machine import Machine
from .method_options import NO_GPU_FOR_SIFT
from .settings import Settings

if TYPE_CHECKING:
    from .cluster import Cluster

log = logging.getLogger("semsync")
_K = TypeVar("_K")
_T = TypeVar("_T")
_R = TypeVar("_R")
MAX_SENT_BYTES = 128 << 20  # of one file. Sending a larger one would cost the writer more than decoding it
_HELD_BYTES = 128 << 20  # of all the files that are on their way to a cluster
_TASKS_A_SLOT = 4  # in flight, so that a worker that finishes one finds the next waiting
_FILES_A_SLOT, _FILES_AHEAD = 32, (128, 1024)  # enough to keep decoding while torch is imported


class Workers:
    """An executor for the tasks, and threads that fetch files for it.

    The executor has a thread for each core (torch and OpenCV release the GIL), or is a cluster. A task is a picklable
    function whose first argument is the `Machine` that it runs on.
    """

    def __init__(self, device: str, model_folder: Path | None, scheduler: str | None = None) -> None:
        self.machine = Machine(device, model_folder)
        self.cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._cluster: Cluster | None = None
        couriers = 2 * self.cores
        if scheduler:
            from . import cluster

            self._cluster, couriers = cluster.Cluster(scheduler, self.machine.load), cluster.MAX_TASKS
        self._here = ThreadPoolExecutor(self.cores, "semsync-worker")
        self._executor: Executor = self._cluster or self._here
        self._couriers = ThreadPoolExecutor(couriers, "semsync-courier")
        self._threads = ThreadPoolExecutor(self.cores, "semsync")
        self._held = Allowance(_HELD_BYTES)

    @property
    def extractor(self) -> str:
        return self.machine.extractor

    def devices(self) -> set[str]:
        """The types of device that tasks run on. Raises if the workers cannot be used."""
        if not self._cluster:
            return {self.machine.device.type}
        self._attend()
        return set(self._cluster.devices.values())

    def check(self, settings: Settings) -> None:
        """Refuse before any work what the workers cannot do. It imports torch only if a GPU is insisted on."""
        if self._cluster or settings.device == "cuda":
            self.devices()
        if settings.method_options.gpu_sift and self.devices() != {"cuda"}:
            raise SemsyncError(NO_GPU_FOR_SIFT)

    def stand_by(self, settings: Settings) -> None:
        """For a watcher: `check` and `load`, so that the first upload does not wait. Its cluster may come up later."""
        try:
            self.check(settings)
            self.load()
        except HostOffline as error:
            log.warning("%s", error)

    def load(self) -> None:
        """Have the workers load the model now, and not with their first picture."""
        self._attend() if self._cluster else self.machine.load()

    def batches(self, items: Iterable[_T]) -> Iterator[list[_T]]:
        """Pictures or pairs, grouped into tasks."""
        waiting, size = iter(items), 0
        for first in waiting:
            size = size or (64 if "cuda" in self.devices() else 16 if self._cluster else 4)
            yield [first, *islice(waiting, size - 1)]

    def compute(self, task: Callable[[Machine, _T], _R], items: Iterable[tuple[_K, _T]]) -> Iterator[tuple[_K, _R]]:
        """The task's result for each item, in order, with the item's key."""
        bound = partial(task, self.machine)
        return _in_order(self._executor, bound, self._attending(items), lambda: _TASKS_A_SLOT * self._slots())

    def fetch(self, errand: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
        """Like `map`, for functions that only get a file and wait for `run` or `isolated`. The first start at once."""
        return self._map(self._couriers, errand, self._attending(items))

    def map(self, task: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
        """Results in order, from this process's threads. Items are drawn a little ahead, never all at once."""
        return self._map(self._threads, task, items)

    @contextmanager
    def handed(self, path: Path) -> Iterator[Path | bytes]:
        """The file as a task's argument: its path, or its bytes if it is to go to a cluster."""
        if not self._cluster or not (stamp := scan.stamp_at(path)) or (size := scan.size_in(stamp)) > MAX_SENT_BYTES:
            yield path
            return
        self._held.take(size)
        try:
            yield photos.read_bytes(path, size)
        finally:
            self._held.give_back(size)

    def run(self, task: Callable[..., _R], *arguments: object) -> _R:
        """Run one task, and wait. One that is given a path runs on this computer, where the path means something."""
        executor = self._here if any(isinstance(own, Path) for own in arguments) else self._executor
        return executor.submit(task, self.machine, *arguments).result()

    def isolated(self, function: Callable[..., _R], *arguments: object) -> _R:
        """Like `run`, for a function that decodes one file, and so gets a process of its own and no `Machine`."""
        return self.run(Machine.isolated, function, *arguments)

    def close(self) -> None:
        pools = (self._threads, self._couriers, self._here, self._executor)
        for pool in pools:
            pool.shutdown(wait=False, cancel_futures=True)
        self.machine.close()  # the threads may be waiting for it
        for pool in pools:
            pool.shutdown()

    def _slots(self) -> int:
        return max(1, self._cluster.slots) if self._cluster else self.cores

    def _attend(self) -> None:
        if self._cluster:
            _ = self.extractor  # a model that is missing here is no fault of a worker's
            self._cluster.attend()

    def _attending(self, items: Iterable[_T]) -> Iterator[_T]:
        """A stage with no work needs no cluster."""
        waiting = iter(items)
        for first in waiting:
            self._attend()
            yield from chain([first], waiting)

    def _map(self, pool: Executor, task: Callable[[_T], _R], items: Iterable[_T]) -> Iterator[_R]:
        def ahead() -> int:
            return min(max(_FILES_AHEAD[0], _FILES_A_SLOT * self._slots()), _FILES_AHEAD[1])

        return (found for _, found in _in_order(pool, task, ((None, own) for own in items), ahead))


def _in_order(
    executor: Executor, task: Callable[[_T], _R], items: Iterator[tuple[_K, _T]], ahead: Callable[[], int]
) -> Iterator[tuple[_K, _R]]:
    running: deque[tuple[_K, Future[_R]]] = deque()

    def results() -> Iterator:
        try:
            fill()
            yield
            while running:
                key, future = running.popleft()
                fill()
                yield key, future.result()
        finally:
            for _, future in running:
                future.cancel()

    def fill() -> None:
        while len(running) < ahead() and (drawn := next(items, None)):
            running.append((drawn[0], executor.submit(task, drawn[1])))

    next(started := results())  # now, and so that dropping it cancels what it has begun
    return started
