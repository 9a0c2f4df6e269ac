import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from PIL import Image
from publishing import album_folders, foreign, publish, set_time, sidecar_time, snapshot, xmp
from support import offsets, semsync, statuses

from semsync_plugin import Catalog, State
from semsync_plugin.media import labels
from semsync_plugin.media.xmp import Packet


def run_sql(catalog, script):
    """Stands in for an upload that changes the estimate by just so much."""
    with closing(sqlite3.connect(catalog.path)) as db:
        db.executescript(script)


def shift_estimate(catalog, seconds):
    own = "(SELECT id FROM galleries WHERE contributor = 'traveller')"
    run_sql(
        catalog,
        f"""UPDATE offsets SET offset_s = offset_s + {seconds}, uncertainty_s = 30 WHERE gallery_id = {own};
        UPDATE placements SET time_s = time_s + {seconds}
        WHERE file_id IN (SELECT id FROM files WHERE gallery_id = {own})""",
    )


@pytest.fixture
def fresh(party, tmp_path):
    with Catalog(shutil.copy(party.catalog, tmp_path / "fresh.db")) as other:
        other.forget(party.folder)
        yield other


def test_a_shift_is_never_applied_twice_even_by_a_fresh_catalog(catalog, fresh, folder):
    publish(catalog, folder, sidecars=True)
    for file in catalog.query("contributor:traveller"):
        assert sidecar_time(file.path) == sidecar_time(file.path, "photoshop:DateCreated") == file.time
    assert publish(catalog, folder, sidecars=True).changes == []
    assert publish(fresh, folder, sidecars=True).changes == []
    assert (offsets(fresh), statuses(fresh)) == (offsets(catalog), statuses(catalog))
    fresh.undo()
    assert not list(folder.rglob("*.xmp"))


def test_a_wobble_rewrites_nothing_and_a_real_change_does(catalog, fresh, folder):
    publish(catalog, folder, sidecars=True)
    shift_estimate(catalog, 20)
    assert publish(catalog, folder, sidecars=True).changes == []
    publish(fresh, folder)
    shift_estimate(fresh, -20)
    assert publish(fresh, folder, sidecars=True).changes == []
    shift_estimate(catalog, 20)
    files = catalog.query("contributor:traveller")
    stale = sidecar_time(files[0].path)
    assert {change.path for change in publish(catalog, folder, sidecars=True).changes} == {xmp(f.path) for f in files}
    set_time(files[0].path, stale.isoformat())  # a manager writes back what it read earlier
    publish(catalog, folder, sidecars=True)
    assert [sidecar_time(file.path) for file in files] == [file.time for file in files]


@pytest.mark.parametrize("doubt", ["placements SET clock_status = 'likely'", "events SET anchored = 0"])
def test_a_guess_stays_in_the_catalog(catalog, folder, albums, doubt):
    publish(catalog, folder, albums=albums, sidecars=True)
    run_sql(catalog, f"UPDATE {doubt}")
    publish(catalog, folder, albums=albums, sidecars=True)
    photos = [*folder.rglob("*.jpg"), *albums.rglob("*.jpg")]
    assert len(photos) == 2 * len(catalog.query())
    assert {sidecar_time(path) for path in photos} == {None}


def test_another_programs_sidecar_is_merged_and_undo_restores_it(catalog, folder):
    saved, edited = sorted((folder / "traveller").glob("*.jpg"))[:2]
    theirs = foreign(
        'xmp:Rating="4" xmp:CreateDate="2025-06-14T03:00:00+02:00" darktable:notes="two&#xA;lines"',
        "<dc:subject><rdf:Bag><rdf:li>Tom &amp; Zoë</rdf:li></rdf:Bag></dc:subject>"
        '<darktable:history><rdf:Seq><rdf:li darktable:operation="crop"/></rdf:Seq></darktable:history>',
    )
    xmp(saved).write_text(theirs)
    xmp(saved).chmod(0o600)
    xmp(edited).write_text(theirs)
    before = snapshot(folder)
    publish(catalog, folder, sidecars=True)
    merged = xmp(saved).read_text()
    assert all(part in merged for part in ('Rating="4"', "two&#10;lines", 'operation="crop"', "another program's"))
    assert merged.count("<rdf:li>Tom &amp; Zoë<") == 3
    assert sidecar_time(saved, "xmp:CreateDate") == sidecar_time(saved)
    assert xmp(saved).stat().st_mode & 0o777 == 0o600

    xmp(edited).write_text(xmp(edited).read_text().replace('Rating="4"', 'Rating="5"'))
    catalog.undo()
    left = xmp(edited).read_text()
    assert all(part in left for part in ('Rating="5"', "Zoë", "03:00:00+02:00"))
    assert not any(part in left for part in ("Party", "DateTimeOriginal", "Mark"))
    xmp(edited).write_text(theirs)
    assert snapshot(folder) == before


@pytest.mark.parametrize(
    ("text", "correction"),
    [
        ("2025-06-14T15:02", "2025-06-14T15:02"),
        ("2025/06/14 15:02:07", "2025-06-14T15:02:07"),
        ("2025-06-14T12:00:31+02:00", "2025-06-14T12:00:31+02:00"),
        ("1985-06-01", "1985-06-01"),
        *((same, None) for same in ("2025:06:14 12:00:30.000", "2025-06-14T10:00:30Z", "2025-06-14T12:00", "2025-06")),
        *((blank, None) for blank in ("", "0000:00:00 00:00:00", "0001:01:01 00:00:00")),
    ],
)
def test_only_another_time_is_a_correction_however_it_is_spelt(text, correction):
    packet = Packet(foreign(f'exif:DateTimeOriginal="{text}"').encode())
    found = labels.correction(packet, datetime.fromisoformat("2025-06-14T12:00:30+02:00"))
    assert found == (correction and datetime.fromisoformat(correction))


def test_one_correction_is_kept_for_its_file_alone(catalog, fresh, folder, albums):
    spelling = "2025:06:14 15:02:00.000"  # darktable's
    outputs, time = {"albums": albums, "sidecars": True}, datetime(2025, 6, 14, 15, 2)
    publish(catalog, folder, **outputs)
    before, photo = offsets(catalog), catalog.query("contributor:traveller")[0]
    set_time(photo.path, spelling)
    publish(catalog, folder, **outputs)
    renamed = photo.path.rename(photo.path.with_stem("renamed"))
    for one in (catalog, fresh):
        publish(one, folder, **outputs)
        assert [(file.path, file.time) for file in one.query("clock_status:manual")] == [(renamed, time)]
    assert offsets(catalog) == before
    assert spelling in xmp(renamed).read_text()
    assert sidecar_time(renamed, "photoshop:DateCreated") == sidecar_time(next(albums.rglob("*renamed.jpg"))) == time

    set_time(renamed, photo.recorded_time.isoformat())
    publish(catalog, folder, **outputs)
    assert not catalog.query("clock_status:manual")
    assert sidecar_time(renamed) == photo.time


def test_a_correction_in_an_album_counts_too_and_deleting_it_takes_it_back(catalog, folder, albums):
    publish(catalog, folder, albums=albums)
    link = next(album_folders(albums)[0].glob("*traveller*.jpg"))
    original = link.resolve()
    set_time(link, "2025-06-14T15:30:00")
    publish(catalog, folder, albums=albums)
    assert not publish(catalog, folder, albums=albums).changes
    assert [file.path for file in catalog.query("clock_status:manual", "time:2025-06-14T15:30")] == [original]
    (moved,) = albums.rglob(f"*{original.name}")
    assert moved.parent != link.parent
    xmp(moved).unlink()
    publish(catalog, folder, albums=albums)
    assert not catalog.query("clock_status:manual")


@pytest.mark.parametrize(("chosen", "status"), [((0, 5, -1), "manual"), ((0, 1, 2), "synced")])
def test_agreeing_corrections_across_a_gallery_set_its_clock(catalog, folder, chosen, status):
    publish(catalog, folder)
    files, shift_s = catalog.query("contributor:traveller"), 9 * 3600 + 44 * 60
    for index in chosen:
        set_time(files[index].path, (files[index].recorded_time + timedelta(seconds=shift_s)).isoformat())
    publish(catalog, folder)
    assert statuses(catalog)["traveller"] == status
    assert (offsets(catalog)["traveller"] == shift_s) == (status == "manual")


def test_a_correction_dates_an_undated_photo(catalog, folder, albums):
    Image.new("RGB", (64, 64), "teal").save(scan := folder / "scan.jpg")
    set_time(scan, "2025-06-14T13:05:00")
    publish(catalog, folder, albums=albums)
    assert [file.path for file in catalog.query("clock_status:manual")] == [scan]
    assert list(album_folders(albums)[0].glob("* scan.jpg"))


def test_sidecars_that_cannot_be_understood_are_named_and_left(catalog, folder):
    bad = {
        "not valid XML": foreign()[:200],
        "not XMP": "<html/>",
        "Mark property is damaged": foreign('xmlns:s="urn:semsync:xmp:1.0/" s:Mark="{&quot;times&quot;: 5}"'),
        "14/06/2025": foreign('exif:DateTimeOriginal="14/06/2025 15:02"'),
    }
    paths = dict(zip(bad, map(xmp, sorted(folder.rglob("*.jpg"))), strict=False))
    for cause, text in bad.items():
        paths[cause].write_text(text)
    notices = {notice.path: notice for notice in publish(catalog, folder, sidecars=True).notices}
    assert len(notices) == len(bad)
    for cause, path in paths.items():
        assert (cause in notices[path].cause, notices[path].state, path.read_text()) == (
            True,
            State.SKIPPED,
            bad[cause],
        )


def test_a_refused_write_is_named_and_the_rest_is_done(catalog, folder):
    photo = next(folder.rglob("*.jpg"))
    long = photo.rename(photo.with_stem("x" * 251))  # no room for ".xmp"
    done = semsync("sync", folder, "--sidecars", "--catalog", catalog.path, check=False)
    assert done.returncode == 1
    assert f"Failed {long}.xmp: File name too long" in done.stderr
    assert [notice.state for notice in catalog.status()] == [State.FAILED]
    assert len(list(folder.rglob("*.xmp"))) == len(catalog.query()) - 1


def test_a_dry_run_lists_exactly_what_the_real_one_does(catalog, folder, albums, tmp_path):
    def state():
        return snapshot(folder), albums.exists() and snapshot(albums)

    before = state()
    planned = publish(catalog, folder, albums=albums, sidecars=True, dry_run=True).changes
    assert (state(), catalog.undo().changes) == (before, [])
    assert publish(catalog, folder, albums=albums, sidecars=True).changes == planned
    written = state()
    listed = semsync("undo", "--dry-run", "--catalog", catalog.path).stdout.splitlines()
    assert state() == written
    catalog.forget("Party")
    assert sorted(f"Would {c.action} {c.path}" for c in catalog.undo(folder).changes) == sorted(listed)
    assert state() == before


@pytest.mark.parametrize("copies", [False, True])
def test_an_unanchored_event_leaves_what_another_catalog_wrote(catalog, fresh, folder, albums, copies):
    outputs = {"albums": albums, "sidecars": True, "copies": copies}
    publish(catalog, folder, **outputs)
    before = snapshot(folder), snapshot(albums)
    publish(fresh, folder)
    run_sql(fresh, "UPDATE events SET anchored = 0")
    for _ in range(2):
        assert not publish(fresh, folder, **outputs).anchored
        assert (snapshot(folder), snapshot(albums)) == before
    run_sql(fresh, "UPDATE events SET anchored = 1")
    shift_estimate(fresh, 600)
    publish(fresh, folder, **outputs)
    assert all(sidecar_time(file.path) == file.time for file in fresh.query("contributor:traveller"))
