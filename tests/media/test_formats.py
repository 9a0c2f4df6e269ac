import io
import struct
from contextlib import suppress

import numpy as np
import pytest
import stills
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from PIL.Image import Transpose

from semsync_plugin.errors import UnreadableFile
from semsync_plugin.media import containers, embedded, exif, maker_times, photos, raw
from semsync_plugin.times import to_datetime

PICTURE = Image.effect_mandelbrot((160, 120), (-2, -0.4, 0.6, 1.4), 12).convert("RGB")
TIME = "2025:06:14 13:05:09"
TIME_S = 1749906309
# What a camera stores, by the orientation that it then records.
STORED = {2: Transpose.FLIP_LEFT_RIGHT, 3: Transpose.ROTATE_180, 6: Transpose.ROTATE_90, 8: Transpose.ROTATE_270}
JPEG = stills.encoded(PICTURE, "JPEG")


def time_in(data):
    found = photos.decode(data, 32).metadata
    return found.recorded_s and to_datetime(found.recorded_s, found.utc_offset_s).isoformat()


def shows(data, picture):
    views = [photos.decode(data, 48).square, photos.decode_grey(data, 48)]
    views = [*map(Image.fromarray, views), Image.open(io.BytesIO(photos.still(data, 100)))]
    upright = all((view.width > view.height) == (picture.width > picture.height) for view in views[1:])
    return upright and all(stills.alike(view, picture) for view in views)


def with_segment(marker, body):
    return JPEG[:2] + struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body + JPEG[2:]


def box(kind, body):
    return struct.pack(">I4s", len(body) + 8, kind) + body


def tiff(tags, start=b"II*\0"):
    return start + b"\x08\0\0\0" + stills.directory(tags, 8)


def ciff():
    inner = struct.pack("<3IHHIII", TIME_S, 0, 0, 1, 0x180E, 12, 0, 12)
    return b"II\x0e\0\0\0HEAPJPGM" + inner + struct.pack("<HHIII", 1, 0x300A, len(inner), 0, len(inner))


def flir():
    head = b"FFF\0".ljust(0x18, b"\0") + struct.pack(">IIH10xI16x", 32, 1, 0x20, 64)
    return b"FLIR\0\x01\0\0" + head + b"\x02".ljust(0x384, b"\0") + struct.pack("<IIh", TIME_S - 7200, 0, -120)


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "AVIF", "TIFF"])
def test_a_picture_is_turned_once(kind, orientation):
    data = stills.encoded(PICTURE.transpose(STORED[orientation]), kind, exif=stills.exif(TIME, orientation))
    assert shows(data, PICTURE)


@pytest.mark.parametrize("preview", [True, False], ids=["preview", "developed"])
@pytest.mark.parametrize(("orientation", "turn"), [(3, Transpose.ROTATE_180), (6, Transpose.ROTATE_270)])
def test_a_raw_file_gives_its_picture_upright_and_its_tags(preview, orientation, turn):
    data = stills.dng(PICTURE, TIME, orientation, preview)
    assert shows(data, PICTURE.transpose(turn))
    photo = photos.decode(data, 32)
    assert (photo.width, photo.metadata.kind, photo.metadata.model) == (640 if preview else 320, "raw", "Box")
    assert photo.metadata.recorded_s == TIME_S


MAIN, OWN = {271: "Acme", 272: "Box", 274: (6,)}, {36867: TIME}
UNKNOWN_TO_LIBRAW = {
    "CR3": box(b"ftyp", b"crx \0\0\0\1") + box(b"CMT1", tiff(MAIN)) + box(b"CMT2", tiff(OWN)) + JPEG,
    "RAF": b"FUJIFILMCCD-RAW ".ljust(148, b"\0") + stills.encoded(PICTURE, "JPEG", exif=stills.exif(TIME, 6)),
    **{
        name: tiff(MAIN | {34665: 200}, start).ljust(200, b"\0") + stills.directory(OWN, 200) + JPEG
        for name, start in {"ORF": b"IIRO", "RW2": b"IIU\0", "ARW": b"II*\0"}.items()
    },
}


@pytest.mark.parametrize("name", UNKNOWN_TO_LIBRAW)
def test_a_camera_that_libraw_does_not_know_is_read_all_the_same(name):
    found = photos.decode(data := UNKNOWN_TO_LIBRAW[name], 32).metadata
    assert (found.kind, found.model, found.recorded_s) == ("raw", "Box", TIME_S)
    assert shows(data, PICTURE.transpose(Transpose.ROTATE_270))


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        *[("TIFF", mode, {}) for mode in ("L", "CMYK", "RGBA", "I;16", "I;16B", "F")],
        ("TIFF", "RGB", {"compression": "tiff_lzw"}),
        ("TIFF", "RGB", {"big_tiff": True}),
        ("GIF", "P", {}),
        ("BMP", "RGB", {}),
    ],
)
def test_scans_and_drawings_of_any_depth(kind, mode, options):
    grey = np.asarray(PICTURE.convert("L"))
    deep = {"I;16": (grey * 257.0).astype("<u2"), "I;16B": (grey * 257.0).astype(">u2"), "F": grey / np.float32(255)}
    data = stills.encoded(Image.fromarray(deep[mode]) if mode in deep else PICTURE.convert(mode), kind, **options)
    photo = photos.decode(data, 32)
    assert photo.metadata.kind == "photo" and photo.square.mean() == pytest.approx(grey.mean(), abs=3)


def test_a_heic_thumbnail_stands_in_only_when_large_enough_and_never_for_half_a_file():
    data = stills.encoded(PICTURE.resize((640, 480)), "HEIF", thumbnails=[256])
    for side_px, width in ((126, 256), (300, 640)):
        with photos.opened(data) as image:
            image.draft("RGB", (side_px, side_px))
            assert image.width == width
    assert photos.decode(data, 126).width == 640 and shows(data, PICTURE)
    with pytest.raises(UnreadableFile, match="incomplete"):
        photos.decode(data[:-100], 126)


def test_a_live_photo_names_its_capture():
    name = "570F1469-09C7-4E50-9875-05F21D5BD166"
    note = b"Apple iOS\0\0\x01MM" + struct.pack(">HHHIIHHIII37s", 2, 1, 9, 1, 14, 0x11, 2, 37, 44, 0, name.encode())
    for kind in ("JPEG", "HEIF"):
        assert photos.decode(stills.encoded(PICTURE, kind, exif=stills.exif(note=note)), 8).metadata.capture_id == name


PACKET = stills.xmp('exif:DateTimeOriginal="2025-06-14T13:05:09+02:00"')
IPTC = b"\x1c\x02\x37\0\x0820250614\x1c\x02\x3c\0\x0b130509+0200"
RECONYX = b"\x01\xf1\x03\0".ljust(22, b"\0") + struct.pack("<6H", 9, 5, 13, 6, 14, 2025)


@pytest.mark.parametrize(
    ("data", "zone"),
    [
        (stills.encoded(PICTURE, "JPEG", xmp=PACKET, exif=stills.exif("0000:00:00 00:00:00")), "+02:00"),
        (stills.encoded(PICTURE, "JPEG", xmp=PACKET + b'<?xpacket end="w"?>an older one</x>'), "+02:00"),
        (stills.encoded(PICTURE, "JPEG", xmp=PACKET.replace(b"T13", b"T01"), exif=stills.exif(TIME)), ""),
        (stills.dng(PICTURE, packet=PACKET), "+02:00"),
        (with_segment(0xED, b"Photoshop 3.0\08BIM\x04\x04\0\0" + len(IPTC).to_bytes(4) + IPTC + b"\0"), "+02:00"),
        (with_segment(0xEC, b"[picture info]\r\nTimeDate=%d\r\n" % TIME_S), ""),
        (with_segment(0xE0, ciff()), ""),
        (with_segment(0xE1, flir()), "+02:00"),
        (stills.encoded(PICTURE, "JPEG", exif=stills.exif(note=RECONYX)), ""),
    ],
    ids=["xmp", "overwritten xmp", "exif first", "raw xmp", "iptc", "olympus", "ciff", "flir", "reconyx"],
)
def test_the_time_is_found_wherever_it_is_kept(data, zone):
    assert time_in(data) == f"2025-06-14T13:05:09{zone}"


SEEDS = [with_segment(0xE0, ciff()), with_segment(0xE1, flir()), ciff(), RECONYX, *UNKNOWN_TO_LIBRAW.values()]
SEEDS += [box(b"ftyp", b"heic\0\0\0\0") + box(b"mdat", bytes(40)), b"Apple iOS\0\0\x01MM\0\1\0\x11" + bytes(40)]


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SEEDS), st.dictionaries(st.integers(0, 120), st.integers(0, 255)), st.integers(0, 1500))
def test_our_own_parsers_survive_any_damage(seed, damage, length):
    data = bytes(damage.get(at, byte) for at, byte in enumerate(seed[:length]))
    containers.unfinished(data)
    found = exif.read(raw.exif_block(data) or data, maker_times.read(data, data))
    with suppress(TypeError):  # undated
        assert to_datetime(found.recorded_s).year in exif.YEARS


@pytest.mark.parametrize("filler_bytes", [0, 400_000])
def test_a_large_jpegs_keywords_are_found_however_long_its_header(tmp_path, filler_bytes):
    data = stills.encoded(Image.effect_noise((700, 700), 80), "JPEG", quality=95, xmp=stills.xmp(keywords=["cake"]))
    filler = (b"\xff\xef" + (40_002).to_bytes(2) + bytes(40_000)) * (filler_bytes // 40_000)
    (tmp_path / "a.jpg").write_bytes(data[:2] + filler + data[2:])
    assert len(data) > 1 << 18
    assert embedded.keywords_in(tmp_path / "a.jpg") == [("cake",)]
