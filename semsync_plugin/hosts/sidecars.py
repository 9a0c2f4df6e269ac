"""XMP sidecars: `<file>.xmp` beside each original, and beside each link in an album."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from ..catalog.ledger import Row
from ..clocks.status import ClockStatus
from ..errors import UnreadableFile
from ..hookspecs import hookimpl
from ..media import embedded, labels, xmp
from ..media.labels import Label
from ..pipeline.scan import scan, stamp_at
from ..records import Photo, Publication
from .names import plain
from .writer import Writer, digest

NAME = "sidecars"


class Sidecars:
    @hookimpl
    def publish(self, event: Publication, writer: Writer) -> None:
        rows = writer.rows("", event.photos)
        album_of = {photo.id: album.name for album in event.albums for photo in album.photos}
        paths = [beside(photo.path) for photo in event.photos]
        wanted = set(paths)
        for folder in {path.parent for path in wanted}:
            writer.sweep(folder)
        trace(event.path, list(rows.values()), wanted)
        for key in rows.keys() - {str(photo.id) for photo in event.photos}:
            if rows[key].path in wanted:  # another photo has taken the name, and the sidecar with it
                writer.drop(rows[key])
            else:
                withdraw(writer, rows[key], event.path)
        for photo, path in zip(event.photos, paths, strict=True):
            row = rows.get(str(photo.id)) or Row("", str(photo.id), path)
            with writer.attempt(path):
                if row.path != path:
                    _follow(writer, row, photo, wanted)
                inherit(event, photo, row, partial(beside, photo.path))
                update(writer, row, path, photo, label(event, photo, row, album_of.get(photo.id)))


def beside(path: Path) -> Path:
    return path.with_name(f"{path.name}.xmp")


def label(event: Publication, photo: Photo, row: Row, album: str | None) -> Label:
    inherited = row.state.get("inherited")
    time = datetime.fromisoformat(inherited) if inherited else photo.time
    return Label(
        photo.recorded_time, time, plain(event.name), album and plain(album), photo.clock_status is ClockStatus.MANUAL
    )


def inherit(event: Publication, photo: Photo, row: Row, labelled: Callable[[], Path]) -> None:
    """Keep the time that another catalog wrote in this sidecar or copy, until this one has a say on the photo."""
    if event.anchored or photo.time:
        row.state["inherited"] = None
    elif "inherited" not in row.state:
        with suppress(OSError, UnreadableFile):  # whoever writes the file names the trouble
            path = labelled()
            mark = labels.mark_of(xmp.Packet(read(path))) if path.suffix == ".xmp" else embedded.mark(path)
            fits = mark and labels.label_of(mark).recorded == photo.recorded_time
            row.state["inherited"] = mark.label[1] if mark and fits else None


def read(path: Path) -> bytes | None:
    if not os.path.lexists(path):
        return None
    if not path.is_file():
        raise UnreadableFile("not a plain file")
    if path.stat().st_size > xmp.MAX_BYTES:
        raise UnreadableFile(f"larger than the limit of {xmp.MAX_BYTES >> 20} MiB for a sidecar")
    return path.read_bytes()


def update(writer: Writer, row: Row, path: Path, photo: Photo, wanted: Label) -> None:
    """Merge the label into the sidecar at `path`. It is written only if it would say something else."""
    spelt, seen = labels.spelt(wanted), stamp_at(path)
    if seen and row.state.get("sidecar") == [seen, spelt]:
        return
    photo.path.stat()  # a folder that has dropped out must not fill with sidecars
    if path.is_symlink():
        raise UnreadableFile("it is a link, and links are not written through")
    old = read(path)
    packet = xmp.Packet(old)
    times = row.state.get("times", [])
    theirs = labels.correction(packet, wanted.recorded, times)
    untouched = old is not None and digest(old) in row.state.get("digests", [])
    row.before = row.before if untouched else _without_ours(old)
    labels.apply(packet, wanted, lambda: embedded.keywords_in(photo.path), theirs)
    if packet.changed:
        new = packet.to_bytes()
        times = times if theirs else labels.remembering(times, wanted)
        digests = [digest(new), digest(old)] if old else [digest(new)]
        writer.note(row, source=str(photo.path), times=times, digests=digests, sidecar=None)
        writer.put(path, new, old, like=photo.path)
        seen = stamp_at(path)
    elif old and not untouched:
        row.state["digests"] = [digest(old)]
    writer.note(row, source=str(photo.path), sidecar=[seen, spelt], corrected=bool(theirs))


def clear(writer: Writer, row: Row, path: Path) -> None:
    """Back to the very bytes that were there or, if another program has saved it since, to its part alone."""
    if (now := read(path)) is not None:
        before = row.before if digest(now) in row.state.get("digests", []) else _without_ours(now)
        if before != now:
            writer.put(path, before, now)


def trace(event_path: Path, rows: Sequence[Row], taken: Set[Path]) -> None:
    """Give the rows of sidecars whose folder was renamed their new paths, among those that are not `taken`."""
    lost = [row for row in rows if not os.path.lexists(row.path)]
    strays = defaultdict(list)
    with suppress(OSError):
        for path in {beside(event_path / name) for name in (scan(event_path).sidecars if lost else ())} - taken:
            strays[path.name].append(path)
    for row in lost:
        for path in strays[row.path.name]:
            with suppress(OSError, UnreadableFile):
                mark = labels.mark_of(xmp.Packet(read(path)))
                if mark and mark.label == (row.state.get("sidecar") or [None, None])[1]:
                    row.path = path


def withdraw(writer: Writer, row: Row, event_path: Path | None) -> None:
    """`event_path` is None for an event that the catalog has forgotten."""
    with writer.attempt(row.path):
        writer.sweep(row.path.parent)
        found = writer.exists(row.path)
        clear(writer, row, row.path)
        if not found and event_path and not any(event_path.glob("*")):
            raise OSError("its event's folder is offline or has moved. If it has moved, sync it there first")
        writer.drop(row)


def _follow(writer: Writer, row: Row, photo: Photo, wanted: set[Path]) -> None:
    """The photo was renamed. A sidecar that it left behind goes after it."""
    path = beside(photo.path)
    if row.path not in wanted and writer.exists(row.path):
        writer.sweep(row.path.parent)
        if writer.exists(path):
            clear(writer, row, row.path)
        else:
            writer.move(row.path, path)
    photo.path.stat()  # or else the old sidecar only seemed gone
    row.path = path
    writer.note(row, source=str(photo.path))


def _without_ours(data: bytes | None) -> bytes | None:
    packet = xmp.Packet(data)
    labels.strip(packet)
    return data if not packet.changed else None if packet.empty else packet.to_bytes()
