"""Opening a catalog, and writing to it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import platformdirs
from sqlite_utils import Database, Migrations

from ..errors import SemsyncError
from ..text import folded

APPLICATION_ID = 0x53594E43  # "SYNC"
SCRIPTS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))  # a catalog's user_version counts them
_BUSY_TIMEOUT_S = 30


def default_path() -> Path:
    return Path(os.environ.get("SEMSYNC_CATALOG") or platformdirs.user_data_path("semsync", False) / "catalog.db")


def connect(path: Path) -> Database:
    """Open a catalog, creating or migrating it. Any other file is refused as it is."""
    try:
        version = _version(path) if path.exists() else 0
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)  # it holds people's places and times
        db = Database(sqlite3.connect(path, timeout=_BUSY_TIMEOUT_S), execute_plugins=False)
        db.execute("PRAGMA foreign_keys = ON")
        db.conn.create_function("folded", 1, folded, deterministic=True)
        if version < len(SCRIPTS):
            db.enable_wal()
            with writing(db):
                _migrations().apply(db)
        db.execute("PRAGMA synchronous = NORMAL")
    except (OSError, sqlite3.Error) as error:
        raise SemsyncError(f"Cannot open the catalog {path}: {error}") from error
    return db


@contextmanager
def writing(db: Database) -> Iterator[None]:
    """One transaction. It takes the write lock first: a deferred one can fail at once when another process writes."""
    if db.conn.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db.conn:
        yield


@contextmanager
def trial(db: Database) -> Iterator[None]:
    """A transaction that is always rolled back."""
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
    finally:
        db.conn.rollback()


def _version(path: Path) -> int:
    if path.stat().st_size == 1:  # SQLite takes such a file for an empty one, and would overwrite it
        raise sqlite3.DatabaseError("file is not a database")
    # Closing a writable connection would checkpoint another program's write-ahead log, and a read-only one would leave
    # an empty log behind: so it is read-only exactly when there is a log.
    mode = "ro" if Path(f"{path}-wal").exists() else "rw"
    with closing(
        sqlite3.connect(f"{path.absolute().as_uri()}?mode={mode}", uri=True, timeout=_BUSY_TIMEOUT_S)
    ) as probe:
        application, version, tables = probe.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
    if application != APPLICATION_ID and (application or version or tables):
        raise SemsyncError(f"{path} is another program's database, not a Semsync catalog. It was left untouched.")
    if version > len(SCRIPTS):
        raise SemsyncError(
            f"{path} was written by a newer Semsync, and was left untouched. Upgrade Semsync to open it."
        )
    return int(version)


def _migrations() -> Migrations:
    migrations = Migrations("semsync")
    for version, script in enumerate(SCRIPTS, start=1):
        migrations(name=script.stem)(_migration(script, version))
    return migrations


def _migration(script: Path, version: int) -> Any:
    def migrate(db: Database) -> None:
        db.executescript(script.read_text(encoding="utf-8"))
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {version}")

    return migrate
