import sqlite3
from contextlib import closing
from pathlib import Path

from semsync_plugin import Catalog
from semsync_plugin.catalog import database

REDONE = {("events", "solved_for")}  # so that the next sync solves again


def rows(db, columns):
    return {table: db.execute(f"SELECT {', '.join(own)} FROM {table}").fetchall() for table, own in columns.items()}


def test_a_catalog_of_format_2_opens_whole(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(database, "SCRIPTS", database.SCRIPTS[:2])
        database.connect(tmp_path / "old.db").close()
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        db.executescript(Path(__file__).with_name("format_2.sql").read_text(encoding="utf-8"))
        columns = {}
        for table, column in db.execute(
            "SELECT own.name, c.name FROM sqlite_master own, pragma_table_info(own.name) c WHERE own.type != 'index'"
        ):
            if "sqlite_" not in table and (table, column) not in REDONE:
                columns.setdefault(table, []).append(column)
        before = rows(db, columns)
    with Catalog(tmp_path / "old.db") as catalog, closing(sqlite3.connect(catalog.path)) as db:
        assert rows(db, columns) == before
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        files = catalog.query("kind:photo", "time_source:exif")
        assert [str(file.path) for file in files] == [
            row[columns["timeline"].index("path")] for row in before["timeline"]
        ]
        assert (len(files), len(catalog.subevents()), len(catalog.clocks())) == (15, 2, 3)
