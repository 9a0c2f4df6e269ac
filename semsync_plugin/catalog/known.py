"""Which contents the catalog has, for the threads that read files."""

import sqlite3
import threading

from sqlite_utils import Database

_CURRENT = "SELECT 1 FROM contents WHERE NOT outdated"


class KnownContents:
    """A set of hashes that is looked up, never loaded. It is false if the catalog had none when it was made."""

    def __init__(self, db: Database) -> None:
        _, _, path = db.execute("PRAGMA database_list").fetchone()
        (timeout_ms,) = db.execute("PRAGMA busy_timeout").fetchone()
        self._any = bool(db.execute(f"{_CURRENT} LIMIT 1").fetchone())
        self._connection = sqlite3.connect(path, timeout_ms / 1000, check_same_thread=False)
        self._turn = threading.Lock()

    def __bool__(self) -> bool:
        return self._any

    def __contains__(self, sha256: object) -> bool:
        with self._turn:
            return bool(self._connection.execute(f"{_CURRENT} AND sha256 = ?", [sha256]).fetchall())

    def close(self) -> None:
        with self._turn:
            self._connection.close()
