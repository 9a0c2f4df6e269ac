import shutil
from datetime import datetime, timedelta

import pytest
from retakes import by_path, errors_s, retake, shots_of
from support import offsets, statuses

from semsync_plugin import Settings
from semsync_plugin.evaluation import simulator

CANON, NIKON, PHONE = ("Canon", "Canon EOS 6D"), ("NIKON CORPORATION", "NIKON D750"), ("Apple", "iPhone 15")
FAST = timedelta(hours=3)


def upload(party, event, who, device, by=timedelta()):
    for shot in shots_of(party, who):
        retake(shot, event / who / shot.path.name, shot.true_time + by, device)


def test_old_photos_do_not_take_the_offset_that_their_camera_has_today(catalog, party, event):
    upload(party, event, "guest", PHONE)
    upload(party, event, "traveller", CANON, FAST)
    times = zip(shots_of(party, "latecomer"), (datetime(2009, 7, 17, 11), datetime(2009, 7, 19, 16)), strict=False)
    old = {retake(shot, event / "traveller" / f"scan {time.day}.jpg", time, CANON): time for shot, time in times}
    catalog.sync(event)
    assert offsets(catalog)["traveller"] == pytest.approx(-FAST.total_seconds(), abs=20)
    assert errors_s(catalog, old) == [0, 0]
    assert {by_path(catalog)[path].clock_status for path in old} == {"unsynced"}


@pytest.mark.parametrize(("days_back", "device"), [(145, PHONE), (0, NIKON)], ids=["in January", "cameras only"])
def test_a_stray_from_a_later_year_casts_no_doubt_on_the_event(catalog, party, event, days_back, device):
    back = timedelta(days=365 + days_back)
    upload(party, event, "photographer", device, -back)
    upload(party, event, "traveller", CANON, FAST - back)
    retake(shots_of(party, "latecomer")[-1], event / "stray" / "a.jpg", datetime(2025, 9, 1, 12), ("SONY", "ILCE-7"))
    catalog.sync(event)
    assert {statuses(catalog)["photographer"], statuses(catalog)["traveller"]} == {"reference", "synced"}


def test_a_camera_that_was_reset_twice_gets_an_offset_for_each_run(catalog, party, event):
    upload(party, event, "photographer", PHONE)
    truth, starts = {}, {}
    for number, shot in enumerate(shots_of(party, "traveller")):
        start = starts.setdefault(shot.part >= 2, shot.true_time)
        time = datetime(2000, 1, 1, 0, 2) + (shot.true_time - start)
        truth[retake(shot, event / "traveller" / f"IMG_{number:04}.JPG", time, CANON)] = shot.true_time
    catalog.sync(event)
    assert max(errors_s(catalog, truth)) < 30


def test_the_same_hall_on_the_next_day_gives_no_offset(catalog, party, event):
    hall, truth = sorted((shot for shot in party.shots if shot.part == 0), key=lambda shot: shot.true_time), {}
    for shot in hall[: len(hall) // 2]:
        retake(shot, event / "anna" / shot.path.name, shot.true_time, PHONE)
    for shot in hall[len(hall) // 2 + 2 :]:
        time = shot.true_time + timedelta(days=1)
        truth[retake(shot, event / "ben" / shot.path.name, time, CANON)] = time
    catalog.sync(event)
    assert (statuses(catalog)["ben"], max(errors_s(catalog, truth))) == ("unsynced", 0)


def test_one_phone_photo_of_another_occasion_takes_over_neither_the_reference_nor_the_zone(catalog, party, folder):
    shutil.rmtree(folder / "guest")
    catalog.sync(folder)
    before = {path: (file.time, file.clock_status) for path, file in by_path(catalog).items()}
    (other,) = simulator.simulate(folder.parent / "other", [simulator.DEMO_CAMERAS[1]], parts=1, moments=1, seed=3)
    taken = datetime.fromisoformat("2026-04-11T15:47:53-05:00")
    stray = retake(other, folder / "traveller" / "stray.jpg", taken, ("Apple", "iPhone 11"))
    catalog.sync(folder)
    after = by_path(catalog)
    assert after[stray].time.replace(tzinfo=None) == taken.replace(tzinfo=None)
    for path, (time, status) in before.items():
        assert after[path].clock_status == status and abs(after[path].time - time).total_seconds() < 5


def test_naming_a_contributor_means_their_camera_too_beside_files_that_name_none(catalog, party, folder):
    shot = shots_of(party, "latecomer")[0]
    (folder / "latecomer" / shot.path.name).unlink()
    retake(shot, folder / "photographer" / "export.jpg", shot.true_time + timedelta(hours=30))
    catalog.sync(folder, settings=Settings(reference="photographer"))
    assert [clock.camera for clock in catalog.clocks() if clock.clock_status == "reference"] == ["NIKON D750"]
