"""Where an event's files come from: a folder, or an album on a host such as Immich.

A new host is a module in hosts/, named in HOSTS, with a `Host`, a `Source`, and a function `stored` as `at` calls it.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

from sqlite_utils import Database

from ..errors import SemsyncError
from .settings import Progress

if TYPE_CHECKING:
    from ..catalog.events import Event
    from ..catalog.notices import Problem
    from ..hosts.writer import Writer
    from ..records import Publication
    from .job import Job
    from .scan import Listing


class Refusal(SemsyncError):
    """This source cannot become an event. Others go on."""


@dataclass(frozen=True)
class Survey:
    event: "Event"
    listing: "Listing | None"  # None if the source is offline or has gone, so that the catalog stays as it is
    problems: Sequence["Problem"]


class Source(ABC):
    host: ClassVar[str | None] = None  # None for a folder, whose writes are the plugins' job
    path: Path  # the event's

    @abstractmethod
    def survey(self, progress: Progress) -> Survey | None:
        """Find or add the event, and list its files. None if there is no event here after all."""

    @abstractmethod
    def file(self, path: str) -> Path:
        """Where a listed file's picture lies on this computer. It needs no network, and may be called from threads."""

    @abstractmethod
    def read_corrections(self, job: "Job", listing: "Listing") -> None:
        """Store the times that people have set outside Semsync, once the listed files are catalogued."""

    def publish(self, event: "Publication", writer: "Writer", progress: Progress) -> None:  # noqa: B027
        """Bring the host in line with the event."""

    def withdraw(self, writer: "Writer") -> None:  # noqa: B027
        """Undo `publish`. It is called if the ledger has a row from that, also for an event that was forgotten."""

    def forget(self) -> None:  # noqa: B027
        """The event has left the catalog."""


class Host(Protocol):
    """Some of a host's albums, and what to do with them."""

    @property
    def name(self) -> str: ...

    def sources(self, db: Database) -> AbstractContextManager[Sequence[Source]]:
        """Connects for one pass."""


def at(db: Database, path: Path) -> Source:
    """The source of the event that has, or had, this path."""
    if path.is_absolute():
        from .folder_source import Folder

        return Folder(db, path)
    return import_module(f"..hosts.{path.name.partition(':')[0]}", __package__).stored(db, path)
