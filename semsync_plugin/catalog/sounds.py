"""What was computed from clips' sound, by content. It only saves time: all of it can be made again."""

import json
from collections.abc import Iterable, Mapping

from sqlite_utils import Database

from .database import writing

_AMONG = "(SELECT value FROM json_each(?))"
Pair = tuple[str, str]  # the smaller hash first
Found = tuple[float, float, bool, bool]  # lag_s, length_s, live, copy


def audible(db: Database, extractor: str, contents: Iterable[str]) -> dict[str, bool]:
    """For those that have been listened to, whether there was anything to hear."""
    query = f"SELECT sha256, typeof(data) = 'blob' FROM sounds WHERE extractor = ? AND sha256 IN {_AMONG}"
    return {sha256: bool(heard) for sha256, heard in db.execute(query, [extractor, json.dumps(list(contents))])}


def load(db: Database, extractor: str, contents: Iterable[str]) -> dict[str, bytes]:
    query = f"SELECT sha256, data FROM sounds WHERE extractor = ? AND sha256 IN {_AMONG}"
    return dict(db.execute(query, [extractor, json.dumps(list(contents))]))


def save(db: Database, extractor: str, sha256: str, data: bytes | None) -> None:
    with writing(db):
        db.execute("INSERT OR IGNORE INTO sounds (sha256, extractor, data) VALUES (?, ?, ?)", [sha256, extractor, data])


def load_matches(db: Database, matcher: str, contents: Iterable[str]) -> dict[Pair, Found | None]:
    """The compared pairs that start at one of these contents."""
    rows = db.execute(
        f"""SELECT sha256_a, sha256_b, lag_s, length_s, live, copy FROM sound_matches
        WHERE matcher = ? AND sha256_a IN {_AMONG}""",
        [matcher, json.dumps(list(contents))],
    )
    return {
        (a, b): None if lag_s is None else (lag_s, length_s, bool(live), bool(copy))
        for a, b, lag_s, length_s, live, copy in rows
    }


def save_matches(db: Database, matcher: str, verdicts: Mapping[Pair, Found | None]) -> None:
    with writing(db):
        db.conn.executemany(
            """INSERT OR IGNORE INTO sound_matches (sha256_a, sha256_b, matcher, lag_s, length_s, live, copy)
            VALUES (?, ?, ?, ?, ?, ?, ?)""",
            [(*pair, matcher, *(found or [None] * 4)) for pair, found in verdicts.items()],
        )
