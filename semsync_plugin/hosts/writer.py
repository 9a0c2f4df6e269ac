"""The one way to change a file outside the catalog: atomically, on the record, and not at all in a dry run."""

import hashlib
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from sqlite_utils import Database

from ..catalog import files, ledger, publishing
from ..catalog.database import writing
from ..catalog.ledger import Row
from ..catalog.notices import Problem
from ..errors import SemsyncError, UnreadableFile
from ..pipeline.scan import SCRATCH, stamp_at
from ..records import Change, Photo, State

CHANGED = "its original changed while it was being copied"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Writer:
    """One plugin's writes for one event. Other people's plugins need only `write`."""

    def __init__(self, db: Database, event_path: Path, plugin: str, dry_run: bool) -> None:
        self.event_path, self.dry_run = event_path, dry_run
        self.changes: list[Change] = []
        self.problems: list[Problem] = []
        self._db, self._owner = db, (event_path, plugin)
        # In a dry run, by folder: whether each path would exist by now.
        self._pretended: dict[Path, dict[Path, bool]] = defaultdict(dict)

    def write(self, path: str | os.PathLike[str], data: bytes) -> None:
        """Create or replace a file, so that `semsync undo` can put back what was there. Originals are refused."""
        path = Path(path).resolve()
        if files.is_original(self._db, path):
            raise SemsyncError(f"{path} is an original, and those are never changed.")
        now = path.read_bytes() if path.exists() else None
        if now != data:
            row = self.rows(str(path)).get("file") or Row(str(path), "file", path)
            if now is None or digest(now) not in row.state.get("digests", []):
                row.before = now
            self.note(row, digests=[digest(data), digest(now or data)])
            self.put(path, data, now)

    def restore(self, row: Row) -> None:
        """Undo `write`."""
        now = row.path.read_bytes() if row.path.exists() else None
        if now is not None and digest(now) in row.state["digests"]:
            self.put(row.path, row.before, now)
        elif now not in (None, row.before):
            self.problems.append((State.SKIPPED, row.path, "it was changed since, so it stays"))
        self.drop(row)

    def rows(self, place: str, photos: Iterable[Photo] = ()) -> dict[str, Row]:
        """By key. A photo that was catalogued anew, under another id, takes over the row for its path."""
        rows = {row.key: row for row in ledger.rows(self._db, *self._owner) if row.place == place}
        wanted = {str(photo.path): str(photo.id) for photo in photos}
        for key in rows.keys() - wanted.values():
            if (heir := wanted.get(rows[key].state.get("source", ""))) and heir not in rows:
                with writing(self._db):
                    self.drop(rows[key])
                    rows[heir] = replace(rows.pop(key), key=heir)
                    self.note(rows[heir])
        return rows

    def note(self, row: Row, **state: object) -> None:
        row.state |= state
        if not self.dry_run:
            ledger.put(self._db, *self._owner, row)

    def drop(self, row: Row) -> None:
        if not self.dry_run:
            ledger.drop(self._db, *self._owner, row)

    def name_album(self, album_id: int, name: str | None) -> str | None:
        """Record the name that a person gave an album; None takes it back. Returns the person's name that holds."""
        return publishing.choose_name(self._db, album_id, name)

    @contextmanager
    def attempt(self, path: Path) -> Iterator[None]:
        """One file's trouble is named, and does not stop the rest."""
        try:
            yield
        except UnreadableFile as error:
            self.problems.append((State.FAILED if error.passing else State.SKIPPED, path, str(error)))
        except OSError as error:
            self.problems.append((State.FAILED, path, error.strerror or str(error)))

    def exists(self, path: Path) -> bool:
        there = os.path.lexists(path)
        return self._pretended[path.parent].get(path, there) if self.dry_run else there

    def children(self, folder: Path) -> set[Path]:
        real = folder.iterdir() if folder.is_dir() else ()
        return set(filter(self.exists, {*self._pretended[folder], *real}))

    def put(self, path: Path, data: bytes | None, old: bytes | None, like: Path | None = None) -> None:
        """Turn `old` into `data`; None is no file. A new file is no more readable than `like`."""
        if data is None:
            return self.delete(path)
        if not self._really("create" if old is None else "update", path):
            return
        with self._scratch(path) as scratch:
            model = path if old is not None else like
            with scratch.open("xb") as file:
                if model:
                    _take_rights(scratch, model.stat())
                file.write(data)
                if old is not None:
                    file.flush()
                    os.fsync(file.fileno())  # or a power cut could leave neither the old bytes nor the new
            if (path.read_bytes() if os.path.lexists(path) else None) != old:
                raise OSError("another program changed it meanwhile")
            scratch.replace(path)
        self.changes.append(Change("create" if old is None else "update", path))

    def copy(self, path: Path, source: Path, sha256: str) -> None:
        """Copy a file of any size, whose bytes must have this hash."""
        action, before = "update" if self.exists(path) else "create", stamp_at(path)
        if self._really(action, path):
            with self._scratch(path) as scratch:
                with source.open("rb") as original, scratch.open("xb") as file:
                    _take_rights(scratch, source.stat())
                    hashed = hashlib.sha256()
                    while chunk := original.read(1 << 20):
                        hashed.update(chunk)
                        file.write(chunk)
                if hashed.hexdigest() != sha256:
                    raise UnreadableFile(CHANGED, passing=True)
                if stamp_at(path) != before:
                    raise OSError("another program changed it meanwhile")
                scratch.replace(path)
            self.changes.append(Change(action, path))

    def link(self, path: Path, target: str) -> None:
        action = "update" if self.exists(path) else "create"
        if self._really(action, path):
            with self._scratch(path) as scratch:
                scratch.symlink_to(target)
                scratch.replace(path)
            self.changes.append(Change(action, path))

    def make_folder(self, path: Path, name: str, data: bytes) -> None:
        """A folder that holds one file from the start."""
        if self._really("create", path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with self._scratch(path) as scratch:
                scratch.mkdir()
                (scratch / name).write_bytes(data)
                scratch.rename(path)
            self.changes.append(Change("create", path))

    def move(self, path: Path, to: Path) -> None:
        if self.exists(to):
            raise OSError(f"{to} is in the way")
        if self._really("move", path, to):
            path.rename(to)
            self.changes.append(Change("move", path, to))

    def delete(self, path: Path) -> None:
        """A file, or a folder with all that is in it."""
        if self._really("remove", path):
            with self._scratch(path) as scratch:
                path.rename(scratch)
            self.changes.append(Change("remove", path))

    def sweep(self, folder: Path) -> None:
        """Remove what a killed run left half-written."""
        for path in [] if self.dry_run else folder.glob(SCRATCH):
            _discard(path)

    def _really(self, action: str, path: Path, to: Path | None = None) -> bool:
        if self.dry_run:
            self.changes.append(Change(action, path, to))
            self._pretended[path.parent][path] = action in ("create", "update")
            if to:
                self._pretended[to.parent][to] = True
        return not self.dry_run

    @contextmanager
    def _scratch(self, beside: Path) -> Iterator[Path]:
        path = beside.with_name(SCRATCH.replace("*", os.urandom(4).hex()))
        try:
            yield path
        finally:
            _discard(path)


def _discard(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()


def _take_rights(path: Path, model: os.stat_result) -> None:
    with suppress(OSError):  # FAT and SMB have no modes, and only root may give a file away
        path.chmod(model.st_mode & 0o666 | 0o600)
        if hasattr(os, "chown"):
            os.chown(path, model.st_uid if os.geteuid() == 0 else -1, model.st_gid)
