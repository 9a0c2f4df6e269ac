import shutil

import pytest
from publishing import album_folders, eventually, publish
from support import semsync, semsync_json
from watchdog.events import EventsLostEvent

from semsync_plugin import Catalog, Outputs, SemsyncError, State, Timing, wording
from semsync_plugin.pipeline.hints import Hints
from semsync_plugin.pipeline.scan import Listing
from semsync_plugin.pipeline.settling import Settling


def test_a_burst_is_one_update_and_a_stream_is_not_waited_out():
    timing, settling, stamps, due = Timing(settle_s=2, max_wait_s=20), Settling(0), {}, []
    for now_s in range(30):
        stamps = stamps | {f"{now_s}.jpg": "1", "growing.jpg": str(now_s)} if now_s <= 5 else stamps
        settling.observe(Listing(stamps), now_s)
        due.append(settling.due(timing, now_s))
    assert due.index(True) == 7
    assert settling.whole(timing, 7) == stamps

    settling = Settling(0)
    for now_s in range(21):
        settling.observe(Listing({"whole.jpg": "1", "growing.jpg": str(now_s)}), now_s)
        assert settling.due(timing, now_s) == (now_s == 20)
    assert settling.whole(timing, 20) == {"whole.jpg": "1"}


def test_hints_come_from_uploads_and_lost_events_and_a_root_made_anew(tmp_path):
    (root := tmp_path / "uploads").mkdir()
    hints = Hints([root], None)
    hints.renew()
    (root / ".syncthing.a.jpg.tmp").touch()
    (root / "Party").mkdir()
    assert eventually(hints.take) == {root / "Party"}
    hints.dispatch(EventsLostEvent(str(root), is_directory=True))
    assert root in hints.take()
    shutil.rmtree(root)
    root.mkdir()
    eventually(lambda: root in hints.take())
    hints.renew()
    (root / "Trip").mkdir()
    eventually(lambda: root / "Trip" in hints.take())
    hints.close()


def test_the_litter_of_servers_and_desktops_is_ignored_silently(catalog, folder, party):
    photo = party.shots[0].path
    litter = ["@eaDir/X.jpg/SYNOPHOTO_THUMB_M.jpg", ".stversions/X.jpg", ".syncthing.X.jpg.tmp", "._X.jpg", "Thumbs.db"]
    for place in (folder.parent, folder, folder / "guest" / "day 1"):
        for name in [*litter, "X.jpg.part"]:
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(photo, place / name)
    (report,) = catalog.sync(folder.parent, each=True)
    assert (report.files, report.skipped, catalog.status()) == (len(party.shots), [], [])


def test_a_deleted_event_is_reported_until_it_is_undone_and_forgotten(catalog, folder, tmp_path):
    def sync():
        return {r.event: r for r in catalog.sync(folder.parent, each=True, outputs=Outputs(tmp_path / "albums"))}

    folder.with_name("New folder").mkdir()
    sync()
    folder.with_name("New folder").rename(folder.with_name("Trip"))
    shutil.rmtree(folder)
    reports = sync()
    assert reports.keys() == {"Party", "Trip"}
    assert [notice.state for notice in reports["Party"].notices] == [State.MISSING]
    (row,) = semsync_json("status", "--catalog", catalog.path)
    assert (row["event"], row["state"], row["path"]) == ("Party", "missing", str(folder))
    catalog.undo("Party")
    catalog.forget("Party")
    assert (list(sync()), catalog.status(), (tmp_path / "albums").exists()) == (["Trip"], [], False)


def test_an_event_that_would_overlap_another_is_refused_before_any_work(catalog, folder, tmp_path):
    with pytest.raises(SemsyncError, match="cannot overlap"):
        catalog.sync(folder, folder / "guest")
    assert not catalog.query()
    catalog.sync(folder.parent, each=True)
    with pytest.raises(SemsyncError, match=r'contains the event "Party".*--each.*semsync forget "Party"'):
        catalog.sync(folder.parent)
    with pytest.raises(SemsyncError, match='lies inside the event "Party"'):
        catalog.sync(folder / "guest")
    assert {file.event for file in catalog.query()} == {"Party"}
    moved = folder.rename(tmp_path / "away")
    folder.parent.rmdir()
    (report,) = catalog.sync(moved.rename(folder.parent))
    assert {file.event for file in catalog.query()} == {report.event}


def test_an_overlapping_folder_does_not_stop_the_other_events(watch, catalog, folder):
    catalog.sync(folder / "guest")
    folder.with_name("Trip").mkdir()
    done = semsync("sync", folder.parent, "--each", "--catalog", catalog.path, check=False)
    assert (done.returncode, 'contains the event "guest"' in done.stderr, "Trip" in done.stdout) == (1, True, True)
    assert not catalog.status()
    reports = watch()
    eventually(lambda: reports and any(notice.state is State.FAILED for notice in catalog.status()))
    assert {report.event for report in reports} == {"Trip"}


def test_the_albums_folder_is_not_read_as_uploads_after_undo(catalog, folder, party):
    albums = folder / "albums"
    publish(catalog, folder, albums=albums)
    shutil.copy(party.shots[0].path, album_folders(albums)[0] / "mine.jpg")
    catalog.undo()
    assert publish(catalog, folder, albums=albums).files == len(party.shots)


def test_an_albums_folder_that_became_an_event_says_how_to_forget_it(catalog, folder):
    catalog.sync(folder / "guest")
    with pytest.raises(SemsyncError, match="semsync forget"):
        publish(catalog, folder / "traveller", albums=folder / "guest")


@pytest.mark.parametrize("shared", [False, True])
def test_an_album_copied_into_an_event_is_named_and_the_real_ones_are_not(catalog, folder, party, shared):
    (albums := folder / "albums").mkdir()
    if shared:
        (albums / "notes.txt").touch()
    publish(catalog, folder, albums=albums)
    copy = shutil.copytree(album_folders(albums)[0], folder / "guest" / "best")
    report = publish(catalog, folder)
    assert [(notice.state, notice.path) for notice in report.notices] == [(State.SKIPPED, copy)]
    assert (report.files, ".semsync-album" in report.notices[0].cause) == (len(party.shots), True)


def test_cameras_have_their_names_before_the_first_ingest_ends(catalog, folder, monkeypatch):
    def cameras(_, decoded):
        next(iter(decoded), None)
        with Catalog(catalog.path) as other:
            seen.append({clock.camera for clock in other.clocks()})

    seen = []
    monkeypatch.setattr("semsync_plugin.pipeline.ingest.embedding.embed", cameras)
    catalog.sync(folder)
    assert seen[0] == {clock.camera for clock in catalog.clocks()}
    assert wording.gallery("guest", None) == "guest's unnamed camera"
