from datetime import datetime, timedelta

import clips
import pytest
import stills
from PIL import Image, ImageOps
from retakes import by_path, placed_by, retake, shots_of
from support import offsets

from semsync_plugin import Outputs, Settings
from semsync_plugin.catalog.files import Entry
from semsync_plugin.media.metadata import Kind, Metadata
from semsync_plugin.pipeline import captures, copies

LOOKS = {1: b"\0\x3c\0\0", 2: b"\0\0\0\x3c"}  # two that are nothing alike


def entry(number, name, kind, recorded_s=1000.0, look=1, **more):
    return Entry(number, name, "", "", look, "", 1, "anna", None, Metadata(recorded_s, kind=kind, **more))


@pytest.mark.parametrize(
    ("photo", "other", "paired"),
    [
        ("DSC_1.JPG", entry(2, "raw/DSC_1.nef", Kind.RAW, look=2), True),
        ("PXL_1.RAW-01.COVER.jpg", entry(2, "PXL_1.RAW-02.ORIGINAL.dng", Kind.RAW, 1001.0, look=2), True),
        ("renamed.jpg", entry(2, "DSC_1.NEF", Kind.RAW), True),
        ("next in the burst.jpg", entry(2, "DSC_1.NEF", Kind.RAW, look=2), False),
        ("DSC_1.JPG", entry(2, "DSC_1.NEF", Kind.RAW, 90000.0), False),
        ("DSC_1.JPG", entry(2, "2024/DSC_1.JPG", Kind.PHOTO), False),
        ("IMG_1.HEIC", entry(2, "IMG_1.MOV", Kind.VIDEO, 1000.0 - 7201, duration_s=3), True),
        ("IMG_1.HEIC", entry(2, "IMG_1.MOV", Kind.VIDEO, None, duration_s=3), True),
        ("IMG_1.HEIC", entry(2, "IMG_1.MOV", Kind.VIDEO, None, look=2, duration_s=3), False),
        ("IMG_1.HEIC", entry(2, "IMG_1.MOV", Kind.VIDEO, duration_s=40), False),
    ],
)
def test_a_pair_takes_more_than_equal_names(photo, other, paired):
    lead = entry(1, photo, Kind.PHOTO)
    assert captures.leads([other, lead], LOOKS) == ({2: lead} if paired else {})


def test_apples_identifier_decides_whatever_the_names():
    lead = entry(1, "a.heic", Kind.PHOTO, capture_id="A")
    videos = [
        entry(2 + n, f"{name}.mov", Kind.VIDEO, duration_s=3, capture_id=own)
        for n, (name, own) in enumerate(("aB", "bA"))
    ]
    assert captures.leads([lead, *videos], LOOKS) == {3: lead}


def test_a_live_photo_moves_as_one(catalog, party, folder):
    shot = shots_of(party, "traveller")[3]
    photo = folder / "traveller" / shot.path.name
    video = clips.write(photo.with_suffix(".mov"), [Image.open(photo)], each_s=3)
    before = catalog.sync(folder, outputs=Outputs(sidecars=True)) and by_path(catalog)
    assert (before[video].time, before[video].subevent) == (before[photo].time, before[photo].subevent)
    assert placed_by(catalog)[video] == "capture"
    sidecar = video.with_suffix(".mov.xmp")
    sidecar.write_text(sidecar.read_text().replace(">2025-06-14T", ">2025-06-15T"))
    catalog.sync(folder)
    after = by_path(catalog)
    assert after[photo].time == after[video].time > datetime(2025, 6, 15)


def test_a_copy_that_a_messenger_stripped_and_shrank_lies_with_its_original(catalog, party, folder):
    shots, sent = shots_of(party, "traveller"), {}
    (folder / "friend").mkdir()
    for shot, name in zip(shots, ("IMG-20250620-WA0004.jpg", "forwarded.jpg", "IMG_20250620_101500.jpg"), strict=False):
        Image.open(shot.path).resize((560, 420)).save(folder / "friend" / name, quality=75)
        sent[folder / "friend" / name] = folder / "traveller" / shot.path.name
    catalog.sync(folder)
    files, how = by_path(catalog), placed_by(catalog)
    for copy, original in sent.items():
        assert (files[copy].time, files[copy].subevent, how[copy]) == (
            files[original].time,
            files[original].subevent,
            "copy",
        )


def test_files_with_no_time_are_placed_by_look_within_their_day_and_move_no_clock(catalog, party, folder):
    shots = shots_of(party, "photographer")
    for shot in shots[:6]:
        (folder / "photographer" / shot.path.name).unlink()
    catalog.sync(folder)
    before = offsets(catalog)
    names = [*(f"IMG-20250614-WA000{n}.jpg" for n in range(4)), "unnamed.jpg", "IMG-20250101-WA0001.jpg"]
    *guessed, other_day = (retake(s, folder / "friend" / name) for s, name in zip(shots, names, strict=False))
    catalog.sync(folder)
    files, how = by_path(catalog), placed_by(catalog)
    assert offsets(catalog) == before | {"friend": 0}
    for shot, path in zip(shots, guessed, strict=False):
        assert (how[path], files[path].clock_status, bool(files[path].subevent)) == ("look", "likely", True)
        assert abs(files[path].time - shot.true_time) < timedelta(minutes=15)
    assert (how[other_day], files[other_day].time, files[other_day].subevent) == ("day", datetime(2025, 1, 1), None)


@pytest.mark.parametrize(
    ("original", "other", "copied"),
    [
        ("IMG_1.HEIC", entry(2, "Export/IMG_1.jpg", Kind.PHOTO), True),
        ("IMG_1.HEIC", entry(2, "IMG_2.jpg", Kind.PHOTO), False),
        ("IMG_1.HEIC", entry(2, "2024/IMG_1.jpg", Kind.PHOTO, 90000.0), False),
        ("a.jpg", entry(2, "a-edited.jpg", Kind.PHOTO, look=2), True),
        ("a(1).jpg", entry(2, "a-bearbeitet(1).jpg", Kind.PHOTO, None, look=2), True),
        ("a.jpg", entry(2, "a-edited(1).jpg", Kind.PHOTO, None, look=2), False),
        ("a.jpg", entry(2, "other/a-edited.jpg", Kind.PHOTO, None, look=2), False),
        ("a.jpg", entry(2, "a-mix.jpg", Kind.PHOTO, 90000.0, look=2), False),
    ],
)
def test_an_export_or_an_edit_is_known_by_its_name(original, other, copied):
    lead = entry(1, original, Kind.PHOTO)
    assert copies.renditions([other, lead], LOOKS) == ({2: lead} if copied else {})


def test_takeouts_edited_copy_lies_with_its_original_though_no_zone_is_known(catalog, party, event):
    shot = shots_of(party, "guest")[0]
    photo = retake(shot, event / "a.jpg", shot.true_time, ("Apple", "iPhone 6"))
    edited = retake(shots_of(party, "latecomer")[-1], event / "a-edited.jpg")
    (event / "a.jpg.json").write_text('{"title": "a.jpg", "photoTakenTime": {"timestamp": "1749895200"}}')
    catalog.sync(event)
    files = by_path(catalog)
    assert (files[edited].time, files[edited].placed_by) == (files[photo].time, "copy")


def test_scans_that_were_all_given_one_time_are_known_to_the_day(catalog, party, event):
    for shot in shots_of(party, "photographer"):
        retake(shot, event / "anna" / shot.path.name, shot.true_time, ("Apple", "iPhone 15"))
    shots, midnight = shots_of(party, "traveller")[::3], datetime(2025, 6, 14)
    scans = {retake(s, event / "lab" / s.path.name, midnight, ("Noritsu", "QSS")): s.true_time for s in shots}
    catalog.sync(event)
    files = by_path(catalog)
    assert {(files[path].placed_by, files[path].clock_status) for path in scans} == {("look", "likely")}
    assert sum(abs(files[path].time - time) < timedelta(minutes=15) for path, time in scans.items()) > len(scans) / 2


@pytest.mark.parametrize("reference", [None, "RAW"])
def test_top_level_raw_and_jpg_folders_are_one_camera(catalog, party, event, reference, tmp_path):
    """The camera crops its JPEGs, so they do not look like copies. One of them was deleted."""
    pairs, fast = [], timedelta(minutes=95)
    (event / "RAW").mkdir()
    for number, shot in enumerate(shots_of(party, "traveller")[:5]):
        raw, time = event / "RAW" / f"DSC_{number:04}.dng", shot.true_time + fast
        raw.write_bytes(stills.dng(ImageOps.expand(Image.open(shot.path), 200), f"{time:%Y:%m:%d %H:%M:%S}"))
        pairs.append((raw, retake(shot, event / "JPG" / f"{raw.stem}.jpg", time, ("Acme", "Box"))))
    pairs.pop()[1].unlink()
    for shot in shots_of(party, "guest"):
        retake(shot, event / "anna" / shot.path.name, shot.true_time, ("Nikon", "D90"))
    outputs = Outputs(albums=tmp_path / "albums")
    (report,) = catalog.sync(event, settings=Settings(reference=reference), outputs=outputs)
    files, found = by_path(catalog), offsets(catalog)
    assert all((files[raw].time, files[raw].placed_by) == (files[jpeg].time, "capture") for raw, jpeg in pairs)
    assert found["RAW"] == found["JPG"] == pytest.approx(found["anna"] - fast.total_seconds(), abs=30)
    assert (report.anchored, len(catalog.connections())) == (bool(reference), 1)
    assert not reference or found["RAW"] == 0
    links = {link.resolve(): link for link in outputs.albums.glob("*/*/*") if link.is_symlink()}
    assert all(links[raw].with_suffix(".jpg") == links[jpeg] for raw, jpeg in pairs)
