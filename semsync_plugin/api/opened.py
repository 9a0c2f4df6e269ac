"""What all of a catalog's methods share: the connection, the warm workers and the lock."""

from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..catalog import database, events
from ..catalog.events import Event
from ..pipeline.settings import Progress, Settings
from . import locks

if TYPE_CHECKING:
    from ..pipeline.workers import Workers

StrPath = str | PathLike[str]


class Opened:
    def __init__(self, path: StrPath | None = None) -> None:
        """With no path: SEMSYNC_CATALOG, or else a file in the user's data folder."""
        self.path = (database.default_path() if path is None else Path(path)).expanduser().resolve()
        self._db = database.connect(self.path)
        self._workers: dict[tuple, Workers] = {}

    def close(self) -> None:
        for workers in self._workers.values():
            workers.close()
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _event(self, event: StrPath | None) -> Event | None:
        return None if event is None else events.find(self._db, event)

    def _warm_workers(self, settings: Settings) -> "Workers":
        from ..pipeline.workers import Workers

        choice = settings.device, settings.model and Path(settings.model), settings.scheduler
        if choice not in self._workers:
            self._workers[choice] = Workers(*choice)
        return self._workers[choice]

    def _alone(self, progress: Progress) -> AbstractContextManager[None]:
        return locks.alone(self.path, progress)


def quietly(event: str, stage: str, done: int, total: int) -> None:
    pass
