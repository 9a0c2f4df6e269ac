import os
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from PIL import Image
from support import offsets, statuses

from semsync_plugin.catalog import contents
from semsync_plugin.evaluation import simulator


def matching(report):
    return report.work.embedded, report.work.extracted, report.work.verified


def rows(catalog, query):
    with closing(sqlite3.connect(catalog.path)) as db:
        return db.execute(query).fetchall()


def test_renames_and_copies_cost_no_matching_and_files_keep_their_ids(catalog, folder):
    catalog.sync(folder)
    before, ids = offsets(catalog), set(rows(catalog, "SELECT id, sha256 FROM files"))
    photo = min((folder / "guest").iterdir())
    photo.rename(folder / "guest" / "Ünï côdé 写真 (1).JPG")
    shutil.copytree(folder / "traveller", folder / "traveller" / "backup")
    (folder / "photographer").rename(folder / "pro")
    assert matching(catalog.sync(folder)[0]) == (0, 0, 0)
    before["pro"] = before.pop("photographer")
    assert offsets(catalog) == before
    assert ids < set(rows(catalog, "SELECT id, sha256 FROM files"))


def test_a_moved_event_stays_one_event(catalog, folder):
    catalog.sync(folder)
    before = [subevent.id for subevent in catalog.subevents()]
    (report,) = catalog.sync(folder.rename(folder.with_name("Garden party")))
    assert (report.event, matching(report)) == ("Garden party", (0, 0, 0))
    assert [subevent.id for subevent in catalog.subevents()] == before


def test_an_edited_date_is_seen_even_with_size_and_mtime_kept(catalog, folder):
    catalog.sync(folder)
    photo = min((folder / "guest").iterdir())
    status = photo.stat()
    photo.write_bytes(photo.read_bytes().replace(b"2025:06:14", b"2025:06:15"))
    os.utime(photo, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert catalog.sync(folder)[0].work.embedded == 0
    assert [file.path for file in catalog.query("recorded_time:2025-06-15")] == [photo]


def test_a_changed_picture_is_redone_and_a_deleted_one_leaves(catalog, folder, party, monkeypatch):
    catalog.sync(folder)
    photo = min((folder / "guest").iterdir())
    with Image.open(photo) as image:
        image.rotate(3).save(photo, exif=image.getexif())
    shutil.rmtree(folder / "latecomer")
    monkeypatch.setattr(contents, "KEEP_UNUSED_DAYS", -1)
    assert catalog.sync(folder)[0].work.embedded == 1
    assert {file.path for file in catalog.query()} == set(folder.rglob("*.jpg"))
    assert "latecomer" not in offsets(catalog)
    assert rows(catalog, "SELECT count(*) FROM pictures") == [(len(catalog.query()),)]


def test_two_events_called_christmas_stay_two(catalog, party, tmp_path):
    folders = [shutil.copytree(party.folder / "guest", tmp_path / year / "Christmas") for year in ("2024", "2025")]
    assert [report.event for report in catalog.sync(*folders)] == ["Christmas", "Christmas (2025)"]
    assert [{file.path.parent for file in catalog.query(f"event:{path}")} for path in folders] == [{f} for f in folders]


def test_unreadable_files_are_named_undated_ones_catalogued_and_junk_ignored(catalog, folder, party):
    whole = party.shots[0].path.read_bytes()
    (folder / "guest" / "@eaDir" / "x.jpg").mkdir(parents=True)
    for name, data in {
        "half.jpg": whole[:9000],
        "._half.jpg": b"fork",
        "@eaDir/x.jpg/t.jpg": whole,
        "a.txt": b"",
    }.items():
        (folder / "guest" / name).write_bytes(data)
    (folder / "guest" / os.fsdecode(b"caf\xe9.jpg")).write_bytes(whole)
    (folder / "guest" / "loop").symlink_to(folder)
    os.mkfifo(folder / "guest" / "pipe.jpg")
    Image.new("RGB", (1, 1)).save(folder / "undated.png")
    for _ in range(2):
        (report,) = catalog.sync(folder)
        assert [(s.path.name[:3], s.cause[:12]) for s in report.skipped] == [
            ("caf", "its name is "),
            ("hal", "damaged or i"),
        ]
    assert report.files == len(party.shots) + 1
    undated = catalog.query()[-1]
    assert (undated.path.name, undated.time, undated.clock_status) == ("undated.png", None, "unsynced")
    (folder / "guest" / "half.jpg").write_bytes(whole)
    assert catalog.sync(folder)[0].files == len(party.shots) + 2


def test_a_folder_that_looks_empty_is_offline_and_nothing_is_lost(catalog, folder):
    catalog.sync(folder)
    before = catalog.query()
    shutil.rmtree(folder)
    folder.mkdir()
    assert catalog.sync(folder)[0].offline
    assert catalog.query() == before


def test_loose_files_are_split_by_device(catalog, party, tmp_path):
    (tmp_path / "Loose").mkdir()
    for shot in party.shots:
        shutil.copy(shot.path, tmp_path / "Loose")
    catalog.sync(tmp_path / "Loose")
    planted = sorted(camera.offset_s for camera in simulator.DEMO_CAMERAS)
    assert sorted(clock.offset_s for clock in catalog.clocks()) == pytest.approx(planted, abs=20)


def test_forwarded_photos_are_no_evidence_about_a_second_camera_of_the_same_model(catalog, folder, party):
    own = simulator.Camera("friend", "Canon", "Canon PowerShot G7 X", -5 * 3600)
    simulator.simulate(folder, [own], parts=1, seed=7)
    forwarded = [shot for shot in party.shots if shot.camera.contributor == "traveller"][:8]
    for shot in forwarded[:4]:
        shutil.copy(shot.path, folder / "friend")
    for shot in forwarded[4:]:
        with Image.open(shot.path) as image:
            image.resize((480, 360)).save(folder / "friend" / shot.path.name, quality=60, exif=image.getexif())
    catalog.sync(folder)
    assert (statuses(catalog)["friend"], offsets(catalog)["friend"]) == ("unsynced", 0)
    times = {file.path: file.time for file in catalog.query()}
    for shot in forwarded:
        assert abs(times[folder / "friend" / shot.path.name] - shot.true_time).total_seconds() < 20


def test_one_camera_spread_over_two_folders_is_one_clock(catalog, folder, party):
    (folder / "second card").mkdir()
    shots = sorted((s for s in party.shots if s.camera.contributor == "traveller"), key=lambda s: s.true_time)
    for number, shot in enumerate(shots):
        target = "second card" if number % 7 == 3 else "traveller"
        (folder / "traveller" / shot.path.name).rename(folder / target / f"IMG_{number + 100:04}.JPG")
    catalog.sync(folder)
    assert offsets(catalog)["second card"] == offsets(catalog)["traveller"] != 0
    assert all(file.time > datetime(2025, 6, 14, 12) for file in catalog.query("contributor:second card"))
