"""What the review page reads in bulk, without the cost of a record for each file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from ..times import DAY
from .scope import FILES, KIND, among

_TILE = {
    "id": "files.id",
    "version": "substr(files.sha256, 1, 12)",  # in its addresses, so that a browser may keep what it has fetched
    "path": "files.path",
    "gallery": "gallery_id",
    "subevent": "subevent_id",
    "order_s": "order_s",
    "time_s": "time_s",
    "zone_s": "placements.utc_offset_s",
    "recorded_s": "files.recorded_s",
    "precision_s": "files.precision_s",
    "status": "coalesce(clock_status, 'unsynced')",
    "placed_by": "placed_by",
    "kind": KIND,
    "duration_s": "duration_s",
    "located": "files.latitude IS NOT NULL",
}
COLUMNS = tuple(_TILE)
_TILES = f"SELECT {', '.join(_TILE.values())} FROM {FILES}"


@dataclass(frozen=True)
class Stored:
    event_path: Path
    path: str  # within the event
    stamp: str
    sha256: str
    at_s: float  # of a video's middle key frame


def tiles(db: Database, event_id: int) -> list[tuple]:
    """Rows of COLUMNS, in corrected order."""
    return db.execute(f"{_TILES} WHERE event_id = ? ORDER BY +order_s NULLS LAST, files.path", [event_id]).fetchall()


def chosen_tiles(db: Database, ids: Sequence[int]) -> list[tuple]:
    """In the order given."""
    test, values = among("files.id", ids)
    rows = db.execute(f"{_TILES} WHERE {test}", values)
    found = {row[0]: row for row in rows}
    return [found[number] for number in ids if number in found]


def events_of(db: Database, file_ids: Sequence[int]) -> list[tuple[str, int]]:
    """Each one's name and id, by name."""
    test, values = among("files.id", file_ids)
    query = f"SELECT name, id FROM events WHERE id IN (SELECT event_id FROM files WHERE {test}) ORDER BY name"
    return db.execute(query, values).fetchall()


def covers(db: Database, event_id: int, count: int) -> list[tuple]:
    """The middle file of each of the largest sub-events, and other files if those are too few."""
    rows = db.execute(
        """SELECT subevent_id, count(*) AS size FROM subevents JOIN placements ON subevent_id = id
        WHERE event_id = ? GROUP BY 1 ORDER BY size DESC, position LIMIT ?""",
        [event_id, count],
    ).fetchall()
    middle = "SELECT file_id FROM placements WHERE subevent_id = ? ORDER BY order_s LIMIT 1 OFFSET ?"
    ids = [number for subevent, size in rows for (number,) in db.execute(middle, [subevent, size // 2])]
    ids += [number for (number,) in db.execute("SELECT id FROM files WHERE event_id = ? LIMIT ?", [event_id, count])]
    return chosen_tiles(db, list(dict.fromkeys(ids))[:count])


def connections(db: Database, event_id: int) -> list[dict]:
    """Between gallery ids, since two galleries may have one label."""
    return list(
        db.query(
            """SELECT gallery_a AS a, gallery_b AS b, magnitude, matches, spread_s
            FROM connections JOIN galleries ON id = gallery_a WHERE event_id = ? ORDER BY magnitude DESC""",
            [event_id],
        )
    )


def clockless(db: Database, event_id: int) -> set[int]:
    """The galleries with no clock to set: their files carry no time of day, or take another file's."""
    rows = db.execute(
        """SELECT id FROM galleries WHERE event_id = ? AND NOT EXISTS (
            SELECT 1 FROM files LEFT JOIN placements ON file_id = files.id WHERE gallery_id = galleries.id
            AND files.recorded_s IS NOT NULL AND coalesce(files.precision_s, 0) < ?
            AND coalesce(placed_by, '') NOT IN ('copy', 'capture')
        )""",
        [event_id, DAY],
    )
    return {number for (number,) in rows}


def stored(db: Database, file_id: int) -> Stored | None:
    row = db.execute(
        """SELECT events.path, files.path, stamp, files.sha256, coalesce(at_s, 0)
        FROM files JOIN events ON events.id = event_id JOIN contents USING (sha256)
        LEFT JOIN frames USING (sha256, picture_id) WHERE files.id = ?""",
        [file_id],
    ).fetchone()
    return Stored(Path(row[0]), *row[1:]) if row else None


def hashes(db: Database) -> set[str]:
    """Of every catalogued file."""
    return {sha256 for (sha256,) in db.execute("SELECT DISTINCT sha256 FROM files")}
