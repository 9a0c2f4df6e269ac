"""Giving each task a process to itself, so that one which crashes or hangs fails alone.

The pools of the standard library and of loky fail all their tasks when one worker dies, and cannot stop a single one.
"""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

from ..errors import SemsyncError

_R = TypeVar("_R")
_IDLE_S = 120  # then a worker gives its memory back
_WAITING = 5  # times the allowance by the clock, for a task that is stuck without computing
# Each core has a worker. And glibc would give back each picture's buffers, which costs a fifth of SIFT's time.
_TUNING = {
    "OPENCV_FOR_THREADS_NUM": "1",
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}
_READY = b"semsync worker\n"
# The package is entered without running its __init__, whose imports would double a worker's start.
_START = f"""
import importlib.util, sys
sys.modules.setdefault("semsync_plugin", importlib.util.module_from_spec(importlib.util.find_spec("semsync_plugin")))
import {__name__} as worker
worker.serve()
"""
_serving = False


class Died(Exception):
    """The task took its process with it."""

    def __init__(self, status: int) -> None:
        self.overran = hasattr(signal, "SIGPROF") and status == -signal.SIGPROF
        self.stalled = status == 1  # faulthandler's
        self.killed = status in (-9, -signal.SIGTERM)  # from outside, as when memory runs out


def allow(cpu_s: float) -> None:
    """Called by a task: end it after this much computing. Neither timer needs the GIL, which a decoder may hold."""
    if _serving:
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, cpu_s)
        faulthandler.cancel_dump_traceback_later()
        if cpu_s:
            faulthandler.dump_traceback_later(_WAITING * cpu_s, exit=True)


class Processes:
    """One for each thread that is waiting. They start when needed, never import the main module, and end with ours."""

    def __init__(self) -> None:
        self._idle: list[subprocess.Popen[bytes]] = []
        self._all: set[subprocess.Popen[bytes]] = set()
        self._aborted = False

    def close(self) -> None:
        """Running tasks are ended too, and their threads clear up after them."""
        self._aborted = True
        for worker in list(self._all):
            worker.kill()
        with suppress(IndexError):
            while True:
                self._retire(self._idle.pop())

    def run(self, task: Callable[..., _R], *arguments: object) -> _R:
        call = task, arguments
        try:
            worker = self._idle.pop()
        except IndexError:
            return self._ask(self._start(), call)
        try:
            return self._ask(worker, call)
        except Died as death:
            if death.overran or death.stalled:
                raise
            return self._ask(self._start(), call)  # it may have left while idle, or been harmed by an earlier task

    def _start(self) -> subprocess.Popen[bytes]:
        # The current folder may be full of uploads, so -P keeps it off the path.
        path = [*filter(None, sys.path), str(Path(__file__).parents[2])]
        worker = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=_TUNING | os.environ | {"PYTHONPATH": os.pathsep.join(path), "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent to answer
        )
        self._all.add(worker)
        assert worker.stdout
        if _READY not in iter(worker.stdout.readline, b"") or self._aborted:
            status = self._retire(worker)
            raise CancelledError if self._aborted else SemsyncError(f"A worker process could not start ({status}).")
        return worker

    def _ask(self, worker: subprocess.Popen[bytes], call: tuple) -> Any:
        assert worker.stdin and worker.stdout
        try:
            _send(call, worker.stdin)
            failed, result = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise Died(self._retire(worker)) from None
        self._retire(worker) if self._aborted else self._idle.append(worker)
        if failed:
            raise result
        return result

    def _retire(self, worker: subprocess.Popen[bytes]) -> int:
        self._all.discard(worker)
        for pipe in filter(None, (worker.stdin, worker.stdout)):
            with suppress(OSError):
                pipe.close()
        return worker.wait()


def serve() -> None:
    """A worker's life."""
    global _serving
    _serving = True
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in range(3):  # decoders print complaints that name no file
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    inbox: SimpleQueue[tuple] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pickle.load(requests))
        except EOFError:  # the parent has finished with us, or was killed
            os._exit(0)
        finally:
            os._exit(2)

    threading.Thread(target=listen, daemon=True).start()
    answers.write(b"\n" + _READY)
    answers.flush()
    with suppress(Empty):
        while True:
            _send(_outcome(*inbox.get(timeout=_IDLE_S)), answers)
    os._exit(0)


def _outcome(task: Callable[..., object], arguments: tuple) -> tuple[bool, object]:
    try:
        return False, task(*arguments)
    except Exception as error:
        return True, error
    finally:
        allow(0)


def _send(message: tuple, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()
