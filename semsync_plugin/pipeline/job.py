"""What every stage is handed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from sqlite_utils import Database

from ..catalog.events import Event
from ..records import Work
from . import sources
from .settings import Progress, Settings
from .workers import Workers

_T = TypeVar("_T")


@dataclass
class Job:
    """One pass over one event."""

    db: Database
    event: Event
    settings: Settings
    workers: Workers
    progress: Progress
    work: Work = field(default_factory=Work)
    complete: bool = True  # False once a file has changed under the run, which must then be repeated

    @cached_property
    def source(self) -> sources.Source:
        """For the files' bytes. It asks no server."""
        return sources.at(self.db, self.event.path)

    def track(self, stage: str, items: Iterable[_T], total: int) -> Iterator[_T]:
        if total:
            self.progress(self.event.name, stage, 0, total)
        for done, item in enumerate(items, start=1):
            yield item
            self.progress(self.event.name, stage, done, total)
