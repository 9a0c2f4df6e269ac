"""An event's files."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from sqlite_utils import Database

from ..media.metadata import Metadata
from . import galleries
from .contents import FIELDS
from .events import Event

# A file has its own time and place, which its name or a file beside it may supply. By field, the column in `files`.
_OWN = {name: name for name in ("recorded_s", "time_source", "precision_s", "in_utc", "latitude", "longitude")}
_OWN["utc_offset_s"] = "recorded_utc_offset_s"
_METADATA = ", ".join(f"files.{_OWN[name]}" if name in _OWN else f"contents.{name}" for name in FIELDS)
_PREVIEWED = "+"


@dataclass(frozen=True)
class Entry:
    """A catalogued file."""

    id: int
    path: str  # within the event
    stamp: str
    sha256: str
    picture_id: int
    picture: str
    gallery_id: int
    contributor: str
    camera: str | None
    metadata: Metadata
    at_s: float | None = None  # set where this stands for one key frame of a video: how far into it

    @property
    def previewed(self) -> bool:
        """Whether only a host's still preview is at hand, and the metadata is the host's word."""
        return _PREVIEWED in self.sha256

    @cached_property
    def parsed(self) -> PurePosixPath:
        return PurePosixPath(self.path)

    @property
    def file_sha256(self) -> str:
        """Of the bytes that are at hand."""
        return self.sha256.partition(_PREVIEWED)[0]


def preview_key(sha256: str, metadata: Metadata) -> str:
    """Stands in for a content's `sha256`, since equal previews may be those of files with different tags."""
    return f"{sha256}{_PREVIEWED}{hashlib.sha256(repr(metadata).encode()).hexdigest()[:16]}"


def entries(db: Database, event: Event) -> list[Entry]:
    rows = db.execute(
        f"""SELECT files.id, path, stamp, sha256, picture_id, digest, gallery_id, contributor, camera, {_METADATA}
        FROM files JOIN contents USING (sha256) JOIN pictures ON pictures.id = picture_id
        JOIN galleries ON galleries.id = gallery_id WHERE files.event_id = ? ORDER BY path""",
        [event.id],
    )
    return [Entry(*row[:9], metadata=Metadata(*row[9:])) for row in rows]  # type: ignore[misc]


def moments(db: Database, entries: Sequence[Entry]) -> list[Entry]:
    """The entries, with each video replaced by one for each of its key frames, in order."""
    frames = defaultdict(list)
    for sha256, at_s, picture_id, picture in db.execute(
        """SELECT sha256, at_s, picture_id, digest FROM frames JOIN pictures ON pictures.id = picture_id
        WHERE sha256 IN (SELECT value FROM json_each(?)) ORDER BY at_s""",
        [json.dumps([entry.sha256 for entry in entries if entry.at_s is None])],
    ):
        frames[sha256].append({"at_s": at_s, "picture_id": picture_id, "picture": picture})
    found = []
    for entry in entries:
        own = frames[entry.sha256] if entry.at_s is None else []
        found += [replace(entry, **frame) for frame in own] or [entry]
    return found


def locate(db: Database, file_id: int) -> tuple[Path, str] | None:
    """Its event's path, and its own within that."""
    query = "SELECT events.path, files.path FROM files JOIN events ON events.id = event_id WHERE files.id = ?"
    found = db.execute(query, [file_id]).fetchone()
    return found and (Path(found[0]), found[1])


def count(db: Database, event: Event) -> int:
    return db.table("files").count_where("event_id = ?", [event.id])


def stamps(db: Database, event: Event) -> dict[str, str]:
    """By path, of each file that has been read, with or without success."""
    query = " UNION ALL ".join(
        f"SELECT path, stamp FROM {table} WHERE event_id = :id" for table in ("files", "skipped")
    )
    return dict(db.execute(query, {"id": event.id}))


def is_original(db: Database, path: Path) -> bool:
    query = "SELECT 1 FROM events JOIN files ON event_id = events.id WHERE events.path = ? AND files.path = ?"
    return any(db.execute(query, [str(up), path.relative_to(up).as_posix()]).fetchone() for up in path.parents)


def put(db: Database, event: Event, path: str, stamp: str, sha256: str, file_id: int | None) -> None:
    """Catalogue a file whose content is stored, as a new one or in the place of `file_id`. `date` must follow."""
    gallery_id = galleries.home(db, event, path, sha256)
    own = ", ".join(_OWN.values())
    db.execute(
        f"""INSERT INTO files (id, event_id, path, stamp, sha256, gallery_id, {own})
        SELECT ?, ?, ?, ?, sha256, ?, {", ".join(_OWN)} FROM contents WHERE sha256 = ?
        ON CONFLICT (id) DO UPDATE SET (path, stamp, sha256, gallery_id, takeout)
        = (excluded.path, excluded.stamp, excluded.sha256, excluded.gallery_id, NULL)""",
        [file_id, event.id, path, stamp, gallery_id, sha256],
    )


def takeouts(db: Database, event: Event) -> dict[str, str | None]:
    """By path, what `date` was last told; None if it is yet to be called."""
    return dict(db.execute("SELECT path, takeout FROM files WHERE event_id = ?", [event.id]))


def said_by_content(db: Database, event: Event, path: str) -> Metadata:
    columns = ", ".join(f"contents.{name}" for name in FIELDS)
    query = f"SELECT {columns} FROM files JOIN contents USING (sha256) WHERE event_id = ? AND path = ?"
    return Metadata(*db.execute(query, [event.id, path]).fetchone())


def date(db: Database, event: Event, path: str, metadata: Metadata, takeout: str | None) -> None:
    """Set a file's own time and place. If they change, the event's results no longer hold."""
    own, values = f"({', '.join(_OWN.values())})", [getattr(metadata, name) for name in _OWN]
    marks, where = f"({', '.join('?' * len(values))})", "WHERE event_id = ? AND path = ?"
    query = f"UPDATE files SET {own} = {marks} {where} AND {own} IS NOT {marks}"
    if db.execute(query, [*values, event.id, path, *values]).rowcount:
        db.execute("UPDATE events SET solved_for = NULL WHERE id = ?", [event.id])
    db.execute(f"UPDATE files SET takeout = ? {where}", [takeout, event.id, path])


def remove(db: Database, file_ids: Iterable[int]) -> None:
    db.conn.executemany("DELETE FROM files WHERE id = ?", [[file_id] for file_id in file_ids])
