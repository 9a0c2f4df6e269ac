"""Files, their contents and their galleries."""

import hashlib
import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from sqlite_utils import Database

from ..media.content import Content
from ..media.metadata import Metadata
from ..times import DAY
from .database import writing
from .events import Event

KEEP_UNUSED_DAYS = 30  # so that files which come back, or turn up in another event, cost no work
# A file has its own time and place, which its name or a file beside it may supply. By field, the column in `files`.
_OWN = {name: name for name in ("recorded_s", "time_source", "precision_s", "in_utc", "latitude", "longitude")}
_OWN["utc_offset_s"] = "recorded_utc_offset_s"
_FIELDS = [field.name for field in fields(Metadata)]
_METADATA = ", ".join(f"files.{_OWN[name]}" if name in _OWN else f"contents.{name}" for name in _FIELDS)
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


def video_sizes(db: Database) -> frozenset[int]:
    query = "SELECT stamp FROM files WHERE sha256 IN (SELECT sha256 FROM frames)"
    return frozenset(int(stamp.partition(":")[0]) for (stamp,) in db.execute(query))


def outdated(db: Database, event: Event) -> set[str]:
    """The paths of the files that are to be read again, though they have not changed."""
    query = "SELECT path FROM files JOIN contents USING (sha256) WHERE event_id = ? AND outdated"
    return {path for (path,) in db.execute(query, [event.id])}


def add_content(db: Database, content: Content) -> None:
    row = [picture_id(db, content.picture), content.width, content.height, 0, *astuple(content.metadata)]
    columns, marks = "picture_id, width, height, outdated, " + ", ".join(_FIELDS), ", ".join("?" * len(row))
    db.execute(
        f"""INSERT INTO contents (sha256, {columns}) VALUES (?, {marks})
        ON CONFLICT DO UPDATE SET ({columns}) = ({marks}) WHERE outdated""",
        [content.sha256, *row, *row],
    )
    frames = [(content.sha256, at_s, picture_id(db, picture)) for at_s, picture in content.frames]
    db.conn.executemany("INSERT OR IGNORE INTO frames (sha256, at_s, picture_id) VALUES (?, ?, ?)", frames)


def picture_id(db: Database, digest: str) -> int:
    """Adds the picture if it is new."""
    db.execute("INSERT INTO pictures (digest) VALUES (?) ON CONFLICT DO NOTHING", [digest])
    return int(db.execute("SELECT id FROM pictures WHERE digest = ?", [digest]).fetchone()[0])


def picture_of(db: Database, sha256: str) -> int:
    return int(db.execute("SELECT picture_id FROM contents WHERE sha256 = ?", [sha256]).fetchone()[0])


def put(db: Database, event: Event, path: str, stamp: str, sha256: str, file_id: int | None) -> None:
    """Catalogue a file whose content is stored, as a new one or in the place of `file_id`. `date` must follow."""
    contributor = path.split("/")[0] if "/" in path else ""
    key = [
        event.id,
        contributor,
        *db.execute("SELECT make, model, serial FROM contents WHERE sha256 = ?", [sha256]).fetchone(),
    ]
    columns = "(event_id, contributor, make, model, serial)"
    found = db.execute(f"SELECT id FROM galleries WHERE {columns} = (?, ?, ?, ?, ?)", key).fetchone()
    gallery_id = (
        found[0] if found else db.execute(f"INSERT INTO galleries {columns} VALUES (?, ?, ?, ?, ?)", key).lastrowid
    )
    if not found:
        _name_cameras(db, event)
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
    columns = ", ".join(f"contents.{name}" for name in _FIELDS)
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


def tidy_galleries(db: Database, event: Event) -> None:
    """Drop the empty ones, which may shorten the others' names."""
    db.execute(
        "DELETE FROM galleries WHERE event_id = ? AND NOT EXISTS (SELECT 1 FROM files WHERE gallery_id = galleries.id)",
        [event.id],
    )
    _name_cameras(db, event)


def _name_cameras(db: Database, event: Event) -> None:
    """So that no contributor has two of a name."""
    rows = db.execute("SELECT id, contributor, make, model, serial FROM galleries WHERE event_id = ?", [event.id])
    named = [(number, who, _camera(make, model), serial) for number, who, make, model, serial in rows]
    uses = Counter((who, camera) for _, who, camera, _ in named)
    for number, who, camera, serial in named:
        name = f"{camera} #{serial}".strip() if serial and uses[who, camera] > 1 else camera or None
        db.execute("UPDATE galleries SET camera = ? WHERE id = ? AND camera IS NOT ?", [name, number, name])


def skipped(db: Database, event: Event) -> dict[str, tuple[str | None, str]]:
    """For each path, its stamp (None to try it again regardless) and the cause."""
    rows = db.execute("SELECT path, stamp, cause FROM skipped WHERE event_id = ? ORDER BY path", [event.id])
    return {path: (stamp, cause) for path, stamp, cause in rows}


def set_skipped(db: Database, event: Event, problems: Mapping[str, tuple[str | None, str]]) -> None:
    if problems != skipped(db, event):
        db.execute("DELETE FROM skipped WHERE event_id = ?", [event.id])
        rows = [(event.id, path, *problem) for path, problem in problems.items()]
        db.conn.executemany("INSERT INTO skipped (event_id, path, stamp, cause) VALUES (?, ?, ?, ?)", rows)


def prune(db: Database) -> None:
    """Forget what was derived from pictures that have been gone for a while."""
    used = """(EXISTS (SELECT 1 FROM contents JOIN files USING (sha256) WHERE picture_id = pictures.id)
        OR EXISTS (SELECT 1 FROM frames JOIN files USING (sha256) WHERE picture_id = pictures.id))"""
    expired = "SELECT id FROM pictures WHERE unused_since_s < :s"
    limit = {"s": time.time() - KEEP_UNUSED_DAYS * DAY}
    with writing(db):
        db.execute(f"UPDATE pictures SET unused_since_s = NULL WHERE unused_since_s IS NOT NULL AND {used}")
        db.execute(f"UPDATE pictures SET unused_since_s = ? WHERE unused_since_s IS NULL AND NOT {used}", [time.time()])
        # A video that lost only some of its frames would count as read when it came back.
        lacking = f"SELECT sha256 FROM frames WHERE picture_id IN ({expired})"
        db.execute(f"DELETE FROM contents WHERE sha256 IN ({lacking})", limit)
        db.execute(f"DELETE FROM pictures WHERE id IN ({expired})", limit)


def _camera(make: str, model: str) -> str:
    brand = make.split()[0] if make else ""  # NIKON CORPORATION, OLYMPUS IMAGING CORP.
    return model if model.lower().startswith(brand.lower()) else f"{brand} {model}".strip()
