"""What was computed from pictures. It only saves time: all of it can be made again."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from sqlite_utils import Database

from .database import writing

_AMONG = "(SELECT value FROM json_each(?))"
Pair = tuple[int, int]


def missing(db: Database, extractor: str, picture_ids: Iterable[int]) -> list[int]:
    rows = db.execute(
        """SELECT DISTINCT value FROM json_each(?)
        WHERE NOT EXISTS (SELECT 1 FROM features WHERE picture_id = value AND extractor = ?)""",
        [json.dumps(list(picture_ids)), extractor],
    )
    return [picture_id for (picture_id,) in rows]


def load(db: Database, extractor: str, picture_ids: Iterable[int]) -> dict[int, bytes]:
    query = f"SELECT picture_id, data FROM features WHERE extractor = ? AND picture_id IN {_AMONG}"
    return dict(db.execute(query, [extractor, json.dumps(list(picture_ids))]))


def save(db: Database, extractor: str, data: Mapping[int, bytes]) -> None:
    with writing(db):
        rows = [(picture_id, extractor, blob) for picture_id, blob in data.items()]
        db.conn.executemany("INSERT INTO features (picture_id, extractor, data) VALUES (?, ?, ?)", rows)


def load_matches(db: Database, matcher: str, picture_ids: Iterable[int]) -> dict[Pair, tuple[int, int]]:
    """Inliers and cells of the verified pairs that start at one of these pictures."""
    query = f"SELECT picture_a, picture_b, inliers, cells FROM matches WHERE matcher = ? AND picture_a IN {_AMONG}"
    return {
        (a, b): (inliers, cells) for a, b, inliers, cells in db.execute(query, [matcher, json.dumps(list(picture_ids))])
    }


def load_details(db: Database, matcher: str, picture_id: int) -> dict[int, Any]:
    """The details of the verified pairs that start at this picture, by the other picture."""
    query = "SELECT picture_b, detail FROM matches WHERE matcher = ? AND picture_a = ?"
    return {other: json.loads(detail) for other, detail in db.execute(query, [matcher, picture_id])}


def save_matches(
    db: Database, matcher: str, verdicts: Mapping[Pair, tuple[int, int]], details: Mapping[Pair, Any] | None = None
) -> None:
    with writing(db):
        db.conn.executemany(
            "INSERT INTO matches (picture_a, picture_b, matcher, inliers, cells, detail) VALUES (?, ?, ?, ?, ?, ?)",
            [
                (*pair, matcher, *verdict, json.dumps(details[pair]) if details else None)
                for pair, verdict in verdicts.items()
            ],
        )
