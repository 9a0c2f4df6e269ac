"""What Immich does to a time by itself is no person's edit, and what an earlier catalog did is not done again."""

from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest
from PIL import ExifTags, Image
from standin import shapes
from standin.library import Library, instant

from semsync_plugin.hosts.immich import answers, histories, keys, originals
from semsync_plugin.hosts.immich.server import Server

EAST, WEST = timezone(timedelta(hours=2)), timezone(timedelta(hours=-5))
PLACE = (48.1, 11.6, "Europe/Berlin")


def seen(asset):
    return answers.asset(shapes.asset(asset, 3))


@pytest.fixture
def zoned(tmp_path):
    tags = Image.Exif()
    tags.get_ifd(ExifTags.IFD.Exif).update(
        {ExifTags.Base.DateTimeOriginal: "2025:06:14 13:00:00", ExifTags.Base.OffsetTimeOriginal: "+02:00"}
    )
    Image.new("RGB", (8, 8)).save(tmp_path / "a.jpg", exif=tags)
    return tmp_path / "a.jpg"


def test_a_position_given_after_the_write_moves_no_clock(shared):
    recorded = shared.times()
    shared.sync(subevents=False)
    for asset in shared.assets("traveller"):
        shared.server.change(asset, time=asset.time.astimezone(EAST), place=PLACE, keeps_zone=True)
    shared.sync(subevents=False)
    assert shared.catalog.query("clock_status:manual") == []
    assert shared.error_s("guest", "traveller", "latecomer") < 30
    assert (shared.catalog.undo().notices, shared.times()) == ([], recorded)
    assert shared.catalog.undo().changes == []


@pytest.mark.parametrize("event_zone", [None, EAST])
def test_a_write_whose_zone_immich_ignores_is_still_semsyncs(shared, event_zone):
    for asset in map(shared.renew, shared.assets("guest") if event_zone else []):
        shared.server.change(asset, time=asset.time.replace(tzinfo=event_zone))
    stubborn = shared.renew(shared.assets("traveller")[0])
    shared.server.change(stubborn, time=stubborn.time.replace(tzinfo=WEST), keeps_zone=True)
    recorded, true = shared.times(), shared.truth[stubborn.id].true_time
    report = shared.sync(subevents=False)
    assert [change.path.name for change in report.changes].count(stubborn.name) == 1
    assert abs(stubborn.time - true.replace(tzinfo=event_zone or WEST)) < timedelta(seconds=30)
    assert shared.sync(subevents=False).changes == shared.catalog.query("clock_status:manual") == []
    assert (shared.catalog.undo().notices, shared.times()) == ([], recorded)


def test_the_cameras_instant_in_another_zone_is_no_edit(zoned):
    library = Library()
    asset = library.upload(library.user("anna"), zoned)
    asset.time = asset.time.astimezone(WEST)
    assert histories.begin(seen(asset), originals.Original(zoned.read_bytes())).corrected is None


def test_a_position_does_not_move_a_persons_time(zoned):
    library = Library()
    asset = library.upload(library.user("anna"), zoned, time=(chosen := datetime(2025, 6, 14, 15, tzinfo=UTC)))
    history = histories.begin(seen(asset), originals.Original(zoned.read_bytes()))
    library.change(asset, time=instant(chosen).astimezone(EAST), place=PLACE)
    assert histories.observe(history, seen(asset))
    assert history.corrected.isoformat() == chosen.isoformat()


def test_a_new_catalog_corrects_no_video_twice(shared, catalog):
    for clip in map(shared.renew, shared.assets("traveller")[2:5]):
        shared.server.change(clip, video=True, name=clip.name.replace("jpg", "mov"), original=b"a video")
    shared.sync(subevents=False)
    assert shared.error_s("traveller") < 30
    shared.catalog = catalog
    assert shared.sync(subevents=False).changes == []


def test_a_long_header_is_read_from_a_server_that_ignores_the_range(server, zoned, tmp_path):
    data, segment = zoned.read_bytes(), b"\xff\xe9\xff\xff" + bytes(0xFFFD)
    tables = data.index(b"\xff\xdb")
    zoned.write_bytes(data[:tables] + segment * 8 + data[tables:])
    asset, server.ranges = server.upload(anna := server.user("anna"), zoned), False
    with closing(Server(keys.load(server.keys_file(tmp_path / "keys", server.key(anna))))) as client:
        head = client.original(client.accounts[0], asset.id, range(originals.HEAD_BYTES))
    assert head == asset.original[: originals.HEAD_BYTES]
    assert histories.begin(seen(asset), originals.Original(head)).recorded["utc_offset_s"] == 7200
