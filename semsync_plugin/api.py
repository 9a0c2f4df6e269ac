"""The catalog object behind every front end."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from .catalog import database, events, queries
from .errors import SemsyncError
from .pipeline.settings import Progress, Settings
from .records import EventReport, File, GalleryClock, GalleryConnection, SubEvent

if TYPE_CHECKING:
    from .pipeline.workers import Workers

StrPath = str | PathLike[str]


class Catalog:
    """A catalog file, created if need be. Use it from one thread; other threads and processes open their own.

    Wherever a method takes an `event`, that is its name or its folder.
    """

    def __init__(self, path: StrPath | None = None) -> None:
        """With no path: SEMSYNC_CATALOG, or else a file in the user's data folder."""
        self.path = (database.default_path() if path is None else Path(path)).expanduser().resolve()
        self._db = database.connect(self.path)
        self._workers: Workers | None = None

    def sync(
        self, *folders: StrPath, each: bool = False, settings: Settings | None = None, progress: Progress | None = None
    ) -> list[EventReport]:
        """Bring these events up to date. With `each`, every sub-folder of them is an event."""
        from .pipeline import folders as event_folders
        from .pipeline import run

        settings, progress = settings or Settings(), progress or _quietly
        paths = event_folders.resolve([Path(folder) for folder in folders], each)
        workers = self._warm_workers(settings)
        with self._alone(progress):
            return run.sync(self._db, paths, settings, workers, progress)

    def query(self, *terms: str) -> list[File]:
        """The files for which every `field:value` term holds, in corrected order."""
        return queries.files(self._db, terms)

    def clocks(self, event: StrPath | None = None) -> list[GalleryClock]:
        """One record a gallery."""
        return queries.clocks(self._db, self._event(event))

    def connections(self, event: StrPath | None = None) -> list[GalleryConnection]:
        """One record for each pair of galleries that have matches, strongest first."""
        return queries.connections(self._db, self._event(event))

    def subevents(self, event: StrPath | None = None) -> list[SubEvent]:
        """In order of time."""
        return queries.subevents(self._db, self._event(event))

    def forget(self, event: StrPath) -> None:
        """Take an event out of the catalog. Its files are not touched."""
        with self._alone(_quietly):
            events.remove(self._db, events.find(self._db, event))

    def close(self) -> None:
        if self._workers:
            self._workers.close()
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _event(self, event: StrPath | None) -> events.Event | None:
        return None if event is None else events.find(self._db, event)

    def _warm_workers(self, settings: Settings) -> "Workers":
        from .pipeline.workers import Workers

        if not self._workers or self._workers.choice != (settings.device, settings.model):
            if self._workers:
                self._workers.close()
            self._workers = Workers(settings.device, settings.model and Path(settings.model))
        if settings.device == "cuda":
            _ = self._workers.device  # refuse before any work if there is none
        return self._workers

    @contextmanager
    def _alone(self, progress: Progress) -> Iterator[None]:
        """One process at a time runs the stages; the others wait their turn."""
        import filelock

        lock = filelock.FileLock(f"{self.path}.lock")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            progress(self.path.name, "Waiting for another run", 0, 1)
            lock.acquire()
            progress(self.path.name, "Waiting for another run", 1, 1)
        try:
            yield
        except sqlite3.OperationalError as error:
            raise SemsyncError(f"Cannot write to the catalog {self.path}: {error}.") from error
        finally:
            lock.release()


def _quietly(event: str, stage: str, done: int, total: int) -> None:
    pass
