import json
import unicodedata
from dataclasses import replace
from datetime import datetime

import pytest

from semsync_plugin.errors import UnreadableFile
from semsync_plugin.media.dating import from_name, from_takeout, takeout_files
from semsync_plugin.media.metadata import Metadata, TimeSource
from semsync_plugin.times import DAY, to_seconds

MOMENT_S = to_seconds(datetime(2022, 1, 21, 15, 30, 12))
MIDNIGHT_S = to_seconds(datetime(2022, 1, 21))
FROM_EXIF = Metadata(1e9, 3600, "Canon", time_source=TimeSource.EXIF, precision_s=1.0)
RECORD = {
    "title": "Café.jpg",
    "creationTime": {"timestamp": "1700000000"},
    "photoTakenTime": {"timestamp": str(int(MOMENT_S)), "formatted": "21.01.2022, 15:30:12 UTC"},
    "geoData": {"latitude": 48.85, "longitude": -2.29},
}


def takeout(**changes):
    return json.dumps(RECORD | changes).encode()


@pytest.mark.parametrize(
    "name",
    [
        "IMG_20220121_153012.jpg",
        "IMG_20220121_153012_HDR.jpg",
        "IMG_20220121_153012_1 (2).JPG",
        "IMG20220121153012.jpg",
        "VID_20220121_153012.mp4",
        "MVIMG_20220121_153012.jpg",
        "20220121_153012.jpg",
        "20220121_153012(0).jpg",
        "20220121153012.MTS",
        "DJI_20220121153012_0001_D.JPG",
        "WIN_20220121_15_30_12_Pro.jpg",
        "00100lrPORTRAIT_00100_BURST20220121153012_COVER.jpg",
        "2022-01-21 15.30.12.jpg",
        "2022-01-21 15.30.12-1.jpg",
        "Screenshot_20220121-153012_Maps.png",
        "Screenshot_2022-01-21-15-30-12-345_com.android.chrome.jpg",
        "Screenshot 2022-01-21 153012.png",
        "Screenshot from 2022-01-21 15-30-12.png",
        "Screen Shot 2022-01-21 at 3.30.12 PM.png",
        "Screenshot 2022-01-21 at 3.30.12\u202fp.m..png",
        "Bildschirmfoto 2022-01-21 um 15.30.12.png",
        unicodedata.normalize("NFD", "Capture d\u2019écran 2022-01-21 à 15.30.12.png"),
    ],
)
def test_a_name_given_at_capture_is_a_reading_in_an_unknown_zone(name):
    assert from_name(name, Metadata(make="X")) == Metadata(
        MOMENT_S, make="X", time_source=TimeSource.NAME, precision_s=1.0
    )


def test_a_pixel_names_its_files_in_utc():
    found = from_name("PXL_20220121_153012345.MP.jpg", Metadata())
    assert (found.recorded_s, found.utc_offset_s, found.in_utc) == (pytest.approx(MOMENT_S + 0.345, abs=1e-4), 0, True)


@pytest.mark.parametrize(
    "name",
    [
        "IMG-20220121-WA0004.jpg",
        "VID-20220121-WA0012.mp4",
        "WhatsApp Image 2022-01-21 at 15.30.12.jpeg",
        "WhatsApp Video 2022-01-21 at 3.30.12 PM (1).mp4",
        "PHOTO-2022-01-21-15-30-12.jpg",
        "signal-2022-01-21-153012.jpg",
        "signal-2022-01-21-15-30-12-345.jpg",
        "photo_2022-01-21_15-30-12.jpg",
        "video_2022-01-21_15-30-12.mp4",
        "photo_12@21-01-2022_15-30-12.jpg",
        "KakaoTalk_20220121_153012345.jpg",
        "InShot_20220121_153012345.jpg",
        "vlcsnap-2022-01-21-15h30m12s345.png",
        "WP_20220121_001.jpg",
        "20220121-DSC_0042.jpg",
        "Wedding 2022-01-21.jpg",
        "Wedding 21.01.2022.jpg",
        "Wedding 1-21-2022.jpg",
    ],
)
def test_a_name_given_later_tells_only_the_day(name):
    found = from_name(name, Metadata())
    assert (found.recorded_s, found.precision_s, found.timed) == (MIDNIGHT_S, DAY, False)


@pytest.mark.parametrize(
    "name",
    [
        "IMG_2022.jpg",
        "P1020121.JPG",
        "20120121.jpg",
        "DSC20120121.jpg",
        "FB_IMG_1642779012345.jpg",
        "Snapchat-2012012115.jpg",
        "received_20120121153012345.jpeg",
        "20120121153012345.jpg",
        "20120121_10153012345678901_123456789_n.jpg",
        "20120121_123456789012345_1234567890_o.jpg",
        "20120121_4f3a9c01de_o.jpg",
        "20120121_153012ab4f_o.jpg",
        "20120121_153012345e_o.jpg",
        "1234_20120121_153012_n.jpg",
        "20120121-1530-4123-8abc-0123456789ab.jpeg",
        "d41d8cd98f20120121153012ecf8427e.jpg",
        "Wedding 01-02-2022.jpg",
        "IMG_20220230_153012.jpg",
        "IMG_19700101_000012.jpg",
        "2022-13-01.jpg",
        "",
    ],
)
def test_other_numbers_are_no_date(name):
    assert from_name(name, Metadata()) == Metadata()


def test_neither_overrides_the_content():
    assert from_name("IMG_20220121_153012.jpg", FROM_EXIF) == FROM_EXIF
    assert from_takeout(takeout(), FROM_EXIF) == replace(FROM_EXIF, latitude=48.85, longitude=-2.29)
    placed = replace(FROM_EXIF, latitude=1.0, longitude=2.0)
    assert from_takeout(takeout(), placed) == placed


@pytest.mark.parametrize(
    "data",
    [
        takeout(),
        takeout(photoTakenTime={"timestamp": MOMENT_S}),
        takeout(geoData={"latitude": 0.0, "longitude": 0.0}, geoDataExif={"latitude": "48.85", "longitude": "-2.29"}),
        json.dumps(RECORD, indent=2, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig"),
        json.dumps(RECORD).encode("utf-16"),
    ],
)
def test_takeout_gives_an_instant_and_a_position(data):
    assert from_takeout(data, from_name("2020-01-01.jpg", Metadata())) == Metadata(
        MOMENT_S, 0, latitude=48.85, longitude=-2.29, time_source=TimeSource.TAKEOUT, precision_s=1.0, in_utc=True
    )


def test_takeout_does_not_turn_the_arrival_of_a_message_into_a_reading():
    found = from_takeout(takeout(title="IMG-20220121-WA0004.jpg"), Metadata())
    assert (found.recorded_s, found.timed) == (MIDNIGHT_S, False)


@pytest.mark.parametrize(
    "table",
    [
        {"title": "Album", "date": {"timestamp": "1700000000"}, "geoData": RECORD["geoData"]},
        {"photoTakenTime": {"timestamp": "0"}, "creationTime": {"timestamp": "1700000000"}},
        {"geoData": {"latitude": 91, "longitude": "NaN"}},
        [1, 2],
    ],
)
def test_json_without_a_photos_facts_changes_nothing(table):
    assert from_takeout(json.dumps(table).encode(), Metadata()) == Metadata()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (takeout()[:-9], "not valid JSON.*line 1"),
        (b"[" * 100_000, "not valid JSON"),
        ('{"title": "Café"}'.encode("cp1252"), "UTF-8"),
        (takeout(photoTakenTime={"timestamp": "soon"}), "photoTakenTime is 'soon'"),
        (takeout(photoTakenTime={"timestamp": "1642779012000"}), "not a number of seconds"),
        (bytes(5 << 20), "limit of 4 MiB"),
    ],
    ids=range(7),
)
def test_bad_json_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        from_takeout(data, Metadata())


LONG = "A long walk along the river in the snow in late January"


@pytest.mark.parametrize(
    "pairs",
    [
        {"a.jpg": "a.jpg.json", "a.png": "a.png.supplemental-metadata.json", "b.jpg": None},
        {"PXL_20220121_153012345.MP.jpg": "PXL_20220121_153012345.MP.jpg.supplemental-met.json"},
        {f"{LONG[:40]}.jpg": f"{LONG[:40]}.jpg.s.json", f"{LONG[:41]}.jpg": f"{LONG[:41]}.jpg..json"},
        {f"{LONG[:43]}.jpg": f"{LONG[:43]}.jp.json", f"{LONG[:47]}.jpg": f"{LONG[:46]}.json"},
        {f"{LONG[:47]}.jpg": f"{LONG[:46]}.json", f"{LONG[:47]}(1).jpg": f"{LONG[:46]}(1).json"},
        {"a.jpg": "a.jpg.json", "a(1).jpg": "a.jpg(1).json", "a(2).jpg": None, "a(3).jpg": "a(3).jpg.json"},
        {"a(1).jpg": "a.jpg.supplemental-metadata(1).json", "a-edited(1).jpg": "a.jpg.supplemental-metadata(1).json"},
        {"a.HEIC": "a.HEIC.json", "a-bearbeitet.jpg": "a.HEIC.json", "a.MP4": "a.HEIC.json", "a-other.jpg": None},
        {"a.jpg": "a.jpg.json", unicodedata.normalize("NFD", "a-modifié.jpg"): "a.jpg.json", "a.png": None},
        {"a(1).HEIC": "a.HEIC(1).json", "a(1).MOV": "a.HEIC(1).json", "a.MOV": "a.MOV.json", "a.HEIC": "a.HEIC.json"},
        {"a.JPG": "a.jpg.json", "b.jpg": "b.json", "c.jpg": "c.jpg.json", "c.JPG": "c.JPG.json"},
    ],
)
def test_each_file_finds_its_json(pairs):
    names = {*pairs, *filter(None, pairs.values()), "metadata.json"}
    assert takeout_files(names) == {name: own for name, own in pairs.items() if own}


def test_json_that_may_be_another_files_is_not_used():
    names = [f"{LONG} 1.jpg", f"{LONG} 2.jpg", f"{LONG[:46]}.json", f"{LONG[:46]}(1).json"]
    assert takeout_files([*names, "metadata.jpg", "metadata.json"]) == {}
