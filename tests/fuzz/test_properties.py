import csv
import io
import json
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from semsync_plugin.evaluation import truth
from semsync_plugin.media import dating, embedded, exif, labels, photos, retiming, xmp
from semsync_plugin.media.metadata import Metadata, TimeSource
from semsync_plugin.times import to_datetime, to_seconds

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=[*HealthCheck])
zones = st.integers(-48, 56).map(lambda quarters: timezone(timedelta(minutes=15 * quarters)))
seconds = st.datetimes(datetime(1971, 1, 1), datetime(2069, 1, 1)).map(lambda time: time.replace(microsecond=0))
times = st.builds(lambda time, zone: time.replace(tzinfo=zone), seconds, st.none() | zones)
words = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=12)


@seeded
@given(times, times)
def test_the_last_time_put_into_exif_is_the_one_read(first, second):
    found = exif.read(retiming.retimed(retiming.retimed(b"", first), second))
    assert to_datetime(found.recorded_s, found.utc_offset_s).isoformat() == second.isoformat()


@seeded
@given(st.sampled_from(["JPEG", "PNG", "WEBP"]), times, words)
def test_a_corrected_copy_keeps_its_pixels(name, time, event):
    Image.linear_gradient("L").resize((24, 16)).convert("RGB").save(file := io.BytesIO(), name)
    copy = embedded.copy(file.getvalue(), labels.Label(None, time, event, None), "0" * 64)
    before, after = photos.decode(file.getvalue(), 8), photos.decode(copy, 8)
    assert (after.square == before.square).all()
    assert after.metadata.recorded_s == to_seconds(time)


@seeded
@given(st.lists(words, max_size=3, unique=True), times, words, words)
def test_a_label_comes_out_of_xmp_without_trace(keywords, time, event, album):
    packet = xmp.Packet()
    packet.set_items("dc:subject", "Bag", keywords)
    labels.apply(packet, labels.Label(None, time, event, album), list, None)
    packet = xmp.Packet(packet.to_bytes())
    assert labels.correction(packet, None) is None
    labels.strip(packet)
    assert sorted(packet.items("dc:subject")) == sorted(keywords)
    assert packet.empty == (not keywords)


@seeded
@given(seconds, st.sampled_from(["IMG_%Y%m%d_%H%M%S", "%Y-%m-%d %H.%M.%S", "Screenshot %Y-%m-%d at %I.%M.%S %p"]))
def test_a_time_in_a_name_is_read_back(time, form):
    assert dating.from_name(f"{time:{form}}.jpg", Metadata()).recorded_s == to_seconds(time)


@seeded
@given(seconds, st.uuids(), st.integers(0, 10**9), st.sampled_from(["", "IMG_", "DSC", "Snapchat-"]))
def test_digits_that_only_look_like_a_date_are_none(time, uuid, number, prefix):
    for stem in (f"{time:%Y%m%d}{str(uuid)[8:]}", f"{time:%Y%m%d%H%M%S}a{uuid.hex[:17]}", number):
        assert dating.from_name(f"{prefix}{stem}.jpg", Metadata()) == Metadata()


@seeded
@given(seconds, seconds)
def test_a_photos_own_time_stands(own, other):
    metadata = Metadata(to_seconds(own), time_source=TimeSource.EXIF, precision_s=1.0)
    data = json.dumps({"photoTakenTime": {"timestamp": str(int(to_seconds(other)))}}).encode()
    assert dating.from_takeout(data, dating.from_name(f"IMG_{other:%Y%m%d_%H%M%S}.jpg", metadata)) == metadata


@seeded
@given(
    st.lists(st.text("abé _", max_size=45), min_size=1, max_size=6),
    st.sampled_from(["", ".supplemental-metadata"]),
    st.integers(1, 3),
)
def test_takeouts_naming_is_undone(stems, supplement, namesakes):
    expected = {
        f"{first}x{stem}{number}.jpg": f"{first}x{stem}.jpg{supplement}"[:46] + f"{number}.json"
        for first, stem in enumerate(stems)
        for number in ["", "(1)", "(2)"][:namesakes]
    }
    assert dating.takeout_files([*expected, *expected.values()]) == expected


@seeded
@given(st.integers(-(10**11), 10**11), st.sampled_from(",;\t"), st.booleans(), st.booleans())
def test_an_offset_is_read_as_any_spreadsheet_spells_it(tmp_path, hundredths, delimiter, grouped, continental):
    cell = format(hundredths / 100, ",.2f" if grouped else ".2f")
    cell = cell.translate(str.maketrans(".,", ",.")) if continental else cell
    with (tmp_path / "truth.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("path", "offset_s"), ("a.jpg", cell)])
    assert truth.read(tmp_path / "truth.csv", ["a.jpg"]).offsets_s == {
        "a.jpg": pytest.approx(hundredths / 100, abs=1e-6)
    }
