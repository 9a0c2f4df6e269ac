import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest
from PIL import ExifTags, Image
from standin import shapes
from standin.library import Asset, Library, instant, without_exif
from support import statuses

from semsync_plugin import Catalog, Kind, Settings, State
from semsync_plugin.catalog.immich import History, Member
from semsync_plugin.clocks.status import ClockStatus
from semsync_plugin.hosts.immich import answers, histories, originals, retiming
from semsync_plugin.records import Photo

both = pytest.mark.parametrize("major", [2, 3])
EAST = timezone(timedelta(hours=2))


def causes(report, name=""):
    return {(n.state, n.cause) for n in report.notices if n.path.is_relative_to(report.path / name)}


def edit(shared, asset, time):
    shared.server.change(asset, time=time if time.tzinfo else time.replace(tzinfo=UTC))


@both
def test_from_the_first_look_to_undo(shared):
    server, recorded = shared.server, shared.times()
    shared.catalog.forget("Party")
    preview = shared.sync(write=False)
    assert server.take_writes() == []
    assert len(preview.changes) == len(shared.assets("traveller", "latecomer")) + 5

    report = shared.sync()
    assert set(report.changes) == set(preview.changes)
    shared.assert_done()
    assert server.take_writes().count(f"{'PUT' if server.version < (3,) else 'PATCH'} /assets/{{id}}") == len(
        shared.assets("traveller", "latecomer")
    )
    assert all(asset.wall == recorded[asset.id] for asset in shared.assets("guest", "photographer"))
    assert causes(report) == {
        (State.SKIPPED, "the time stays as it is, because photographer's key is missing"),
        (State.SKIPPED, "it is in no album, because photographer's key is missing"),
    }
    assert len(shared.catalog.status("Party")) == 2 * len(shared.assets("photographer"))
    assert {file.recorded_time for file in shared.catalog.query()} == set(recorded.values())
    shared.assert_at_rest()

    shared.use_keys(photographer=server.key(shared.users["photographer"]))
    assert shared.sync().notices == []
    shared.assert_done()

    assert shared.catalog.undo(dry_run=True).changes and shared.ours()
    undone = shared.catalog.undo("Party")
    assert (undone.notices, shared.times(), list(server.albums.values())) == ([], recorded, [shared.album])
    assert shared.catalog.undo().changes == []
    shared.sync()
    shared.assert_done()


def test_a_late_upload_is_corrected_once_it_has_been_read(shared):
    server, late = shared.server, shared.renew(shared.assets("traveller")[3])
    server.remove(shared.album, late)
    assert shared.sync().work.removed == 1
    before, (preview, recorded) = [album.id for album in shared.ours()], (late.preview, late.time)
    server.change(late, preview=None, time=datetime(2026, 1, 5))  # the uploader's word
    server.add(shared.album, late)
    assert [file.cause for file in shared.sync().skipped] == ["Immich has made no preview of it yet"]
    server.change(late, preview=preview, time=recorded)
    server.take_calls()
    assert shared.sync().work.read == 1
    assert server.take_calls().count("GET /assets/{id}/thumbnail") == 1
    shared.assert_done()
    assert [album.id for album in shared.ours()] == before


def test_a_read_only_library_is_named_and_not_tried_for_ever(shared):
    for asset in (own := shared.assets("latecomer")):
        shared.server.change(asset, read_only=True)
    report = shared.sync()
    assert [notice.path.name for notice in report.notices if "read-only" in notice.cause] == sorted(a.name for a in own)
    assert not [change for change in report.changes if "latecomer" in change.path.parts]
    shared.assert_at_rest()
    assert causes(shared.sync(), "latecomer") == causes(report, "latecomer")
    for asset in own:
        asset.read_only = False
    shared.sync(retry=True)
    shared.assert_done()


def test_a_library_that_forgets_an_edit_later_is_not_taken_for_a_person(shared):
    recorded = shared.times()
    shared.sync()
    for asset in shared.assets("traveller"):
        shared.server.change(asset, read_only=True, time=recorded[asset.id])
    ((_, cause),) = causes(shared.sync(), "traveller")
    assert "dropped it" in cause
    assert statuses(shared.catalog)["traveller"] == "synced"


def test_a_slow_queue_is_waited_for_and_not_written_to_again(shared):
    shared.server.paused = True
    assert {state for state, _ in causes(shared.sync(), "traveller")} == {State.PENDING}
    shared.server.take_calls()
    shared.sync()
    shared.server.paused = False
    shared.server.run_jobs()
    assert not causes(shared.sync(), "traveller")
    assert shared.server.take_writes() == []
    assert statuses(shared.catalog)["traveller"] == "synced"
    shared.assert_done()


@pytest.mark.parametrize("major", [2])
def test_an_edit_in_immich_stays(shared):
    recorded = shared.times()
    shared.sync()
    moved, reverted = shared.assets("traveller")[:2]
    edit(shared, moved, chosen := moved.wall + timedelta(minutes=4))
    edit(shared, reverted, recorded[reverted.id])
    shared.sync()
    by_hand = {file.path.name: file.time for file in shared.catalog.query("clock_status:manual")}
    assert by_hand == {moved.name: chosen, reverted.name: recorded[reverted.id]}
    shared.assert_at_rest()
    assert [notice.path.name for notice in shared.catalog.undo().notices] == [moved.name]
    assert shared.times() == recorded | {moved.id: chosen}


def test_an_edit_made_while_semsync_is_writing_stays(shared):
    last = shared.assets("latecomer")[-1]
    shared.server.fail("PATCH /assets/{id}", lambda: edit(shared, last, datetime(2025, 6, 14, 19, 0)))
    shared.sync()
    assert last.wall == datetime(2025, 6, 14, 19, 0)


def test_giving_photos_a_position_is_no_edit_of_their_times(shared):
    for number, asset in enumerate(shared.assets("traveller")):
        time = instant(asset.time).astimezone(EAST) if number % 2 else asset.time.replace(tzinfo=EAST)
        shared.server.change(
            shared.renew(asset) if number < 4 else asset, time=time, place=(48.1, 11.6, "Europe/Berlin")
        )
    shared.sync(subevents=False)
    assert shared.catalog.query("clock_status:manual") == []
    assert shared.error_s("guest", "traveller") < 30


def test_three_edits_set_a_whole_camera(shared):
    own = shared.assets("traveller")
    for asset in (own[0], own[len(own) // 2], own[-1]):
        edit(shared, asset, shared.truth[asset.id].true_time + timedelta(seconds=100))
    shared.sync()
    assert statuses(shared.catalog)["traveller"] == "manual"
    assert {(asset.wall - shared.truth[asset.id].true_time).total_seconds() for asset in own} == {100}


def test_a_new_catalog_corrects_nothing_twice_and_takes_the_albums_over(shared, catalog):
    late = shared.assets("traveller")[::2]
    for asset in late:
        shared.server.remove(shared.album, asset)
    shared.sync()
    times, albums = shared.times(), [album.id for album in shared.ours()]
    for asset in late:
        shared.server.add(shared.album, asset)
    shared.catalog = catalog
    shared.sync()
    shared.assert_done()
    assert {number for number, time in shared.times().items() if time != times[number]} == {a.id for a in late}
    assert [album.id for album in shared.ours()] == albums


def test_two_albums_do_not_fight_over_a_photo(shared):
    shared.sync()
    times, other = shared.times(), shared.server.album(shared.users["guest"], "Best", [shared.users["traveller"]])
    for asset in shared.assets("guest", "traveller"):
        shared.server.add(other, asset)
    report = shared.sync(["Best"], Settings(reference="traveller"), subevents=False)
    assert report.changes and {change.path.parent.name for change in report.changes} == {"guest"}
    assert statuses(shared.catalog, "Best")["traveller"] == "reference"
    assert all(asset.wall == times[asset.id] for asset in shared.assets("traveller"))
    report = shared.sync(["Party"], Settings(reference="photographer"), subevents=False)
    assert causes(report, "guest") == {(State.SKIPPED, 'its time is kept by the event "Best"')}
    assert instant(shared.assets("guest")[0].time) < datetime(2025, 6, 14, 4, tzinfo=UTC)


def test_an_event_that_nothing_vouches_for_gets_no_times_and_loses_those_it_had(shared):
    recorded = shared.times()
    shared.sync()
    for asset in shared.assets("guest"):
        shared.server.change(asset, trashed=True)
    assert not shared.sync().anchored
    assert shared.times() == recorded
    assert [album.name for album in shared.ours()] == [f"Party: Part 0{number}" for number in range(1, 6)]


def test_times_get_the_events_zone(shared):
    for asset in map(shared.renew, shared.assets("guest")):
        shared.server.change(asset, time=asset.time.replace(tzinfo=EAST))
    shared.sync()
    assert {asset.time.utcoffset() for asset in shared.assets("guest", "traveller")} == {timedelta(hours=2)}
    assert shared.error_s("guest", "traveller") < 30
    shared.assert_at_rest()


def test_what_an_original_adds(party, tmp_path):
    def begin(path, **listed):
        asset = answers.asset(shapes.asset(library.upload(library.user("anna"), path, **listed), 3))
        return histories.begin(asset, originals.Original(path.read_bytes()[: originals.HEAD_BYTES]))

    library, shot = Library(), party.shots[0]
    tags = Image.open(shot.path).getexif()
    tags.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.BodySerialNumber] = "1234"
    Image.new("RGB", (8, 8)).save(tmp_path / "a.jpg", exif=tags)
    photo = begin(tmp_path / "a.jpg")
    assert (photo.recorded["serial"], photo.corrected) == ("1234", None)
    edited = begin(tmp_path / "a.jpg", time=(later := datetime(2025, 6, 15, 8, tzinfo=EAST)))
    assert (edited.recorded["recorded_s"], edited.corrected) == (photo.recorded["recorded_s"], later)
    known = {"photo": photo, "clip": History("clip", "anna", {}, later, later)}
    members = [Member(name, "anna", name, "", {"make": "Canon"}) for name in known]
    assert {said.serial for said in histories.described(members, known).values()} == {"1234"}


@pytest.mark.parametrize(
    ("time", "status", "wanted"),
    [
        (None, "likely", "2025-06-14T13:00+02:00"),
        ("2025-06-14T13:00:00.4+02:00", "synced", "2025-06-14T13:00+02:00"),
        ("2025-06-14T13:00", "trusted", "2025-06-14T13:00+02:00"),  # a known zone is not taken away
        ("2025-06-14T12:00+01:00", "trusted", "2025-06-14T12:00+01:00"),
        ("2025-06-14T13:05", "synced", "2025-06-14T13:05+00:00"),
    ],
)
def test_only_a_better_time_is_wanted(time, status, wanted):
    before = datetime(2025, 6, 14, 13, tzinfo=EAST)
    photo = Photo(1, None, "", None, None, before, time and datetime.fromisoformat(time), ClockStatus(status))
    found = retiming.wanted(photo, History("", "", {"recorded_s": 0.0, "utc_offset_s": 7200}, before, before))
    assert found.isoformat() == datetime.fromisoformat(wanted).isoformat()


@pytest.mark.parametrize("rights", [["all"], ["user.read", "album.read", "asset.read", "asset.view", "asset.update"]])
def test_a_files_own_time_is_no_clock(shared, tmp_path, rights):
    server, who = shared.server, shared.users["traveller"]
    shared.use_keys(guest=None, latecomer=None, traveller=server.key(who, rights))
    path = shared.truth[shared.assets("traveller")[0].id].path
    tags = Image.Exif()
    tags.update({ExifTags.Base.Make: "Canon", ExifTags.Base.Model: "Canon PowerShot G7 X"})
    Image.open(path).rotate(5).save(tmp_path / "unset.jpg", exif=tags)
    (tmp_path / "forwarded.jpg").write_bytes(without_exif(path.read_bytes()))
    unset = server.upload(who, tmp_path / "unset.jpg", shared.album)
    forwarded = server.upload(who, tmp_path / "forwarded.jpg", shared.album, time=datetime(2025, 7, 1))
    # A card's file times are those of the photos, which says nothing against their tags.
    dated = server.upload(who, path, shared.album, name="card.jpg")
    dated.modified, times = instant(dated.time), (unset.time, forwarded.time)
    shared.sync()
    undated = {file.path.name for file in shared.catalog.query() if file.recorded_time is None}
    assert undated == {"unset.jpg", "forwarded.jpg"} | (set() if rights == ["all"] else {"card.jpg"})
    assert (unset.time, forwarded.time) == times


@both
def test_videos_go_with_their_camera_and_a_live_photo_is_one_file(shared):
    server, clips = shared.server, list(map(shared.renew, shared.assets("traveller", "guest")[2:8]))
    for clip in clips:
        server.change(clip, video=True, name=clip.name.replace("jpg", "mov"), original=b"a video")
    still = shared.assets("guest")[0]
    half = Asset(still.owner, "half.mov", b"", None, still.time, video=True, visibility="hidden")
    server.put(half, shared.album)
    server.change(still, visibility="archive")
    report = shared.sync()
    assert (report.files, report.skipped) == (len(shared.truth), [])
    shared.assert_done()
    with closing(sqlite3.connect(shared.catalog.path)) as db:
        query = "SELECT duration_s FROM files JOIN contents USING (sha256) WHERE kind = ?"
        assert db.execute(query, [Kind.VIDEO]).fetchall() == [(12.5,)] * 6
    assert not shared.sync().work.solved


def test_a_forgotten_event_can_be_undone_and_is_not_corrected_twice(shared):
    recorded = shared.times()
    path = shared.sync().path
    shared.catalog.forget("Party")
    assert not list(shared.catalog.path.parent.glob("*.previews"))
    assert shared.sync().changes == []
    shared.catalog.forget(path)
    with Catalog(shared.catalog.path) as catalog:
        catalog.undo(str(path))
    assert (shared.times(), shared.ours()) == (recorded, [])
