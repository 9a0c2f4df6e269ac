import shutil

from publishing import eventually
from support import semsync_json
from watchdog.events import EventsLostEvent

from semsync_plugin import Outputs, State, Timing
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
