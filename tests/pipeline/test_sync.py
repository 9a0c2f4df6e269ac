import random
import shutil
from datetime import datetime, timedelta, timezone

import pytest
from PIL import ExifTags, Image
from support import offsets, statuses

from semsync_plugin import Catalog, SemsyncError, Settings, Work
from semsync_plugin.evaluation import simulator

PLANTED = {camera.contributor: camera.offset_s for camera in simulator.DEMO_CAMERAS}


def groups(catalog):
    found = {}
    for file in catalog.query():
        found.setdefault(file.subevent, set()).add(file.path.name)
    return list(found.values())


def test_planted_offsets_order_and_subevents_come_back(party):
    with Catalog(party.catalog) as catalog:
        assert offsets(catalog) == pytest.approx(PLANTED, abs=20)
        assert statuses(catalog) == dict.fromkeys(PLANTED, "synced") | {"guest": "reference"}
        assert all(abs(c.offset_s - PLANTED[c.contributor]) <= c.uncertainty_s for c in catalog.clocks())
        truth = {shot.path: shot.true_time for shot in party.shots}
        assert all(abs(file.time - truth[file.path]) < timedelta(seconds=20) for file in catalog.query())
        assert [file.time for file in catalog.query()] == sorted(file.time for file in catalog.query())
        assert groups(catalog) == [{s.path.name for s in party.shots if s.part == part} for part in range(5)]
        strongest = catalog.connections()[0]
        assert {strongest.a.split("/")[0], strongest.b.split("/")[0]} != {"guest", "latecomer"}


@pytest.mark.parametrize("seed", range(2))
def test_galleries_added_one_by_one_give_the_one_pass_result(party, tmp_path, seed):
    with Catalog(tmp_path / "fresh.db") as catalog, Catalog(party.catalog) as one_pass:
        reports = []
        for contributor in random.Random(seed).sample(sorted(PLANTED), len(PLANTED)):
            shutil.copytree(party.folder / contributor, tmp_path / "Party" / contributor)
            reports += catalog.sync(tmp_path / "Party")
        assert offsets(catalog) == pytest.approx(offsets(one_pass), abs=1)
        assert (statuses(catalog), groups(catalog)) == (statuses(one_pass), groups(one_pass))
        assert [c.matches for c in catalog.connections()] == [c.matches for c in one_pass.connections()]
        assert sum(report.work.embedded for report in reports) == len(party.shots)
        assert sum(report.work.extracted for report in reports) <= len(party.shots)


def test_a_second_run_does_no_work_and_originals_never_change(catalog, folder):
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*.*")}
    catalog.sync(folder)
    assert catalog.sync(folder)[0].work == Work()
    assert {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*.*")} == before


def test_subevent_ids_survive_an_upload_that_comes_first_in_time(catalog, folder, party, tmp_path):
    early = [folder / s.path.relative_to(party.folder) for s in party.shots if s.part == 0 or "photog" in str(s.path)]
    for path in early:
        path.rename(tmp_path / path.name)
    catalog.sync(folder)
    before = {file.path: file.subevent for file in catalog.query()}
    for path in early:
        (tmp_path / path.name).rename(path)
    catalog.sync(folder)
    after = {file.path: file.subevent for file in catalog.query()}
    assert before.items() < after.items()
    assert catalog.subevents()[0].id not in before.values()


def test_reference_and_granularity_are_remembered_until_changed(catalog, folder):
    catalog.sync(folder, settings=Settings(reference="Photographer/d750", granularity=0.01))
    next((folder / "traveller").iterdir()).unlink()
    catalog.sync(folder)
    assert offsets(catalog) == pytest.approx({who: by - PLANTED["photographer"] for who, by in PLANTED.items()}, abs=25)
    assert len(catalog.subevents()) == 1
    catalog.sync(folder, settings=Settings(reference="", granularity=20))
    assert statuses(catalog)["guest"] == "reference"
    assert len(catalog.subevents()) > 5


def test_a_mistyped_reference_lists_the_galleries(catalog, folder):
    with pytest.raises(SemsyncError, match=r'"gest".*"guest/Apple iPhone 15"'):
        catalog.sync(folder, settings=Settings(reference="gest"))


def test_with_nothing_to_vouch_the_time_of_day_is_said_to_be_unknown(catalog, folder):
    shutil.rmtree(folder / "guest")
    assert not catalog.sync(folder)[0].anchored
    (reference,) = (clock for clock in catalog.clocks() if clock.clock_status == "reference")
    assert reference.contributor != "latecomer"
    assert "Name the clock" in reference.note


def test_an_empty_folder_one_photo_and_one_gallery(catalog, party, tmp_path):
    event = tmp_path / "Walk"
    event.mkdir()
    assert (catalog.sync(event)[0].files, catalog.clocks(), catalog.subevents()) == (0, [], [])
    shutil.copy(party.shots[0].path, event)
    catalog.sync(event)
    (file,) = catalog.query()
    assert (file.contributor, file.clock_status, file.time) == (None, "reference", file.recorded_time)
    assert file.subevent == catalog.subevents()[0].id
    shutil.copytree(party.shots[0].path.parent, event, dirs_exist_ok=True)
    catalog.sync(event)
    assert (offsets(catalog), catalog.connections()) == ({None: 0}, [])


def test_a_phone_that_crosses_zones_is_ordered_by_instant_and_shown_in_local_time(catalog, party, tmp_path):
    (tmp_path / "Trip").mkdir()
    start = datetime(2025, 6, 14, 12, tzinfo=timezone(timedelta(hours=2)))
    times = [
        start,
        start + timedelta(minutes=5),
        (start + timedelta(minutes=20)).astimezone(timezone(timedelta(hours=1))),
    ]
    for shot, time in zip(party.shots, times, strict=False):
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif).update({0x9003: f"{time:%Y:%m:%d %H:%M:%S}", 0x9011: time.isoformat()[-6:]})
        Image.open(shot.path).save(tmp_path / "Trip" / shot.path.name, exif=exif)
    catalog.sync(tmp_path / "Trip")
    assert [file.time.isoformat() for file in catalog.query()] == [time.isoformat() for time in times]
    assert [file.time for file in catalog.query("time:2025-06-14T10:10Z..")] == times[2:]
