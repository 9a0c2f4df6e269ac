"""Who may work on a catalog. The locks are the operating system's, so a killed process leaves none behind."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import SemsyncError
from ..pipeline.settings import Progress

_PROBE_S = 1.0  # `is_watched` holds the watcher's lock for a moment


@contextmanager
def alone(catalog: Path, progress: Progress) -> Iterator[None]:
    """One process at a time runs the stages; the others wait their turn."""
    import filelock

    lock = filelock.FileLock(f"{catalog}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        progress(catalog.name, "Waiting for another run", 0, 1)
        lock.acquire()
        progress(catalog.name, "Waiting for another run", 1, 1)
    try:
        yield
    except sqlite3.OperationalError as error:
        raise SemsyncError(f"Cannot write to the catalog {catalog}: {error}.") from error
    finally:
        lock.release()


@contextmanager
def watching(catalog: Path) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(f"{catalog}.watch.lock")
    try:
        lock.acquire(timeout=_PROBE_S)
    except filelock.Timeout:
        raise SemsyncError(
            f"Another semsync watch is already running on the catalog {catalog}. "
            "Give that one all the folders, or this one a --catalog of its own."
        ) from None
    try:
        yield
    finally:
        lock.release()


def is_watched(catalog: Path) -> bool:
    import filelock

    try:
        with filelock.FileLock(f"{catalog}.watch.lock", timeout=_PROBE_S / 10):
            return False
    except filelock.Timeout:
        return True
    except OSError as error:
        raise SemsyncError(f"Cannot tell whether the catalog {catalog} is watched: {error.strerror}.") from error
