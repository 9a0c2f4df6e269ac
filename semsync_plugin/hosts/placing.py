"""Making, moving and removing one entry of an album. The ledger hears of each step before it is taken."""

import errno
import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..clocks.status import ClockStatus
from ..errors import SemsyncError, UnreadableFile
from ..media import embedded, formats, labels, photos, xmp
from ..media.labels import Label
from ..records import Photo
from . import entries, sidecars
from .entries import Entry
from .folders import Folder
from .writer import CHANGED, Writer, digest

_NO_LINKS = (errno.EPERM, errno.EOPNOTSUPP, errno.ENOSYS)
_WINDOWS_NO_PRIVILEGE = 1314


def fetch_sidecar(writer: Writer, entry: Entry, albums: Sequence[Folder]) -> None:
    """Bring back a sidecar that was left behind when its link was renamed or moved."""
    if not writer.exists(wanted := sidecars.beside(entry.path)):
        for path in entries.places(entry.row, albums):
            if not writer.exists(path) and writer.exists(sidecars.beside(path)):
                return writer.move(sidecars.beside(path), wanted)


def free(writer: Writer, path: Path, own: Path | None = None) -> Path:
    """The path or, if something other than `own` is there, a numbered one."""
    numbered = (path.with_stem(f"{path.stem} ({number})") if number > 1 else path for number in count(1))
    # A sidecar with no photo is in the way only of another sidecar.
    brings_one = own is not None and writer.exists(sidecars.beside(own))
    return next(
        p for p in numbered if p == own or not (writer.exists(p) or (brings_one and writer.exists(sidecars.beside(p))))
    )


def move(writer: Writer, entry: Entry, album: Folder, name: str) -> None:
    """Into this album under this name, except as far as a person has decided otherwise."""
    row, renamed = entry.row, entry.renamed
    if entry.moved or (entry.album is album and (renamed or entry.path.name == name)):
        return
    if (to := free(writer, album.path / (entry.path.name if renamed else name), entry.path)) == entry.path:
        return
    given = row.state["names"] if renamed else [to.name]
    tokens = [album.token]
    row.path = entry.path
    writer.note(row, names=[*given, *row.state["names"]][:4], albums=[*tokens, *row.state["albums"]][:4])
    if writer.exists(sidecars.beside(entry.path)):
        writer.move(sidecars.beside(entry.path), sidecars.beside(to))
    writer.move(entry.path, to)
    entry.path, entry.album, row.path = to, album, to
    writer.note(row, names=given, albums=tokens)


def fill(writer: Writer, entry: Entry, photo: Photo, label: Label, copies: bool) -> None:
    """Make the entry, or bring it up to date where it lies."""
    if not entry.edited:
        (_copy if copies else _link)(writer, entry, photo, label)
    if not copies or entry.plain:
        with writer.attempt(sidecar := sidecars.beside(entry.path)):
            sidecars.update(writer, entry.row, sidecar, photo, label)
    elif entry.row.state.get("digests"):
        sidecars.clear(writer, entry.row, sidecars.beside(entry.path))
        writer.note(entry.row, digests=[], sidecar=None)


def remove(writer: Writer, entry: Entry) -> None:
    with writer.attempt(sidecars.beside(entry.path)):
        sidecars.clear(writer, entry.row, sidecars.beside(entry.path))
    if not entry.edited:
        writer.delete(entry.path)


def _link(writer: Writer, entry: Entry, photo: Photo, label: Label) -> None:
    target = os.path.relpath(photo.path, entry.path.parent)
    if (now := entries.link_target(entry.path)) and (now == target or Path(now) == Path(target)):
        return
    _announce(writer, entry, photo, own := entries.link_print(target))
    try:
        writer.link(entry.path, target)
    except OSError as error:
        if error.errno in _NO_LINKS or getattr(error, "winerror", None) == _WINDOWS_NO_PRIVILEGE:
            raise SemsyncError(f"its file system takes no symbolic links ({error.strerror}). Use --copies.") from error
        raise
    writer.note(entry.row, prints=[own], made=True)


def _copy(writer: Writer, entry: Entry, photo: Photo, label: Label) -> None:
    made_from = [photo.sha256, labels.spelt(label)]
    is_copy = entry.path.is_file() and not entry.path.is_symlink()
    if is_copy and entry.row.state.get("copy") in (made_from, [photo.sha256, None]):
        return
    if (data := _labelled(photo, label)) is None:
        return _plain_copy(writer, entry, photo)
    # A manager that opens the copy repeats its time in a sidecar, which is then no correction.
    if not _is_corrected(entry, photo):
        entry.row.state["times"] = labels.remembering(entry.row.state.get("times", []), label)
    _announce(writer, entry, photo, own := entries.copy_print(data))
    if entry.path.is_symlink():
        writer.delete(entry.path)
    writer.put(entry.path, data, entry.path.read_bytes() if is_copy else None, like=photo.path)
    _made(writer, entry, own, made_from)


def _labelled(photo: Photo, label: Label) -> bytes | None:
    """None where the label cannot safely be put inside."""
    if photos.format_of(photo.path) not in formats.PLAIN:
        return None
    original = photos.read_bytes(photo.path)
    if digest(original) != photo.sha256:
        raise UnreadableFile(CHANGED, passing=True)
    with suppress(UnreadableFile):
        return embedded.copy(original, label, photo.sha256)
    return None


def _plain_copy(writer: Writer, entry: Entry, photo: Photo) -> None:
    _announce(writer, entry, photo, own := entries.plain_print(photo))
    writer.copy(entry.path, photo.path, photo.sha256)
    _made(writer, entry, own, [photo.sha256, None])


def _made(writer: Writer, entry: Entry, own: str, made_from: list) -> None:
    stamp = None if writer.dry_run else entries.copy_stamp(entry.path)
    writer.note(entry.row, prints=[own], made=True, copy=made_from, stamp=stamp)


def _is_corrected(entry: Entry, photo: Photo) -> bool:
    """Whether the entry's own sidecar holds a person's time, or may."""
    try:
        packet = xmp.Packet(sidecars.read(sidecars.beside(entry.path)))
        return labels.correction(packet, photo.recorded_time, entry.row.state.get("times", [])) is not None
    except (OSError, UnreadableFile):
        return photo.clock_status is ClockStatus.MANUAL


def _announce(writer: Writer, entry: Entry, photo: Photo, own: str) -> None:
    prints = list(dict.fromkeys([own, *entry.row.state["prints"]]))
    writer.note(entry.row, source=str(photo.path), prints=prints, copy=None, stamp=None)
