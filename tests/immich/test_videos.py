from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import clips
import pytest
from PIL import Image
from standin.library import Asset

from semsync_plugin.hosts.immich import histories, keys, originals
from semsync_plugin.hosts.immich.server import Server

START, EAST = datetime(2022, 1, 21, 15, 30, 12), timezone(timedelta(hours=1))
HEADER, IN_UTC = {"creation_time": "2022-01-21T15:30:12Z"}, {"creation_time": "2022-01-21T14:30:12Z"}


def film(path, **more):
    """Its index lies past the first bytes that are fetched."""
    data = clips.write(path, [Image.new("RGB", (16, 16))], **more).read_bytes()
    at = data.index(b"moov") - 4
    return data[:at] + clips.box(b"free", bytes(3 * originals.HEAD_BYTES)) + data[at:]


@pytest.mark.parametrize(("ranges", "corrected"), [(True, 0), (False, 1)])
def test_a_new_catalog_shifts_no_video_twice(shared, catalog, tmp_path, ranges, corrected):
    """The first catalog sees the video and `corrected` photos that go with it. Behind a proxy, only those can tell."""
    server, own = shared.server, shared.assets("traveller")
    server.ranges = ranges
    done, waiting = map(shared.renew, own[1:3])
    for clip in (done, waiting):
        data = film(tmp_path / "clip.mp4", tags={"creation_time": f"{clip.time.isoformat()}Z"})
        server.change(clip, video=True, name=clip.name.replace("jpg", "mp4"), original=data)
    for asset in (done, *own[:corrected]):
        server.change(asset, time=shared.truth[asset.id].true_time.replace(tzinfo=UTC))
    shared.catalog = catalog
    shared.sync(subevents=False)
    assert shared.error_s("traveller") < 30


@pytest.mark.parametrize(
    ("written", "make", "shown", "edited"),
    [
        ({"tags": HEADER}, "Canon", START, False),
        ({"tags": HEADER}, "Canon", START.replace(tzinfo=UTC).astimezone(EAST), True),  # the camera was an hour slow
        ({"tags": clips.android(IN_UTC["creation_time"])}, "samsung", START.replace(tzinfo=EAST), False),
        ({"tags": clips.apple("2022-01-21T15:30:12+0100")}, "Apple", START.replace(tzinfo=EAST), False),
        ({"tags": clips.apple("2022-01-21T15:30:12+0100")}, "Apple", START.replace(minute=40, tzinfo=EAST), True),
        ({"tags": IN_UTC, "boxes": clips.maker_boxes()["Canon"]}, "Canon", START.replace(tzinfo=EAST), False),
    ],
)
def test_a_videos_original_tells_whether_its_time_was_changed(server, tmp_path, written, make, shown, edited):
    anna, data = server.user("anna"), film(tmp_path / "clip.mp4", **written)
    clip = server.put(Asset(anna, "clip.mp4", data, b"preview", shown, make, "SM-G991B", video=True))
    with closing(Server(keys.load(server.keys_file(tmp_path / "keys.toml", server.key(anna))))) as client:
        asset = client.asset(client.accounts[0], clip.id)
        history = histories.begin(asset, originals.fetch(client, client.accounts[0], asset))
    assert (bool(history.corrected), "recorded_s" in history.recorded) == (edited, not edited)
    assert server.take_calls().count("GET /assets/{id}/original") == 2
