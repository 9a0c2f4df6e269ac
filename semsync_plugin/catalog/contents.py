"""What files hold: their contents, and the pictures in those. Both are shared between files and events."""

import time
from dataclasses import astuple, fields

from sqlite_utils import Database

from ..media.content import Content
from ..media.metadata import Metadata
from ..times import DAY
from .database import writing
from .events import Event

KEEP_UNUSED_DAYS = 30  # so that files which come back, or turn up in another event, cost no work
FIELDS = [field.name for field in fields(Metadata)]


def add(db: Database, content: Content) -> None:
    row = [picture_id(db, content.picture), content.width, content.height, 0, *astuple(content.metadata)]
    columns, marks = "picture_id, width, height, outdated, " + ", ".join(FIELDS), ", ".join("?" * len(row))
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


def video_sizes(db: Database) -> frozenset[int]:
    query = "SELECT stamp FROM files WHERE sha256 IN (SELECT sha256 FROM frames)"
    return frozenset(int(stamp.partition(":")[0]) for (stamp,) in db.execute(query))


def outdated(db: Database, event: Event) -> set[str]:
    """The paths of the files that are to be read again, though they have not changed."""
    query = "SELECT path FROM files JOIN contents USING (sha256) WHERE event_id = ? AND outdated"
    return {path for (path,) in db.execute(query, [event.id])}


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
