import io
import struct
import zlib
from contextlib import suppress
from datetime import datetime

import numpy as np
import pytest
import stills
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image
from PIL.ExifTags import GPS, Base
from PIL.TiffImagePlugin import IFDRational

from semsync_plugin.errors import UnreadableFile
from semsync_plugin.media import exif, photos
from semsync_plugin.times import to_datetime

PICTURE = Image.merge("RGB", [Image.linear_gradient("L"), Image.radial_gradient("L"), Image.new("L", (256, 256))])


def block(main=(), photo=(), gps=()):
    tags = Image.Exif()
    tags.update(dict(main))
    tags.get_ifd(ExifTags.IFD.Exif).update(photo)
    tags.get_ifd(ExifTags.IFD.GPSInfo).update(gps)
    return tags.tobytes()


def encoded(image=PICTURE, kind="JPEG", **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


FULL = block(
    {Base.Make: "SONY ", Base.Model: "DSLR-A200\0\0"},
    {
        Base.DateTimeOriginal: "2025:06:14 13:05:09",
        Base.SubsecTimeOriginal: "045",
        Base.OffsetTimeOriginal: "-03:30",
        Base.BodySerialNumber: "4711",
        Base.FNumber: IFDRational(4),
        Base.ExposureTime: IFDRational(1, 8),
        Base.ISOSpeedRatings: 400,
    },
    {
        GPS.GPSLatitudeRef: "S",
        GPS.GPSLatitude: (33.0, 30.0, 0.0),
        GPS.GPSLongitudeRef: "W",
        GPS.GPSLongitude: (70.0, 45.0, 0.0),
        GPS.GPSDateStamp: "2025:06:14",
        GPS.GPSTimeStamp: (16.0, 35.0, 8.0),
    },
)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF"])
def test_every_format_gives_time_zone_device_place_and_light(kind):
    found = photos.decode(stills.encoded(PICTURE, kind, exif=FULL), 32).metadata
    assert to_datetime(found.recorded_s, found.utc_offset_s).isoformat() == "2025-06-14T13:05:09.045000-03:30"
    assert (found.make, found.model, found.serial) == ("SONY", "DSLR-A200", "4711")
    assert (found.latitude, found.longitude) == (-33.5, -70.75)
    assert to_datetime(found.gps_utc_s) == datetime(2025, 6, 14, 16, 35, 8)
    assert found.light_ev == pytest.approx(5)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2025-06-14 13:05:09", "2025-06-14T13:05:09"),
        ("2025/06/14 13:05", "2025-06-14T13:05:00"),
        ("2025:06:14 13:05:09\0\0", "2025-06-14T13:05:09"),
        ("2025:06:14 24:05:09", "2025-06-14T00:05:09"),
        ("2025:06:14 01:05:09 PM", "2025-06-14T13:05:09"),
        ("2025-06-14T13:05:09+02:00", "2025-06-14T13:05:09+02:00"),
        ("1970:01:01 00:00:00", "1970-01-01T00:00:00"),
        ("2025:06:14", "2025-06-14T00:00:00"),
        ("2025:06:14   :  :  ", "2025-06-14T00:00:00"),
        ("0000:00:00 00:00:00", None),
        ("0000:00:00", None),
        ("", None),
        ("----:--:-- --:--:--", None),
        ("2025:06:14 25:05:09", None),
        ("    :  :     :  :  ", None),
        ("2025:02:30 13:05:09", None),
        ("03/04/2025 13:05:09", None),
    ],
)
def test_dates_as_cameras_write_them(typed, meant):
    found = exif.read(block(photo={Base.DateTimeOriginal: typed}))
    assert (
        None if found.recorded_s is None else to_datetime(found.recorded_s, found.utc_offset_s).isoformat()
    ) == meant


@pytest.mark.parametrize(
    ("typed", "fraction", "precision_s"),
    [
        ("2025:06:14 13:05:09", "045", 0.001),
        ("2025:06:14 13:05:09", "4", 0.1),
        ("2025:06:14 13:05:09", "00", 1),
        ("2025:06:14 13:05", "", 60),
        ("2025:06:14", "", 86400),
    ],
)
def test_a_time_is_as_precise_as_it_is_written(typed, fraction, precision_s):
    found = exif.read(block(photo={Base.DateTimeOriginal: typed, Base.SubsecTimeOriginal: fraction}))
    assert found.precision_s == pytest.approx(precision_s)


def test_an_editors_date_and_filler_values_are_not_believed():
    nowhere = {GPS.GPSLatitude: (0.0, 0.0, 0.0), GPS.GPSLongitude: (0.0, 0.0, 0.0)}
    tags = block({Base.DateTime: "2025:06:14 13:05:09"}, {Base.BodySerialNumber: "0000000"}, nowhere)
    assert exif.read(tags) == exif.Metadata()


def test_orientation_is_honoured():
    upright = PICTURE.resize((300, 200))
    on_its_side = encoded(upright.rotate(90, expand=True), "PNG", exif=block({Base.Orientation: 6}))
    for decode in (lambda data: photos.decode(data, 60).square, lambda data: photos.decode_grey(data, 60)):
        assert np.abs(decode(on_its_side).astype(int) - decode(encoded(upright, "PNG"))).max() <= 2


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    deep = Image.fromarray(np.full((20, 20), 0x8000, np.uint16))
    assert photos.decode(encoded(deep, "PNG"), 8).square.mean() == 128


def huge_png():
    data = bytearray(encoded(kind="PNG"))
    data[16:24] = struct.pack(">II", 17000, 17000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"hello", "not a picture"), (encoded()[:1500], "incomplete"), (huge_png(), "260 megapixels")],
    ids=["empty", "text", "half", "huge"],
)
def test_an_unreadable_file_has_a_cause(data, cause):
    with pytest.raises(UnreadableFile, match=cause):
        photos.decode(data, 32)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.integers(6, len(FULL) - 1), st.integers(0, 255), max_size=6))
def test_damaged_exif_never_costs_the_picture(damage):
    tags = bytes(damage.get(at, byte) for at, byte in enumerate(FULL))
    photo = photos.decode(encoded(PICTURE.resize((16, 16)), exif=tags), 8)
    assert photo.square.shape == (8, 8, 3)
    with suppress(TypeError):  # undated
        assert 1826 <= to_datetime(photo.metadata.recorded_s, photo.metadata.utc_offset_s).year <= 2200
