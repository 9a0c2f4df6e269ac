import sqlite3
from contextlib import closing

import pytest

from semsync_plugin import Catalog, SemsyncError
from semsync_plugin.catalog import database


def run(path, *statements):
    with closing(sqlite3.connect(path)) as db, db:
        return [db.execute(statement).fetchall() for statement in statements][-1]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_new_catalog_has_wal_foreign_keys_and_is_private(tmp_path):
    with closing(database.connect(tmp_path / "new" / "catalog.db")) as db:
        assert (db.journal_mode, db.execute("PRAGMA foreign_keys").fetchone()) == ("wal", (1,))
    assert (tmp_path / "new" / "catalog.db").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_a_foreign_database_is_refused_untouched(tmp_path, journal):
    run(tmp_path / "other.db", f"PRAGMA journal_mode = {journal}", "CREATE TABLE files (name)")
    before = contents(tmp_path)
    with pytest.raises(SemsyncError, match="another program's database"):
        Catalog(tmp_path / "other.db")
    assert contents(tmp_path) == before


def test_a_newer_catalog_is_refused_untouched(tmp_path):
    Catalog(tmp_path / "catalog.db").close()
    run(tmp_path / "catalog.db", "PRAGMA user_version = 999")
    before = contents(tmp_path)
    with pytest.raises(SemsyncError, match="newer Semsync"):
        Catalog(tmp_path / "catalog.db")
    assert contents(tmp_path) == before


@pytest.mark.parametrize("text", ["x", "not a database\n" * 100])
def test_any_other_file_is_refused_untouched(tmp_path, text):
    (tmp_path / "notes.txt").write_text(text)
    with pytest.raises(SemsyncError, match="not a"):
        Catalog(tmp_path / "notes.txt")
    assert contents(tmp_path) == {"notes.txt": text.encode()}


def test_a_migration_runs_once_and_a_failed_one_leaves_no_trace(catalog, folder, tmp_path, monkeypatch):
    catalog.sync(folder)
    before, script = catalog.query(), tmp_path / "999_later.sql"
    monkeypatch.setattr(database, "SCRIPTS", [*database.SCRIPTS, script])
    script.write_text("ALTER TABLE files ADD COLUMN rating; SELECT nonsense;")
    with pytest.raises(SemsyncError, match="nonsense"):
        Catalog(catalog.path)
    script.write_text("ALTER TABLE files ADD COLUMN rating;")
    for _ in range(2):
        with Catalog(catalog.path) as migrated:
            assert migrated.query() == before


def test_the_views_work_in_plain_sqlite(party):
    assert run(party.catalog, "PRAGMA foreign_key_check") == []
    assert sorted(run(party.catalog, "SELECT path FROM timeline")) == sorted((str(s.path),) for s in party.shots)
    assert run(party.catalog, "SELECT sum(files) FROM subevent_spans") == [(len(party.shots),)]
    assert run(party.catalog, "SELECT contributor FROM gallery_clocks WHERE clock_status = 'reference'") == [("guest",)]
    assert run(party.catalog, "SELECT min(magnitude) > 0 FROM gallery_connections") == [(1,)]
