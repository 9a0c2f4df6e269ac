"""Real programs read what Semsync writes."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from publishing import exiftool, needs_exiftool, publish, xmp


def darktable(pictures, home, write_sidecars="never"):
    """Import a folder without a display. Returns each file's time and keywords."""
    command = [
        *("darktable-cli", pictures, home / "out", "--out-ext", "jpg", "--width", "16", "--height", "16", "--core"),
        *("--configdir", home, "--cachedir", home / "cache", "--library", home / "library.db", "--disable-opencl"),
        *("--conf", f"write_sidecar_files={write_sidecars}"),
    ]
    (home / "out").mkdir(parents=True)
    subprocess.run(
        command,
        env={"HOME": home, "PATH": shutil.which("darktable-cli").rpartition("/")[0]},
        capture_output=True,
        check=True,
    )
    with closing(sqlite3.connect(home / "library.db")) as db:
        db.execute("ATTACH ? AS data", [str(home / "data.db")])
        rows = db.execute(
            """SELECT filename, datetime_taken, group_concat(tags.name, char(10)) FROM images
            JOIN tagged_images ON imgid = images.id JOIN data.tags ON tags.id = tagid GROUP BY images.id"""
        )
        return {name: (datetime.min + timedelta(microseconds=taken), tags.split("\n")) for name, taken, tags in rows}


@pytest.mark.skipif(not shutil.which("darktable-cli"), reason="darktable is not installed")
def test_darktable_reads_an_album_and_its_rewrites_are_no_corrections(catalog, folder, albums, tmp_path):
    publish(catalog, folder, albums=albums)
    album = min(
        (path for path in albums.glob("Party/[!.]*") if list(path.glob("*traveller*"))),
        key=lambda p: len(list(p.iterdir())),
    )
    before = catalog.query()
    times = {file.path: file.recorded_time if file.clock_status == "likely" else file.time for file in before}
    seen = darktable(album, tmp_path / "darktable", write_sidecars="on import")
    links = list(album.glob("*.jpg"))
    assert {name: time for name, (time, _) in seen.items()} == {link.name: times[link.resolve()] for link in links}
    assert all(f"Events|Party|{album.name}" in tags for _, tags in seen.values())
    assert all("darktable:" in xmp(link).read_text() for link in links)
    assert publish(catalog, folder, albums=albums).changes == []
    assert catalog.query() == before


@needs_exiftool
def test_exiftool_reads_times_and_keywords_and_its_edit_is_a_correction(catalog, folder):
    photo = next((folder / "traveller").glob("*.jpg"))
    own = ["-overwrite_original", "-IPTC:Keywords=cake", "-XPKeywords=Zoë"]
    subprocess.run(["exiftool", *own, photo], capture_output=True, check=True)
    phones = ["-overwrite_original", "-OffsetTimeOriginal=+02:00", folder / "guest"]
    subprocess.run(["exiftool", *phones], capture_output=True, check=True)
    publish(catalog, folder, sidecars=True)
    rows = exiftool("-ext", "xmp", folder / "traveller")
    for file in catalog.query("contributor:traveller"):
        row = rows[xmp(file.path)]
        for tag in ("XMP-exif:DateTimeOriginal", "XMP-photoshop:DateCreated"):
            assert datetime.fromisoformat(row[tag].replace(":", "-", 2)) == file.time
            assert row[tag].endswith("+02:00")
    row = rows[xmp(photo)]
    *carried, _, album = row["XMP-dc:Subject"]
    assert carried == ["cake", "Zoë"]
    assert row["XMP-lr:HierarchicalSubject"] == [*carried, f"Events|Party|{album}"]
    assert row["XMP-digiKam:TagsList"] == [*carried, f"Events/Party/{album}"]

    edit = ["-overwrite_original", "-XMP:DateTimeOriginal=2025:06:14 13:02:00Z", xmp(photo)]
    subprocess.run(["exiftool", *edit], capture_output=True, check=True)
    publish(catalog, folder, sidecars=True)
    (file,) = catalog.query("clock_status:manual")
    assert (file.path, file.time) == (photo, datetime.fromisoformat("2025-06-14T15:02+02:00"))
