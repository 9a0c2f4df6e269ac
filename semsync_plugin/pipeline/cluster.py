"""An executor on a Dask cluster, whose tasks fail with a clear error if the cluster is gone."""

import asyncio
import logging
import pickle
import threading
import time
import uuid
import warnings
from collections.abc import Awaitable, Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from ..errors import HostOffline, SemsyncError, UnreadableFile
from . import parcels
from .allowance import Allowance

try:
    from distributed import Client, KilledWorker
except ImportError as error:
    raise SemsyncError('A scheduler needs Dask. Install Semsync with its extra: pip install ".[cluster]"') from error

_R = TypeVar("_R")
MAX_TASKS = 512  # in flight; one writer cannot feed more
MAX_BYTES = 256 << 20  # of the tasks in flight
CONNECT_S = 10.0  # to reach the scheduler, and for its first worker to turn up
PATIENCE_S = 60.0  # within a run, for the scheduler's answer, and for a worker to come back when all have gone
_LOOK_EVERY_S = 1.0
_DEADLY = "the cluster's workers died again and again on one task, perhaps for want of memory"
warnings.filterwarnings("ignore", "Sending large graph", module=r"distributed\.client")  # a large photo
for _name in ("distributed.client", "distributed.batched"):  # their tracebacks would bury a lost scheduler's error
    logging.getLogger(_name).addFilter(
        lambda record: not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError | OSError))
    )


class ClusterOffline(HostOffline):
    """The scheduler cannot be reached, or has no workers."""


class Cluster(ThreadPoolExecutor):
    """Tasks travel through the scheduler, which keeps each until it is done, and so can give it to another worker."""

    def __init__(self, address: str, greeting: Callable[[], str]) -> None:
        """`greeting` runs once on each worker, and names its device."""
        super().__init__(MAX_TASKS, "semsync-cluster")
        self._address, self._greeting = address, greeting
        self._client: Any = None
        self._trouble = "There is no connection to the cluster."  # why `_client` is None
        self._threads_of: dict[str, int] = {}  # by worker
        self.devices: dict[str, str] = {}
        self._looked_s = self._staffed_s = 0.0
        self._looking, self._packing, self._allowance = threading.Lock(), threading.Lock(), Allowance(MAX_BYTES)

    @property
    def slots(self) -> int:
        """How many tasks the workers run at once."""
        return sum(self._threads_of.values())

    def attend(self) -> None:
        """Before each stage: connect if need be, and check the workers that are new."""
        with self._looking:
            if self._client is None or self._client.status != "running":
                self._connect()
            client, self._staffed_s = self._client, time.monotonic()
            while not self._look(client, CONNECT_S):
                time.sleep(_LOOK_EVERY_S / 4)
        known = {worker: self.devices.get(worker) for worker in self._threads_of}
        greeted = {}
        for worker in (worker for worker, device in known.items() if not device):  # another stands in if it leaves
            greeted[worker] = super().submit(self._run, self._greeting, workers=[worker], allow_other_workers=True)
        self.devices = {worker: device or greeted[worker].result() for worker, device in known.items()}

    def submit(self, fn: Callable[..., _R], /, *args: Any, **kwargs: Any) -> Future[_R]:
        return super().submit(self._run, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, running tasks are given up too."""
        super().shutdown(wait and not cancel_futures, cancel_futures=cancel_futures)
        self._drop(self._client, "The connection to the cluster was closed.")
        super().shutdown(wait)

    def _connect(self) -> None:
        self._drop(self._client, self._trouble)
        try:
            self._client = Client(self._address, timeout=CONNECT_S, set_as_default=False, name="semsync")
        except OSError as error:
            raise ClusterOffline(
                f"No Dask scheduler answers at {self._address}. Is `dask scheduler` running?"
            ) from error
        except Exception as error:  # an odd address, missing certificates, another version of Dask
            raise SemsyncError(f'Cannot use "{self._address}" as a scheduler, like tcp://HOST:8786: {error}') from error

    def _run(self, task: Callable[[], _R], **placing: object) -> _R:
        with self._packing:  # so that only one parcel waits for room
            if (client := self._client) is None:
                raise ClusterOffline(self._trouble)
            parcel = parcels.pack(task)
            self._allowance.take(len(parcel))
        try:
            return parcels.result(self._deliver(client, parcel, placing))
        finally:
            self._allowance.give_back(len(parcel))

    def _deliver(self, client: Any, parcel: bytes, placing: dict[str, object]) -> bytes:
        try:
            self._watch(client)  # also so that workers which join get their share
            # Not through Dask's own executor, which logs a traceback for each task that a lost connection cuts off.
            sent = client.submit(pickle.loads, parcel, key=f"semsync-{uuid.uuid4().hex}", **placing)
            future = asyncio.run_coroutine_threadsafe(_awaited(sent), client.loop.asyncio_loop)
            while not wait([future], _LOOK_EVERY_S).done:
                self._watch(client)
            return future.result()
        except ClusterOffline:
            raise
        except KilledWorker:
            raise UnreadableFile(_DEADLY, passing=True) from None
        except ImportError as error:
            cure = f"Install Semsync {parcels.VERSION} on every worker"
            raise SemsyncError(f"A worker of the cluster cannot be used: {error}. {cure}.") from None
        except SemsyncError as error:
            raise SemsyncError(f"A worker of the cluster cannot be used. {error}") from None
        except Exception as error:
            if isinstance(error, CancelledError | OSError) or client.status != "running":
                raise self._lost(client) from error
            raise

    def _watch(self, client: Any) -> None:
        """Raises if waiting is of no use."""
        if time.monotonic() > self._looked_s + _LOOK_EVERY_S and self._looking.acquire(blocking=False):
            try:
                self._look(client, PATIENCE_S)
            finally:
                self._looking.release()
        if self._client is not client:
            raise ClusterOffline(self._trouble)

    def _look(self, client: Any, patience_s: float) -> bool:
        """Whether there are workers."""
        try:
            self._threads_of = client.nthreads(callback_timeout=patience_s)
        except Exception as error:
            raise self._lost(client) from error
        self._looked_s = time.monotonic()
        if self._threads_of:
            self._staffed_s = self._looked_s
        elif self._looked_s > self._staffed_s + patience_s:
            cure = f"Start some with: dask worker {self._address}"
            raise self._drop(client, f"The scheduler at {self._address} has no workers. {cure}")
        return bool(self._threads_of)

    def _lost(self, client: Any) -> ClusterOffline:
        return self._drop(client, f"The scheduler at {self._address} was lost. What was done so far is kept.")

    def _drop(self, client: Any, trouble: str) -> ClusterOffline:
        """The first trouble with a connection is that of all its tasks."""
        if client is not None and client is self._client:
            self._trouble, self._client = trouble, None
            with suppress(Exception):
                client.close(timeout=_LOOK_EVERY_S)
        return ClusterOffline(self._trouble)


async def _awaited(outcome: Awaitable[bytes]) -> bytes:
    return await outcome
