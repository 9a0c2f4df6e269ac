"""Albums on an Immich server as events."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from sqlite_utils import Database

if TYPE_CHECKING:
    from .source import ImmichAlbum


@dataclass(frozen=True)
class Immich:
    albums: Sequence[str]  # each a name, an id, or an address copied from the browser
    write: bool = False  # False only lists what would change on the server
    times: bool = True  # write corrected times
    subevents: bool = True  # keep an album for each sub-event
    retry: bool = False  # send again the times that Immich has dropped
    keys_file: str | PathLike[str] | None = None  # None: the environment, or else the default file
    name: ClassVar[str] = "immich"

    @contextmanager
    def sources(self, db: Database) -> Iterator[list["ImmichAlbum"]]:
        from . import finding, keys
        from .server import Server
        from .source import ImmichAlbum

        with closing(Server(keys.load(None if self.keys_file is None else Path(self.keys_file)))) as server:
            named = [self.albums] if isinstance(self.albums, str) else self.albums
            paths = dict.fromkeys(finding.event_path(db, server, name) for name in named)
            yield [ImmichAlbum(db, path, server, self) for path in paths]


def stored(db: Database, path: Path) -> "ImmichAlbum":
    from .source import ImmichAlbum

    return ImmichAlbum(db, path)
