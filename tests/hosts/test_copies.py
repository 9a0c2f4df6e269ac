import io
import shutil
from datetime import datetime, timedelta, timezone

import pytest
from PIL import ExifTags, Image
from publishing import album_folders, exiftool, needs_exiftool, publish, set_time, snapshot
from support import offsets

from semsync_plugin import Catalog, Outputs, Settings
from semsync_plugin.media import embedded, exif, tags
from semsync_plugin.media.labels import Label
from semsync_plugin.times import to_datetime

RECORDED = datetime(2001, 2, 3, 4, 5, 6)
TIME = datetime(2025, 6, 14, 15, 2, 3, 400_000, timezone(timedelta(hours=2)))


def picture(kind, padding=0, **options):
    tags = Image.Exif()
    tags.update({ExifTags.Base.Model: "Box", ExifTags.Base.Orientation: 6})
    tags.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{RECORDED:%Y:%m:%d %H:%M:%S}"
    block = tags.tobytes().ljust(padding, b"\0")
    Image.effect_mandelbrot((65, 33), (-2, -1, 1, 1), 50).convert("RGB").save(
        out := io.BytesIO(), kind, **({"exif": block} | options)
    )
    return out.getvalue()


def embedded_time(data):
    with Image.open(io.BytesIO(data)) as image:
        said = exif.read(tags.exif_block(image))
    return to_datetime(said.recorded_s, said.utc_offset_s)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("options", [{}, {"exif": b""}, {"exif": b"", "lossless": True, "progressive": True}])
def test_a_copy_has_the_time_and_the_same_pixels(kind, options):
    original = picture(kind, **options)
    copy = embedded.copy(original, Label(RECORDED, TIME, "Party", "Cake"), "0" * 64)
    assert embedded_time(copy).isoformat() == TIME.isoformat()
    before, after = (Image.open(io.BytesIO(data)) for data in (original, copy))
    assert after.tobytes() == before.tobytes()
    assert after.getexif().get(ExifTags.Base.Orientation) == before.getexif().get(ExifTags.Base.Orientation)
    assert b"Events|Party|Cake" in after.info["xmp"]


def test_an_exif_block_with_no_room_to_grow_still_takes_the_time():
    copy = embedded.copy(picture("JPEG", padding=65533), Label(RECORDED, TIME, "Party", None), "0" * 64)
    assert embedded_time(copy) == TIME.replace(tzinfo=None, microsecond=0)


@needs_exiftool
def test_exiftool_reads_the_copies(tmp_path):
    for kind in ("JPEG", "PNG", "WEBP"):
        (tmp_path / f"a.{kind}").write_bytes(embedded.copy(picture(kind), Label(RECORDED, TIME, "Party", "Cake"), "0"))
    rows = exiftool(tmp_path).values()
    assert [row["Composite:SubSecDateTimeOriginal"] for row in rows] == ["2025:06:14 15:02:03.400+02:00"] * 3
    assert all(row["IFD0:Model"] == "Box" and "ExifTool:Warning" not in row for row in rows)


def test_albums_of_copies_are_corrected_once_even_when_uploaded_again(catalog, folder, albums):
    before = snapshot(folder)
    publish(catalog, folder, albums=albums)
    publish(catalog, folder, albums=albums, copies=True)
    copies, found = sorted(albums.glob("*/*/[!.]*")), offsets(catalog)
    assert not any(path.is_symlink() for path in copies)
    for copy, file in zip(copies, catalog.query(), strict=True):
        assert embedded_time(copy.read_bytes()) == (file.recorded_time if file.clock_status == "likely" else file.time)
    assert snapshot(folder) == before
    opened = next(albums.rglob("*traveller*"))
    set_time(opened, embedded_time(opened.read_bytes()).isoformat())  # as a manager's new sidecar would
    for copy in albums.rglob("*traveller*.jpg"):
        shutil.copy(copy, folder / "traveller")
    publish(catalog, folder)
    assert offsets(catalog) == found
    assert not catalog.query("clock_status:manual")
    files = catalog.query("contributor:traveller")
    assert [file.time for file in files[::2]] == [file.time for file in files[1::2]]


def test_a_copy_that_a_person_edited_is_neither_rewritten_nor_removed(catalog, folder, albums):
    publish(catalog, folder, albums=albums, copies=True)
    next(album_folders(albums)[1].glob("*.jpg")).write_bytes(b"retouched")
    catalog.sync(folder, settings=Settings(granularity=0.01), outputs=Outputs(albums, copies=True))
    assert len(list(albums.rglob("*.jpg"))) == len(catalog.query())
    catalog.undo()
    assert [data for data in snapshot(albums).values() if data] == [b"retouched"]


@pytest.mark.parametrize("copies", [True, False])
def test_a_correction_in_an_album_outlasts_copying(catalog, folder, albums, copies):
    publish(catalog, folder, albums=albums, copies=copies)
    set_time(next(album_folders(albums)[0].glob("*traveller*.jpg")), "2025-06-14T15:30:00")
    for now in (copies, True, True, False, False):
        publish(catalog, folder, albums=albums, copies=now)
        assert [f"{file.time:%H:%M:%S}" for file in catalog.query("clock_status:manual")] == ["15:30:00"]


def test_a_correction_beside_a_copy_outlasts_the_catalog(catalog, folder, albums, party, tmp_path):
    publish(catalog, folder, albums=albums, copies=True)
    set_time(next(album_folders(albums)[0].glob("*traveller*.jpg")), "2025-06-14T15:30:00")
    publish(catalog, folder, albums=albums, copies=True)
    with Catalog(shutil.copy(party.catalog, tmp_path / "fresh.db")) as fresh:
        fresh.forget(party.folder)
        for _ in range(2):
            publish(fresh, folder, albums=albums, copies=True)
        assert [f"{file.time:%H:%M:%S}" for file in fresh.query("clock_status:manual")] == ["15:30:00"]
