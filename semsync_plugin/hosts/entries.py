"""Finding our links and copies in an event's albums, wherever people or a killed run left them."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..catalog.ledger import Row
from ..errors import UnreadableFile
from ..media import embedded, labels, photos, xmp
from ..records import Photo
from . import names, sidecars
from .folders import Folder
from .writer import digest


@dataclass
class Entry:
    """A link or a copy. Its row's state holds, each twice while it is being changed:

    `names`, what we called it; `albums`, the tokens of where we put it; `prints`, what we put there.
    """

    row: Row
    path: Path
    album: Folder | None  # None in a folder that a person made
    edited: bool = False  # a person has saved something else under its name

    @property
    def renamed(self) -> bool:
        return self.path.name not in self.row.state["names"]

    @property
    def plain(self) -> bool:
        """Whether it is a copy of the original's very bytes, with its label in a sidecar."""
        return (self.row.state.get("copy") or [])[1:] == [None]

    def labelled(self) -> Path:
        """The file that holds its label."""
        return sidecars.beside(self.path) if self.plain or self.path.is_symlink() else self.path

    @property
    def moved(self) -> bool:
        return self.album is None or self.album.token not in self.row.state["albums"]


def link_print(target: str) -> str:
    return f"link:{target}"


def link_target(path: Path) -> str | None:
    """None if it is no link."""
    with suppress(OSError):
        return os.readlink(path)  # noqa: PTH115 (a Path for each link would cost more than the call)
    return None


def copy_print(data: bytes) -> str:
    return f"{len(data)}:{digest(data)}"


def plain_print(photo: Photo) -> str:
    return f"{photo.path.stat().st_size}:{photo.sha256}"


def copy_stamp(path: Path) -> str:
    """Without the change time, which a rename moves."""
    status = path.lstat()
    return f"{status.st_size}:{status.st_mtime_ns}"


def locate(rows: Mapping[str, Row], albums: Sequence[Folder], paths: Sequence[Path]) -> dict[str, Entry]:
    """By key: first where they should be, then by content anywhere, then whatever has taken their place."""
    album_at = {album.path: album for album in albums}
    free = {path for path in paths if not path.name.endswith(".xmp")}
    found: dict[str, Entry] = {}

    def take(row: Row, candidates: Iterable[Path], edited: bool = False) -> None:
        for path in () if row.key in found else candidates:
            if path in free and (edited or _is(row, path)):
                free.remove(path)
                found[row.key] = Entry(row, path, album_at.get(path.parent), edited)
                return

    for row in rows.values():
        take(row, places(row, albums))
    if lost := [row for key, row in rows.items() if key not in found]:
        alike = defaultdict(list)
        for path in sorted(free):
            alike[link_print(str(path.readlink())) if path.is_symlink() else str(path.stat().st_size)].append(path)
        for row in lost:
            # An edited file in its own place comes first: an untouched one elsewhere is then a person's spare.
            take(row, places(row, albums) if row.state.get("made") else (), edited=True)
            for own in row.state["prints"]:
                take(row, alike[own] + alike[own.partition(":")[0]])
    return found


def places(row: Row, albums: Sequence[Folder]) -> Iterator[Path]:
    """Where the ledger has had it lately. The first is nearly always right, and costs no search."""
    yield row.path
    known = dict.fromkeys([*row.state["names"], row.path.name])
    yield from (album.path / name for album in albums if album.token in row.state["albums"] for name in known)


def adopt(place: str, wanted: Sequence[Photo], albums: Sequence[Folder], paths: Sequence[Path]) -> dict[str, Entry]:
    """Recognise among `paths` what another catalog made for these photos."""
    album_at = {album.path: album for album in albums}
    by_source: dict[str, list[Photo]] = defaultdict(list)
    for photo in wanted:
        by_source[os.path.normpath(photo.path)].append(photo)
        by_source[photo.sha256].append(photo)
    found: dict[str, Entry] = {}
    for path in paths:
        if (album := album_at.get(path.parent)) and not path.name.endswith(".xmp"):
            with suppress(OSError, UnreadableFile):
                source = _source(path)
                number = names.number_in(path.name) or 0
                owners = [photo for photo in by_source.get(source, []) if str(photo.id) not in found]
                if owners:
                    photo = max(owners, key=lambda photo: names.entry(number, photo) == path.name)
                    state = {"names": [names.entry(number, photo)], "albums": [album.token], "made": True}
                    row = Row(place, str(photo.id), path, state | _as_made(path, photo))
                    found[row.key] = Entry(row, path, album, edited=not _is(row, path))
    return found


def _source(path: Path) -> str:
    """The original's path for a link of ours, its hash for a copy."""
    if path.is_symlink():
        ours = names.number_in(path.name) or _has_our_sidecar(path)
        return os.path.normpath(path.parent / path.readlink()) if ours else ""
    if not path.is_file():
        return ""
    if mark := embedded.mark(path):
        return mark.source or ""
    return _sha256(path) if _has_our_sidecar(path) else ""


def _has_our_sidecar(path: Path) -> bool:
    return labels.mark_of(xmp.Packet(sidecars.read(sidecars.beside(path)))) is not None


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _as_made(path: Path, photo: Photo) -> dict[str, object]:
    if path.is_symlink():
        return {"prints": [link_print(str(path.readlink()))]}
    if not (mark := embedded.mark(path)):
        return {"prints": [plain_print(photo)], "copy": [photo.sha256, None], "stamp": copy_stamp(path)}
    label = labels.label_of(mark)
    data = embedded.copy(photos.read_bytes(photo.path), label, photo.sha256)
    ours = [] if label.by_hand else labels.remembering([], label)
    return {"prints": [copy_print(data)], "copy": [photo.sha256, mark.label], "times": ours}


def _is(row: Row, path: Path) -> bool:
    if (target := link_target(path)) is not None:
        return link_print(target) in row.state["prints"] or link_print(str(Path(target))) in row.state["prints"]
    if not path.is_file() or not any(own.startswith(f"{path.stat().st_size}:") for own in row.state["prints"]):
        return False
    unchanged = path.name == row.path.name and copy_stamp(path) == row.state.get("stamp")
    return unchanged or f"{path.stat().st_size}:{_sha256(path)}" in row.state["prints"]
