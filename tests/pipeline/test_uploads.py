"""Videos, phones' formats and undated files on their way into the catalog."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import clips
import pytest
import stills
from PIL import Image

from semsync_plugin import Catalog, Settings
from semsync_plugin.catalog import contents, database, events, features, files
from semsync_plugin.media import photos
from semsync_plugin.pipeline import embedding, matching
from semsync_plugin.pipeline.job import Job
from semsync_plugin.pipeline.workers import Workers

TAKEN = "2025-06-14T13:05:00+0200"


@pytest.fixture
def event(tmp_path):
    (tmp_path / "Trip").mkdir()
    return tmp_path / "Trip"


@pytest.fixture
def views(party):
    return [Image.open(shot.path).resize((320, 240)) for shot in party.shots[::20][:3]]


def recorded(catalog):
    return {file.path.name: file.recorded_time and file.recorded_time.isoformat() for file in catalog.query()}


def rows(catalog, query):
    with closing(sqlite3.connect(catalog.path)) as db, db:
        return db.execute(query).fetchall()


def takeout(time):
    return json.dumps({"photoTakenTime": {"timestamp": str(int(time.replace(tzinfo=UTC).timestamp()))}})


def test_the_type_is_known_by_content_whatever_the_name(catalog, event, views):
    heic = stills.encoded(views[0], "HEIF", exif=stills.exif("2025:06:14 13:05:00"))
    for name in ("a.heic", "b.jpg", "Ünï 写真 c.HEIC", "d.MOV"):
        (event / name).write_bytes(heic)
    (event / "e.DNG").write_bytes(stills.dng(views[1], "2025:06:14 13:05:00"))
    clips.write(event / "f.mp4", views[2:], tags=clips.apple(TAKEN)).rename(event / "f.JPG")
    assert not catalog.sync(event)[0].skipped
    assert {time[:19] for time in recorded(catalog).values()} == {"2025-06-14T13:05:00"}
    assert rows(catalog, "SELECT kind FROM timeline ORDER BY path") == [
        (kind,) for kind in ("photo", "photo", "photo", "raw", "video", "photo")
    ]


def test_a_renamed_or_retagged_video_keeps_its_id_and_its_frames(catalog, event, views, monkeypatch):
    monkeypatch.setattr(contents, "KEEP_UNUSED_DAYS", -1)
    video = clips.write(event / "a.mov", views, each_s=20, tags=clips.apple(TAKEN))
    embedded = catalog.sync(event)[0].work.embedded
    before = rows(catalog, "SELECT id, at_s, picture_id FROM files JOIN frames USING (sha256)")
    assert embedded == len({picture for *_, picture in before}) >= 3
    video = video.rename(event / "b.mov")
    assert catalog.sync(event)[0].work.embedded == 0
    video.write_bytes(video.read_bytes().replace(b"2025-06-14T", b"2025-06-15T"))
    assert catalog.sync(event)[0].work.embedded == 0
    assert recorded(catalog) == {"b.mov": "2025-06-15T13:05:00+02:00"}
    assert rows(catalog, "SELECT id, at_s, picture_id FROM files JOIN frames USING (sha256)") == before
    video.unlink()
    views[0].save(event / "other.jpg")
    catalog.sync(event)
    assert rows(catalog, "SELECT count(*) FROM frames") == [(0,)]


def test_key_frames_and_phones_formats_get_looks_and_features(catalog, event, views):
    clips.write(event / "a.mov", views, each_s=20, tags=clips.apple(TAKEN))
    (event / "b.heic").write_bytes(stills.encoded(views[0], "HEIF"))
    (event / "c.dng").write_bytes(stills.dng(views[1]))
    catalog.sync(event)
    with closing(database.connect(catalog.path)) as db, closing(Workers("cpu", None)) as workers:
        job = Job(db, events.at(db, event), Settings(), workers, lambda *_: None)
        entries = files.entries(db, job.event)
        moments = files.moments(db, entries)
        before = embedding.looks(job, moments)
        rows(catalog, "DELETE FROM features")
        assert embedding.looks(job, moments).keys() == before.keys() == {entry.picture_id for entry in moments}
        for name, own in (("moments", moments), ("files", entries)):
            matching.extract(job, name, lambda _, data: photos.decode(data, 64).square.tobytes(), own)
        stored, whole = (features.load(db, name, before) for name in ("moments", "files"))
    assert job.complete and len(whole) == 3 and whole.items() <= stored.items()
    for entry in moments:
        shown = views[int(entry.at_s // 20) if entry.at_s is not None else "bc".index(entry.path[0])]
        assert stills.alike(Image.frombytes("RGB", (64, 64), stored[entry.picture_id]), shown)


def test_names_and_takeout_files_date_a_file_whenever_they_change(catalog, event, views):
    views[0].save(photo := event / "IMG_20250614_130500.jpg")

    def time():
        (report,) = catalog.sync(event)
        (file,) = catalog.query()
        assert (file.time and file.time.day) == (file.recorded_time and file.recorded_time.day)
        return file.recorded_time and f"{file.recorded_time:%d %H:%M}", [s.path.suffix for s in report.skipped]

    assert time() == ("14 13:05", [])
    photo = photo.rename(event / "IMG_20250615_090000.jpg")
    assert time() == ("15 09:00", [])
    note = event / f"{photo.name}.supplemental-metadata.json"
    note.write_text(takeout(datetime(2025, 6, 16, 10))[:20])
    assert time() == time() == ("15 09:00", [".json"])
    for day in (16, 17):
        note.write_text(takeout(datetime(2025, 6, day, 10)))
        assert time() == (f"{day} 10:00", [])
    photo.touch()
    assert not catalog.sync(event)[0].work.solved
    note.unlink()
    assert time() == ("15 09:00", [])


def test_an_older_catalog_keeps_its_pictures_and_reads_what_it_skipped(event, party, views, tmp_path):
    shutil.copy(party.shots[0].path, event / "a.jpg")
    views[1].save(event / "b.jpg", xmp=stills.xmp('exif:DateTimeOriginal="2025-06-14T13:05:00"'))
    (event / "c.jpg").write_bytes(stills.encoded(views[2], "HEIF"))
    with Catalog(tmp_path / "new.db") as new:
        new.sync(event)
        expected = recorded(new)
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.execute("ATTACH ? AS new", [str(new.path)])
        for script in database.SCRIPTS[:2]:
            old.executescript(script.read_text())
        old.executescript("CREATE TABLE _sqlite_migrations AS SELECT * FROM new._sqlite_migrations LIMIT 2")
        for table in ("events", "galleries", "pictures", "contents", "files", "features"):
            columns = ", ".join(row[1] for row in old.execute(f"PRAGMA main.table_info({table})"))
            old.execute(f"INSERT INTO {table} SELECT {columns} FROM new.{table}")
        old.executescript(f"""
            INSERT INTO skipped SELECT event_id, path, stamp, 'not a JPEG' FROM files WHERE path = 'c.jpg';
            DELETE FROM files WHERE path = 'c.jpg';
            UPDATE contents SET recorded_s = NULL WHERE make = '';
            PRAGMA application_id = {database.APPLICATION_ID}; PRAGMA user_version = 2;""")
    with Catalog(tmp_path / "old.db") as catalog:
        (report,) = catalog.sync(event)
        assert (report.skipped, report.work.embedded, recorded(catalog)) == ([], 0, expected)
        assert expected["b.jpg"] == "2025-06-14T13:05:00"
        assert catalog.sync(event)[0].work.read == 0
