"""Which folders are events."""

# ruff: noqa: PTH110, PTH112 (pathlib's tests raise on a stale mount)
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sqlite_utils import Database

from ..catalog import events
from ..catalog.notices import Problem
from ..errors import SemsyncError
from ..records import State
from ..text import printable
from . import scan


def roots(folders: Sequence[Path], known: Sequence[Path] = ()) -> list[Path]:
    """Real paths, once each. A folder may be absent only if it is, or directly holds, one of the `known` events."""
    found = []
    for folder in (folder.expanduser() for folder in folders):
        real = folder.resolve()
        if not os.path.isdir(real) and not any(real in (path, path.parent) for path in known):
            raise SemsyncError(f"{folder} is not a folder." if folder.exists() else f"There is no folder {folder}.")
        if scan.is_output(real):
            raise SemsyncError(f"{folder} holds albums that Semsync wrote. Name the folder with the originals.")
        if not scan.is_utf8(str(real)):
            raise SemsyncError(f"Cannot read the folder {printable(real)}: {scan.MISNAMED}.")
        found.append(real)
    return list(dict.fromkeys(found))


def resolve(db: Database, folders: Sequence[Path], each: bool, albums: Path | None) -> list[Path]:
    """For one pass, which stops at a root that it cannot list."""
    for root in folders if each else []:
        for _, path, cause in problems(root):
            raise SemsyncError(f"Cannot read the folder {printable(path)}: {cause}.")
    return watched(db, folders, each, albums)


def problems(root: Path) -> list[Problem]:
    """What keeps an upload root's sub-folders from being events."""
    try:
        return [(State.SKIPPED, path, scan.MISNAMED) for path in _inside(root) if not scan.is_utf8(str(path))]
    except OSError as error:
        return [(State.OFFLINE, root, error.strerror or str(error))]


def watched(db: Database, folders: Sequence[Path], each: bool, albums: Path | None) -> list[Path]:
    """The events' folders. With `each`: the sub-folders that are there, then those that only the catalog still has."""
    if not each:
        return list(folders)
    found = []
    for root in folders:
        with suppress(OSError):
            found += _inside(root)
    found += [event.path for event in events.every(db) if event.path.parent in folders]
    return [
        path for path in dict.fromkeys(found) if path != albums and scan.is_utf8(str(path)) and not scan.is_output(path)
    ]


def has_events(root: Path) -> bool:
    with suppress(OSError):
        return any(not scan.is_output(path) for path in _inside(root))
    return False


def _inside(root: Path) -> list[Path]:
    """A link that leads nowhere may be an event on a drive that is offline."""
    with os.scandir(root) as found:
        named = [Path(child) for child in found if not scan.ignored(child.name)]
    return [Path(os.path.realpath(path)) for path in sorted(named) if os.path.isdir(path) or not os.path.exists(path)]
