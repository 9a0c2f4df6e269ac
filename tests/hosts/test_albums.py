import errno
import shutil
from pathlib import Path

import pytest
from PIL import Image
from publishing import album_folders, grouped, hold_back, linked, publish, sidecar_time, snapshot, xmp

from semsync_plugin import Catalog, Outputs, SemsyncError, Settings, State


def regroup(catalog, folder, albums, granularity):
    catalog.sync(folder, settings=Settings(granularity=granularity), outputs=Outputs(albums))


def test_albums_hold_relative_links_in_corrected_order_each_with_its_sidecar(catalog, folder, albums):
    before = snapshot(folder)
    publish(catalog, folder, albums=albums)
    assert linked(albums) == grouped(catalog)
    assert album_folders(albums)[0].name.endswith("Saturday afternoon")
    times = {file.path: file.time for file in catalog.query("clock_status:synced")}
    links = [link for link in albums.glob("Party/*/*.jpg") if link.resolve() in times]
    assert links
    assert all(not link.readlink().is_absolute() and sidecar_time(link) == times[link.resolve()] for link in links)
    assert publish(catalog, folder, albums=albums).changes == []
    assert snapshot(folder) == before


def test_a_late_upload_extends_the_albums_in_place(catalog, folder, albums, party, tmp_path):
    late = [folder / shot.path.relative_to(party.folder) for shot in party.shots[4:7]]
    upload = hold_back(late, tmp_path)
    publish(catalog, folder, albums=albums)
    first, ids = album_folders(albums)[0], [subevent.id for subevent in catalog.subevents()]
    inode, names = first.stat().st_ino, {path.name for path in first.glob("*.jpg")}
    upload()
    publish(catalog, folder, albums=albums)
    assert linked(albums) == grouped(catalog)
    assert set(late) <= set(linked(albums)[0])
    assert (first.stat().st_ino, catalog.subevents()[0].id) == (inode, ids[0])
    assert len(names - {path.name for path in first.glob("*.jpg")}) <= 2  # only near-ties may change places


def test_granularity_merges_and_splits_albums_and_a_name_that_a_person_gave_survives(catalog, folder, albums):
    publish(catalog, folder, albums=albums)
    usual = len(album_folders(albums))
    assert 3 <= usual <= 8
    assert min(map(len, linked(albums))) >= 3
    ceremony = album_folders(albums)[1].rename(albums / "Party" / "Ceremony")
    regroup(catalog, folder, albums, 0.01)
    assert album_folders(albums) == [ceremony]
    assert linked(albums) == grouped(catalog)
    regroup(catalog, folder, albums, 1)
    assert ceremony in album_folders(albums)
    assert sorted(linked(albums)) == sorted(grouped(catalog))
    assert len(list(albums.rglob("*.xmp"))) == len(catalog.query())


def test_renames_moves_and_additions_are_kept_and_only_ours_is_removed(catalog, folder, albums):
    publish(catalog, folder, albums=albums, sidecars=True)
    home = (albums / "Party").rename(albums / "Our wedding")
    first, second = album_folders(albums)[:2]
    ceremony = first.rename(home / "Ceremony")
    renamed, moved, deleted, other = sorted(ceremony.glob("*.jpg"))[:4]
    kiss, guest = renamed.rename(ceremony / "The kiss.jpg"), moved.rename(second / moved.name)
    (ceremony / "menu.txt").write_text("soup")
    (ceremony / "my link.jpg").symlink_to(other.readlink())
    deleted.resolve().unlink()
    publish(catalog, folder, albums=albums, sidecars=True)

    assert [path.name for path in albums.glob("[!.]*")] == ["Our wedding"]
    assert all(path.exists() for path in (kiss, xmp(kiss), guest, xmp(guest)))
    assert not any(path.is_symlink() or path.exists() for path in (renamed, xmp(renamed), deleted, xmp(deleted)))
    assert len(list(albums.rglob("*.jpg"))) == len(catalog.query()) + 1
    assert "<rdf:li>Events|Party|Ceremony<" in xmp(kiss.resolve()).read_text()
    assert publish(catalog, folder, albums=albums, sidecars=True).changes == []
    catalog.undo()
    assert {path.name for path in albums.rglob("*")} == {"Our wedding", "Ceremony", "menu.txt", "my link.jpg"}


def test_a_managers_edits_in_an_album_move_with_the_photo_and_outlive_undo(catalog, folder, albums):
    publish(catalog, folder, albums=albums)
    link = sorted(album_folders(albums)[1].glob("*.jpg"))[0]
    original = link.resolve()
    xmp(link).write_text(xmp(link).read_text().replace('rdf:about=""', 'rdf:about="" dc:format="edited"'))
    regroup(catalog, folder, albums, 0.01)
    (link,) = (path for path in albums.rglob("*.jpg") if path.resolve() == original)
    assert "edited" in xmp(link).read_text()
    catalog.undo()
    assert list(albums.rglob("*.*p*")) == [xmp(link)]
    assert "Party" not in xmp(link).read_text()


@pytest.mark.parametrize("copies", [False, True])
def test_a_fresh_catalog_takes_over_the_albums_as_they_are(catalog, folder, albums, party, tmp_path, copies):
    publish(catalog, folder, albums=albums, copies=copies)
    ceremony = album_folders(albums)[0].rename(albums / "Party" / "Ceremony")
    sorted(ceremony.glob("*.jpg"))[-1].rename(ceremony / "Mine.jpg")
    publish(catalog, folder, albums=albums, copies=copies)
    with Catalog(shutil.copy(party.catalog, tmp_path / "fresh.db")) as fresh:
        fresh.forget(party.folder)
        assert publish(fresh, folder, albums=albums, copies=copies).changes == []
        fresh.undo()
    assert not albums.exists()


@pytest.mark.parametrize("inside", ["uploads/albums", "uploads/Party/albums", "uploads/Party/guest/sorted"])
def test_our_output_is_never_ingested(catalog, folder, party, tmp_path, inside):
    outputs = Outputs(tmp_path / inside, copies=True)
    catalog.sync(folder.parent, each=True, outputs=outputs)
    for again in (outputs, None):
        assert [(r.files, r.work.read) for r in catalog.sync(folder.parent, each=True, outputs=again)] == [
            (len(party.shots), 0)
        ]
    with pytest.raises(SemsyncError, match="albums that Semsync wrote"):
        catalog.sync(tmp_path / inside / "Party")


def test_albums_may_not_go_over_the_originals(catalog, folder):
    with pytest.raises(SemsyncError, match="must not be or hold"):
        publish(catalog, folder, albums=folder.parent)


def test_odd_names_stay_inside_and_a_folder_that_is_not_ours_is_left_alone(catalog, folder, albums, tmp_path):
    folder = folder.rename(folder.with_name("a\\..\\..<b>|&\n"))
    (folder / "guest").rename(folder / ("é" * 127))
    (albums / "a-..-..-b--&").mkdir(parents=True)
    outside = {path for path in tmp_path.rglob("*") if not path.is_relative_to(albums)}
    report = publish(catalog, folder, albums=albums)
    assert not report.notices
    assert linked(albums) == grouped(catalog)
    assert not any((albums / "a-..-..-b--&").iterdir())
    assert {p for p in tmp_path.rglob("*") if not p.is_relative_to(albums) and "catalog" not in p.name} <= outside


def test_without_links_the_error_names_copies(catalog, folder, albums, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")  # as on FAT, which a test cannot mount

    monkeypatch.setattr(Path, "symlink_to", refuse)
    (notice,) = publish(catalog, folder, albums=albums).notices
    assert notice.state is State.FAILED
    assert "--copies" in notice.cause
    assert not publish(catalog, folder, albums=albums, copies=True).notices
    assert len(list(albums.rglob("*.jpg"))) == len(catalog.query())


def test_renaming_files_and_folders_costs_no_matching_and_mends_the_links(catalog, folder, albums):
    publish(catalog, folder, albums=albums, sidecars=True)
    photo = next((folder / "guest").glob("*.jpg"))
    photo.rename(photo.with_stem("best"))
    (folder / "traveller").rename(folder / "tourist")
    folder = folder.rename(folder.with_name("Wedding"))
    (report,) = catalog.sync(folder.parent, each=True, outputs=Outputs(albums, sidecars=True))
    assert (report.work.embedded, report.work.extracted, report.work.verified) == (0, 0, 0)
    assert [path.name for path in albums.glob("[!.]*")] == ["Wedding"]
    assert linked(albums) == grouped(catalog)
    assert set(folder.rglob("*.xmp")) == {xmp(file.path) for file in catalog.query()}


def test_queries_by_time_of_day_and_for_files_in_no_album(catalog, folder, albums):
    Image.new("RGB", (64, 64), "teal").save(folder / "scan.jpg")
    publish(catalog, folder, albums=albums)
    assert [file.path.name for file in catalog.query("subevent:")] == ["scan.jpg"]
    assert linked(albums) == grouped(catalog)
    dated = [file for file in catalog.query() if file.time]
    early = catalog.query("time_of_day:22:00..13:59")
    assert early
    assert early == [file for file in dated if file.time.hour < 14]
    assert catalog.query("time_of_day:14..") == [file for file in dated if file not in early]
    assert catalog.query("time:2025-06-14T14..", "camera:d750") == catalog.query(
        "time_of_day:14:00..23", "contributor:photographer"
    )
    with pytest.raises(SemsyncError, match="time of day"):
        catalog.query("time_of_day:25:00")


def test_a_dry_run_tries_a_choice_without_keeping_it(catalog, folder, albums):
    publish(catalog, folder, albums=albums)
    before = linked(albums)
    (report,) = catalog.sync(folder, settings=Settings(granularity=0.01), outputs=Outputs(albums, dry_run=True))
    assert {change.action for change in report.changes} == {"update", "move", "remove"}
    assert linked(albums) == before
    assert publish(catalog, folder, albums=albums).changes == []
