"""Albums and sidecars for files that Semsync cannot write a time into."""

import shutil
from datetime import datetime, timedelta
from pathlib import Path

import clips
import pytest
import stills
from PIL import Image
from publishing import set_time, sidecar_time, snapshot, xmp

from semsync_plugin import Catalog, ClockStatus, Outputs, Photo, Settings
from semsync_plugin.hosts import names
from semsync_plugin.media.metadata import Kind

TIME = "2025:06:14 13:05:09"
OWN = ("IMG_1.HEIC", "IMG_1.MOV", "IMG_2.DNG", "IMG_3.tif")


@pytest.fixture
def event(party, tmp_path):
    view, packet = Image.open(party.shots[0].path).resize((160, 120)), stills.xmp(keywords=["Grandma"])
    home = tmp_path / "Trip" / "anna"
    tags = clips.apple("2025-06-14T13:05:09+0200") | {"com.apple.quicktime.make": "Acme"}
    tags["com.apple.quicktime.model"] = "Box"
    clips.write(home / "IMG_1.MOV", [view], tags=tags, boxes=clips.box(b"XMP_", packet))
    (home / "IMG_1.HEIC").write_bytes(stills.encoded(view, "HEIF", exif=stills.exif(TIME), xmp=packet))
    (home / "IMG_2.DNG").write_bytes(stills.dng(view, TIME, packet=packet))
    view.save(home / "IMG_2.JPG", exif=stills.exif(TIME))
    view.save(home / "IMG_3.tif", tiffinfo={271: "Acme", 272: "Box", 700: packet, 36867: TIME})
    return home.parent


def publish(catalog, event, albums, **outputs):
    (report,) = catalog.sync(event, settings=Settings(reference="anna"), outputs=Outputs(albums, **outputs))
    assert not report.skipped and not report.notices
    return report


def entry(albums, name):
    (found,) = albums.glob(f"*/*/* anna {name}")
    return found


def test_they_get_links_or_plain_copies_with_sidecars_and_pairs_keep_one_stem(catalog, event, albums):
    before = snapshot(event)
    for copies in (False, True, False, True):
        publish(catalog, event, albums, copies=copies, sidecars=True)
        for name in OWN:
            own = entry(albums, name)
            assert own.is_symlink() != copies and own.read_bytes() == (event / "anna" / name).read_bytes()
            for path in (own, event / "anna" / name):
                assert sidecar_time(path).replace(tzinfo=None) == datetime(2025, 6, 14, 13, 5, 9)
                assert "Grandma" in xmp(path).read_text() and "Events|Trip" in xmp(path).read_text()
        assert xmp(entry(albums, "IMG_2.JPG")).exists() != copies
        assert len({entry(albums, name).stem for name in (*OWN, "IMG_2.JPG")}) == 3
        assert not publish(catalog, event, albums, copies=copies, sidecars=True).changes
    catalog.undo()
    assert snapshot(event) == before and not list(albums.glob("*/*"))


def test_plain_copies_follow_people_and_outlast_the_catalog(catalog, event, albums, tmp_path):
    publish(catalog, event, albums, copies=True)
    with (event / "anna" / "IMG_3.tif").open("ab") as file:
        file.write(b"saved again")
    mine = shutil.copy(event / "anna" / "IMG_1.MOV", entry(albums, "IMG_1.MOV").with_name("000001 mine.MOV"))
    set_time(entry(albums, "IMG_2.DNG"), "2025-06-14T13:06:00")
    publish(catalog, event, albums, copies=True)
    assert entry(albums, "IMG_3.tif").read_bytes().endswith(b"saved again")
    assert "IMG_2.DNG" in [file.path.name for file in catalog.query("clock_status:manual")]
    renamed = entry(albums, "IMG_1.HEIC").rename(mine.with_name("best.HEIC"))
    publish(catalog, event, albums, copies=True)
    assert xmp(renamed).exists()
    with Catalog(tmp_path / "fresh.db") as fresh:
        for _ in range(2):
            publish(fresh, event, albums, copies=True)
        assert len([path for path in albums.glob("*/*/[!.]*") if path.suffix != ".xmp"]) == 6
        fresh.undo()
    assert [path for path in albums.glob("*/*/[!.]*") if path.suffix != ".xmp"] == [mine]


def test_only_the_halves_of_one_capture_share_a_number():
    def photo(name, second, who="anna"):
        time = datetime(2025, 6, 14) + timedelta(seconds=second)
        return Photo(0, Path(name), "", who, None, time, time, ClockStatus.TRUSTED)

    photos = [photo("a.MOV", 0), photo("a.jpg", 1, "ben"), photo("a.HEIC", 2), photo("a.dng", 900, "ben")]
    photos += [photo("p.RAW-01.COVER.jpg", 901), photo("p.RAW-02.ORIGINAL.dng", 901), photo("x/p.jpg", 902)]
    assert names.shared_numbers(photos, [None] * 7) == [100, 200, 100, 300, 400, 400, 500]
    assert names.shared_numbers(photos[:3], [None, 700, 350]) == [350, 700, 350]
    assert names.shared_numbers([photo("a.jpg", 0), photo("a.dng", 900)], [None, None]) == [100, 200]


def test_a_raw_file_is_named_after_another_folder_only_for_its_own_jpeg():
    def photo(who, name, second=0, camera="Box"):
        time, kind = datetime(2025, 6, 14) + timedelta(seconds=second), Kind.RAW if "dng" in name else Kind.PHOTO
        return Photo(0, Path(name), "", who, camera, time, time, ClockStatus.TRUSTED, kind)

    def credit(*others):
        return names.credited([photo("RAW", "a.dng"), *others])[0].contributor

    assert credit(photo("JPG", "A.JPG", 1)) == "JPG"
    assert credit(photo("ben", "a.jpg"), photo("RAW", "a.jpg")) == "RAW"  # ben was given a copy
    assert credit(photo("JPG", "a.jpg", 900), photo("JPG", "b.jpg"), photo("ben", "a.jpg", camera="Other")) == "RAW"
