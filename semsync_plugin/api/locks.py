"""Who may work on a catalog. The locks are the operating system's, so a killed process leaves none behind."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import SemsyncError
from ..pipeline.settings import HOSTS, Progress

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
def watching(catalog: Path, kind: str = "watch") -> Iterator[None]:
    """There may be one watcher of each kind: for folders, and for each host."""
    import filelock

    lock = filelock.FileLock(f"{catalog}.{kind}.lock")
    try:
        lock.acquire(timeout=_PROBE_S)
    except filelock.Timeout:
        command, things = ("watch", "folders") if kind == "watch" else (f"{kind} watch", "albums")
        raise SemsyncError(
            f"Another semsync {command} is already running on the catalog {catalog}. "
            f"Give that one all the {things}, or this one a --catalog of its own."
        ) from None
    try:
        yield
    finally:
        lock.release()


def is_watched(catalog: Path) -> bool:
    paths = (Path(f"{catalog}.{kind}.lock") for kind in ("watch", *HOSTS))
    return any(_is_held(path, catalog) for path in paths if path.exists())


def _is_held(path: Path, catalog: Path) -> bool:
    import filelock

    try:
        with filelock.FileLock(path, timeout=_PROBE_S / 10):
            return False
    except filelock.Timeout:
        return True
    except OSError as error:
        raise SemsyncError(f"Cannot tell whether the catalog {catalog} is watched: {error.strerror}.") from error
