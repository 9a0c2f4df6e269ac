from contextlib import closing
from datetime import datetime, timedelta

import pytest
from standin.library import Asset

from semsync_plugin import SemsyncError, State, Work
from semsync_plugin.catalog import notices
from semsync_plugin.catalog.database import connect
from semsync_plugin.hosts.immich import keys, mirror
from semsync_plugin.hosts.immich import server as calls

SEARCH = "POST /search/metadata"


@pytest.mark.parametrize("major", [2, 3])
def test_2500_assets_are_listed_whole(server, major, tmp_path):
    users = [server.user(name) for name in ("anna", "ben")]
    album = server.album(users[0], "Trip", users[1:])
    for number in range(2500):
        server.put(Asset(users[number % 2], "a.jpg", b"", b"x", datetime(2025, 6, 1) + timedelta(hours=number)), album)
    with closing(calls.Server(keys.load(server.keys_file(tmp_path / "keys", server.key(users[1]))))) as client:
        assert sorted(asset.id for asset in client.assets(client.accounts[0], album.id)) == sorted(album.assets)
    assert server.take_calls().count(SEARCH) == (3 if major == 3 else 0)


def test_an_edit_between_two_pages_loses_no_asset(shared, monkeypatch):
    monkeypatch.setattr(calls, "PAGE", 25)
    monkeypatch.setattr(mirror, "FULL_EVERY_S", 0)
    oldest = shared.assets("latecomer")[0]
    shared.server.fail(SEARCH, lambda: shared.server.change(oldest, time=datetime(2025, 6, 15)), skip=1)
    report = shared.sync(write=False)
    assert (report.files, report.work.removed, shared.server.calls.count(SEARCH)) == (len(shared.truth), 0, 6)


@pytest.mark.parametrize("major", [2, 3])
def test_an_unchanged_album_is_not_listed_and_nothing_is_committed(shared):
    shared.sync()
    shared.sync()
    shared.server.take_calls()
    with closing(connect(shared.catalog.path)) as db:
        before = notices.others_commits(db)
        assert shared.sync().work == Work()
        assert notices.others_commits(db) == before
    made = shared.server.take_calls()
    assert not [call for call in made if "asset" in call or call == SEARCH] and len(made) < 15


def test_only_changed_assets_are_asked_for(shared, monkeypatch):
    monkeypatch.setattr(calls, "PAGE", 5)
    shared.server.change(asset := shared.assets("guest")[0], time=asset.time + timedelta(minutes=1))
    shared.sync(write=False)
    assert shared.server.calls.count(SEARCH) == 1
    assert [file.path.name for file in shared.catalog.query("clock_status:manual")] == [asset.name]


def test_names_that_clash_or_hold_anything_stay_apart(shared):
    server, (first, second, *_) = shared.server, shared.assets("traveller")
    shared.catalog.forget("Party")
    first.name = second.name = "../IMG\n1.jpg"
    shared.users["photographer"].name, shared.users["latecomer"].name = "Jo/Ann", "jo-ann"
    del shared.album.roles[shared.users["traveller"].id]  # has left, and the photos stay
    shared.album.name = "../<b>Ünï"
    report = shared.sync([f"{server.url}/albums/{shared.album.id}?at=1"], write=False)
    assert (report.event, report.files) == ("-<b>Ünï", len(shared.truth))
    names = sorted(clock.contributor.partition("(")[0] for clock in shared.catalog.clocks())
    assert names == ["Jo-Ann ", "guest", "jo-ann ", "traveller"]
    ids = {file.id for file in shared.catalog.query()}
    shared.users["guest"].name = "Gwen"
    shared.sync([report.event], write=False)
    assert {file.id for file in shared.catalog.query()} == ids and shared.catalog.query("contributor:gwen")


def test_finding_an_album(shared):
    with pytest.raises(SemsyncError, match='Did you mean "Party"'):
        shared.sync(["Prty"])
    for _ in range(2):
        twin = shared.server.album(shared.users["traveller"], "Hike")
    with pytest.raises(SemsyncError, match=f"Several albums .* {twin.id}"):
        shared.sync(["hike"])
    assert shared.sync([twin.id]).files == 0
    shared.album.name, twin.name = "Summer party", "Party"
    assert shared.sync(write=False).files == len(shared.truth)


def test_a_deleted_album_is_missing_and_can_still_be_undone(shared):
    recorded = shared.times()
    shared.sync()
    del shared.server.albums[shared.album.id]
    report = shared.sync()
    assert (report.offline, report.files) == (True, len(shared.truth))
    assert State.MISSING in {notice.state for notice in shared.catalog.status()}
    del shared.server.assets[gone := shared.assets("traveller")[0].id], recorded[gone]
    (notice,) = shared.catalog.undo().notices
    assert notice.state is State.SKIPPED and "may be deleted" in notice.cause
    assert (shared.times(), shared.server.albums) == (recorded, {})
