from datetime import datetime, timedelta

import pytest
from retakes import by_path, errors_s, retake, shots_of
from support import offsets, statuses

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
