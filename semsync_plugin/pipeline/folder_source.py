"""A folder as an event's source."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from ..catalog import events, files, ledger, notices
from ..errors import SemsyncError
from ..hosts import albums
from ..records import State
from . import corrections, folders, scan
from .job import Job
from .settings import Progress
from .sources import Refusal, Source, Survey

_FORGET = 'If they are gone for good: semsync undo "{name}", then semsync forget "{name}"'
_OFFLINE = f"it looks empty, as if its drive were offline, so the catalog keeps its files. {_FORGET}"
_MISSING = f"it was deleted or moved away. The catalog and the albums keep its files, should it come back. {_FORGET}"
_STRAY = (
    "it is an album folder that Semsync wrote, or a copy of one, so nothing in it is read. "
    f"Move any new photos out of it, or delete its hidden {scan.MARKER} file to have all of it read"
)


@dataclass(frozen=True)
class Folder(Source):
    db: Database
    path: Path
    albums: Path | None = None  # the albums folder, which is never read
    upload_roots: Sequence[Path] = ()  # those whose sub-folders are events
    whole: Mapping[str, str] | None = None  # from the watcher: the stamps of the files that have stopped changing

    def file(self, path: str) -> Path:
        return self.path / path

    def survey(self, progress: Progress) -> Survey | None:
        if cause := self.overlap():
            raise Refusal(cause)
        listing, trouble = self._listing()
        event = events.at(self.db, self.path) if trouble else _event(self.db, self.path, listing)
        if event is None:
            if trouble and trouble[0] is State.FAILED:
                raise SemsyncError(f"Cannot read the folder {self.path}: {trouble[2]}.")
            return None  # it was renamed, and has just been found under its new name
        if trouble and trouble[0] is State.MISSING and not files.count(self.db, event):
            events.remove(self.db, event)  # such as a "New folder" that has got its real name
            return None
        if not trouble and listing.blank and files.count(self.db, event):
            trouble = State.OFFLINE, self.path, _OFFLINE.format(name=event.name)
        if trouble:
            return Survey(event, None, [trouble])
        if self.whole is None:
            notices.replace(self.db, self.path, "waiting", [])
        else:
            listing.pending = {path for path, stamp in listing.stamps.items() if self.whole.get(path) != stamp}
        return Survey(event, listing, _strays(self.db, self.path, listing))

    def read_corrections(self, job: Job, listing: scan.Listing) -> None:
        corrections.read(job, files.entries(self.db, job.event), listing)

    def overlap(self, given: Sequence[Path] = ()) -> str | None:
        """Why the folder cannot become an event: two events that share files would fight over their sidecars."""
        folder = self.path
        if (own := events.at(self.db, folder)) and files.count(self.db, own):
            return None
        for event in events.every(self.db):
            if (relation := _nesting(folder, event.path)) and files.count(self.db, event):
                if not own and _moved(self.db, self._scan()):
                    break
                fix = "If each of its sub-folders is an event, use --each. " if event.path.parent == folder else ""
                return (
                    f'{folder} {relation} the event "{event.name}" ({event.path}), and events cannot overlap. '
                    f'{fix}To replace that event: semsync forget "{event.name}"'
                )
        for other in given:
            if relation := _nesting(folder, other):
                return f"{folder} {relation} {other}, and events cannot overlap. Name only one of them, or use --each."
        return None

    def _scan(self) -> scan.Listing:
        try:
            return scan.scan(self.path, self.albums)
        except OSError:
            return scan.Listing()

    def _listing(self) -> tuple[scan.Listing, notices.Problem | None]:
        folder, event = self.path, events.at(self.db, self.path)
        try:
            listing = scan.scan(folder, self.albums)
        except FileNotFoundError:
            deleted = folder.parent in self.upload_roots and folders.has_events(folder.parent)
            state, cause = (State.MISSING, _MISSING) if deleted else (State.OFFLINE, _OFFLINE)
            return scan.Listing(), (state, folder, cause.format(name=event and event.name))
        except OSError as error:
            if not event and folder.parent in self.upload_roots:
                events.add(self.db, folder)  # to report it by, and go on with the others
            return scan.Listing(), (State.FAILED, folder, error.strerror or str(error))
        return listing, None


def _event(db: Database, folder: Path, listing: scan.Listing) -> events.Event:
    if event := events.at(db, folder):
        return event
    return events.move(db, event, folder) if (event := _moved(db, listing)) else events.add(db, folder)


def _moved(db: Database, listing: scan.Listing) -> events.Event | None:
    """A folder that has gone, and whose files lie here under the same names and sizes, was moved or renamed."""
    here = {(path, scan.size_in(stamp)) for path, stamp in listing.stamps.items()}
    for event in events.every(db):
        if event.path.is_absolute() and not event.path.exists():
            there = {(entry.path, scan.size_in(entry.stamp)) for entry in files.entries(db, event)}
            if len(there & here) > len(there) / 2:
                return event
    return None


def _strays(db: Database, folder: Path, listing: scan.Listing) -> list[notices.Problem]:
    """Album folders outside every albums folder. One that held other things already has no marker to say so."""
    roots = ledger.places(db, albums.NAME) if listing.marked else []
    marked = [folder / path for path in listing.marked]
    return [(State.SKIPPED, path, _STRAY) for path in marked if not any(map(path.resolve().is_relative_to, roots))]


def _nesting(folder: Path, other: Path) -> str | None:
    return "contains" if folder in other.parents else "lies inside" if other in folder.parents else None
