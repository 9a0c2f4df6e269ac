"""Listing the photos and videos in an event's folder."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..media import dating, formats, video
from ..media.metadata import Metadata
from ..text import printable

MARKER = ".semsync-album"  # in each folder that Semsync writes
ROOT_TOKEN = "albums"  # in the marker of an albums folder itself
SCRATCH = ".semsync-*.tmp"  # a file or folder that Semsync is writing
MISNAMED = "its name is not valid UTF-8: rename it"
# Thumbnails and waste bins of file servers and desktops. Names that start with a dot are ignored too.
_IGNORED = frozenset(
    {"@eadir", "@recycle", "@recently-snapshot", "@__thumb", "#recycle", "#snapshot", "$recycle.bin", "__macosx"}
    | {"system volume information", "lost+found"}
)
_SUFFIXES = formats.PHOTO_SUFFIXES | video.SUFFIXES


@dataclass
class Listing:
    """Paths are within the event, with / between folders."""

    stamps: dict[str, str] = field(default_factory=dict)  # of the photos and videos
    problems: dict[str, str] = field(default_factory=dict)  # the cause, for what cannot be read
    sidecars: dict[str, str] = field(default_factory=dict)  # their stamps, by the photo's path
    json_files: dict[str, str] = field(default_factory=dict)  # their stamps; some may be Google Takeout's
    metadata: dict[str, Metadata] = field(default_factory=dict)  # a host's word, where it gives only previews
    pending: set[str] = field(default_factory=set)  # photos that may not be whole yet
    marked: list[str] = field(default_factory=list)  # album folders that are in no marked albums folder
    blank: bool = True  # nothing at all is there, as when a network mount has dropped out

    @cached_property
    def fingerprint(self) -> str:
        return _digest([self.stamps, self.problems, self.sidecars, self.json_files, self.marked, self.blank])

    def takeouts(self) -> dict[str, str]:
        """The Takeout file of each photo or video that has one."""
        names = defaultdict(list)
        for path in [*self.stamps, *self.json_files] if self.json_files else []:
            folder, slash, name = path.rpartition("/")
            names[folder + slash].append(name)
        return {at + name: at + own for at in names for name, own in dating.takeout_files(names[at]).items()}

    def hides(self, path: str) -> bool:
        """Whether the file may still be there, though it was not listed."""
        parts = path.split("/")
        return any("/".join(parts[:depth]) in self.problems for depth in range(1, len(parts) + 1))


def ignored(name: str) -> bool:
    return name.startswith(".") or name.lower() in _IGNORED


def is_utf8(name: str) -> bool:
    return not any("\ud800" <= c <= "\udfff" for c in name)


def size_in(stamp: str) -> int:
    return int(stamp.partition(":")[0])


def modified_s_in(stamp: str) -> float:
    return int(stamp.split(":")[1]) / 1e9


def stamp_at(path: Path) -> str | None:
    try:
        return stamp(path.stat())
    except OSError:
        return None


def is_output(folder: Path) -> bool:
    return os.path.lexists(folder / MARKER)


def _is_albums_root(folder: Path) -> bool:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return (folder / MARKER).is_file() and json.loads((folder / MARKER).read_bytes())["token"] == ROOT_TOKEN
    return False


def outline(folder: Path) -> str:
    """Changes when anything below an event's album folder is renamed, added or removed, or a sidecar is saved."""
    return _digest(
        (parent, sorted(names), [stamp_at(Path(parent, name)) for name in sorted(names) if name.endswith(".xmp")])
        for parent, _, names in os.walk(folder)
    )


def _digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(parts)).encode()).hexdigest()


def stamp(status: os.stat_result) -> str:
    """Changes whenever the file does. Some editors put the modification time back, but none can the change time."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def scan(folder: Path, albums: Path | None = None) -> Listing:
    """Leaves out the `albums` folder. Raises OSError only if the folder itself cannot be listed."""
    listing = Listing()
    _walk(folder, "", (folder.resolve(),), albums, listing)
    return listing


def _walk(folder: Path, prefix: str, above: tuple[Path, ...], albums: Path | None, listing: Listing) -> None:
    with os.scandir(folder) as found:
        children = [child for child in found if not ignored(child.name)]
    children = [child for child in children if above[-1] / child.name != albums]
    listing.blank &= all(child.is_dir(follow_symlinks=False) and is_output(Path(child)) for child in children)
    for child in sorted(children, key=lambda child: child.name):
        path, suffix = prefix + child.name, Path(child.name).suffix.lower()
        try:
            if child.name.endswith(".xmp") and (seen := stamp_at(Path(child))):
                listing.sidecars[path.removesuffix(".xmp")] = seen
            if suffix == ".json" and child.is_file():
                listing.json_files[path] = stamp(child.stat())
            if not child.is_dir() and suffix not in _SUFFIXES:
                continue
            if not is_utf8(child.name):
                listing.problems[printable(path)] = MISNAMED
            elif child.is_dir():
                real = Path(child.path).resolve()
                circular = any(parent.is_relative_to(real) for parent in above)
                if circular or (albums and real.is_relative_to(albums)):
                    continue
                if not is_output(real):
                    _walk(Path(child.path), f"{path}/", (*above, real), albums, listing)
                elif not any(map(_is_albums_root, (real, *real.parents))):
                    listing.marked.append(path)
            elif (status := child.stat()) and child.is_file():
                listing.stamps[path] = stamp(status)
        except OSError as error:
            listing.problems[path] = error.strerror or str(error)
