import io
from datetime import datetime

import clips
import numpy as np
import pytest
from publishing import exiftool, needs_exiftool

from semsync_plugin.media import dating, video
from semsync_plugin.media.metadata import TimeSource
from semsync_plugin.times import DAY, HOUR, to_seconds

# Each video begins at this time, an hour east of Greenwich, and lasts 20 seconds.
LOCAL_S = to_seconds(datetime(2022, 1, 21, 15, 30, 12))
ZONED, UTC, BARE, NONE = (LOCAL_S, HOUR, False), (LOCAL_S - HOUR, 0, True), (LOCAL_S, None, False), (None, None, False)
START, END, LATER = ({"creation_time": f"2022-01-21T{time}Z"} for time in ("14:30:12", "14:30:32", "19:00:00"))
LOCAL = {"creation_time": "2022-01-21T15:30:12Z"}
ANDROID = {"com.android.version": "13"}
SAMSUNG = ANDROID | {"com.samsung.android.utc_offset": "+0100"}
PICTURE = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
MAKERS = clips.maker_boxes()


@pytest.fixture
def write(tmp_path):
    return lambda tags, name="a.mp4", each_s=20, fps=1, **more: clips.write(
        tmp_path / name, [PICTURE], each_s=each_s, fps=fps, tags=tags, **more
    )


def read(source):
    return video.read(source, 8).metadata


def clock(metadata):
    return metadata.recorded_s, metadata.utc_offset_s, metadata.in_utc


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (LATER | clips.apple("2022-01-21T15:30:12+0100"), ZONED),
        (LATER | {"date": "2022-01-21T15:30:12+01:00"}, ZONED),
        (END | ANDROID, UTC),
        (END | SAMSUNG, ZONED),
        (LOCAL, BARE),
        (LOCAL | {"date": "2010"}, BARE),
        ({}, NONE),
        ({"creation_time": "1970-01-01T00:00:01Z"} | ANDROID, NONE),
        (clips.apple("1904-01-01T00:00:00Z"), NONE),
        (clips.apple("0000-00-00T00:00:00"), NONE),
    ],
)
def test_the_time_follows_the_makers_convention(write, tags, expected):
    found = read(write(tags))
    assert clock(found) == expected
    assert (found.timed, found.time_source) == ((False, None) if expected == NONE else (True, TimeSource.VIDEO))


@pytest.mark.parametrize("writer", ["Core Media Video", "ISO Media file produced by Google Inc."])
def test_the_time_of_an_export_is_not_that_of_the_recording(write, writer):
    options = {"stream_tags": {"handler_name": writer}}
    assert clock(read(write(LATER, **options))) == NONE
    assert clock(read(write(LATER, boxes=clips.box(b"date", b"2022-01-21T15:30:12+0100"), **options))) == ZONED


def test_a_live_photo_names_its_device_place_and_other_half(write):
    tags = clips.apple("2022-01-21T15:30:12+0100", content_identifier="A1-B2")
    found = read(write(tags | {"com.apple.quicktime.location.ISO6709": "-33.8568+151.2153+012.5/"}, "a.mov"))
    assert (found.make, found.model, found.capture_id) == ("Apple", "iPhone 13", "A1-B2")
    assert (found.latitude, found.longitude, found.duration_s) == (-33.8568, 151.2153, 20)
    assert read(write({"location": "+00.0000+000.0000/"}, "a.mov")).latitude is None


@pytest.mark.parametrize(
    ("make", "model", "tags", "expected"),
    [
        ("Canon", "Canon EOS 80D", START, ZONED),
        ("Panasonic", "DMC-GH4", START, ZONED),
        ("FUJIFILM", "X-T20", END, BARE),
        ("NIKON CORPORATION", "NIKON D750", START, BARE),
        ("GoPro", "HERO12 Black", START, ZONED),
        ("samsung", "SM-A136U", END | SAMSUNG, ZONED),
    ],
)
def test_a_makers_own_block_is_read(write, make, model, tags, expected):
    found = read(write(tags, boxes=MAKERS[make]))
    assert (found.make, found.model, clock(found)) == (make, model, expected)


@needs_exiftool
def test_exiftool_reads_the_same_from_those_blocks(write):
    for make in ["Canon", "Panasonic", "FUJIFILM", "NIKON CORPORATION"]:
        (found,) = exiftool("-DateTimeOriginal", "-Make", write({}, boxes=MAKERS[make])).values()
        assert {make, "2022:01:21 15:30:12"} <= set(found.values())


def test_an_older_gopro_writes_local_time(write):
    found = read(write(LOCAL, stream_tags={"handler_name": "GoPro AVC"}))
    assert (found.make, clock(found)) == ("GoPro", BARE)


def test_sony_describes_the_clip_in_xml(write):
    data = write(START, options={"brand": "XAVC"}).read_bytes()
    assert clock(read(io.BytesIO(data))) == UTC
    xml = b'<CreationDate value="2022-01-21T15:30:12+01:00"/><Device manufacturer="Sony" modelName="ILCE-7M3"/>'
    found = read(io.BytesIO(data + clips.box(b"meta", bytes(4) + clips.box(b"xml ", bytes(4) + xml))))
    assert (found.make, found.model, clock(found)) == ("SONY", "ILCE-7M3", ZONED)


def test_avchd_keeps_the_clock_in_the_stream(write):
    data = write({}, "a.m2ts", each_s=1, fps=25).read_bytes()
    found = read(io.BytesIO(clips.with_avchd(data)))
    assert (found.make, found.model, clock(found)) == ("SONY", "ILCE-7M3", ZONED)
    assert clock(read(io.BytesIO(clips.with_avchd(data, 0x22, b"\x10\x11")))) == (LOCAL_S, -HOUR, False)
    assert clock(read(io.BytesIO(clips.with_avchd(data, 0xFF, b"\x01\x03")))) == BARE


def test_avi_has_a_local_time_or_only_a_day(write):
    data = write({"date": "2022-01-21"}, "a.avi", each_s=1).read_bytes()
    assert (read(io.BytesIO(data)).recorded_s, read(io.BytesIO(data)).precision_s) == (LOCAL_S // DAY * DAY, DAY)
    at = data.rindex(b"JUNK", 0, data.index(b"movi"))
    stamp = b"IDIT\x1a\0\0\0Fri Jan 21 15:30:12 2022\n\0"
    rest = (int.from_bytes(data[at + 4 : at + 8], "little") - len(stamp)).to_bytes(4, "little")
    assert clock(read(io.BytesIO(data[:at] + stamp + b"JUNK" + rest + data[at + len(stamp) + 8 :]))) == BARE


@pytest.mark.parametrize(
    ("tags", "name", "expected"),
    [
        (END | ANDROID, "VID_20220121_153012.mp4", ZONED),
        (START | ANDROID, "VID_20220121_153012.mp4", ZONED),
        (START | ANDROID, "PXL_20220121_143012000.mp4", UTC),
        ({"creation_time": "2022-01-21T14:33:00Z"} | SAMSUNG, "20220121_153012.mp4", ZONED),  # paused
        (END, "VID_20220121_153012.mp4", ZONED),
        (START, "DJI_20220121153012_0001_D.MP4", ZONED),
        (LOCAL, "20220121_153012.mp4", BARE),
    ],
)
def test_a_name_that_agrees_settles_the_start_and_the_zone(write, tags, name, expected):
    found = dating.from_name(name, read(write(tags)))
    assert (clock(found), found.precision_s, found.time_source) == (expected, 1, TimeSource.VIDEO)


@pytest.mark.parametrize("name", ["VID_20220121_153700.mp4", "VID_20220125_153012.mp4", "VID-20220121-WA0001.mp4"])
def test_a_name_that_disagrees_changes_nothing(write, name):
    android, apple = read(write(END | ANDROID)), read(write(clips.apple("2022-01-21T14:37:00+0000")))
    assert android.precision_s == 22
    assert (dating.from_name(name, android), dating.from_name(name, apple)) == (android, apple)


def test_a_time_lapse_began_long_before_its_end_and_stands_for_its_start(write):
    clip = video.read(write({"creation_time": "2022-01-21T14:33:32Z", "com.android.capture.fps": "0.1"}), 8)
    assert clock(clip.metadata) == UTC
    assert [frame.at_s for frame in clip.frames] == [0]
