from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import clips
import pytest
from PIL import Image
from retakes import by_path, retake, shots_of

PHONE, OLD_PHONE, CANON = ("Apple", "iPhone 15"), ("samsung", "SM-G900F"), ("Canon", "Canon EOS 6D")
PARIS, IN_PARIS = ZoneInfo("Europe/Paris"), (48.85, 2.35)


def wall(time):
    return time.replace(tzinfo=None)


def night(change, minutes):
    return [(change + timedelta(minutes=after)).astimezone(PARIS) for after in minutes]


def assert_shown(catalog, truth):
    found = by_path(catalog)
    assert [found[path].time.isoformat() for path in truth] == [time.isoformat() for time in truth.values()]


@pytest.mark.parametrize("change", [datetime(2025, 3, 30, 1, tzinfo=UTC), datetime(2024, 10, 27, 1, tzinfo=UTC)])
def test_it_changes_to_and_from_summer_time_with_the_other_phones(catalog, party, event, change):
    def when(shot):
        since = shot.true_time - party.shots[0].true_time
        return (change + since + timedelta(hours=2 if shot.part >= 2 else -6)).astimezone(PARIS)

    for shot in shots_of(party, "photographer"):
        retake(shot, event / "anna" / shot.path.name, when(shot), PHONE)
    shots = shots_of(party, "traveller")
    truth = {retake(s, event / "ben" / s.path.name, wall(when(s)), OLD_PHONE): when(s) for s in shots}
    assert len({time.utcoffset() for time in truth.values()}) == 2
    catalog.sync(event)
    assert_shown(catalog, truth)


@pytest.mark.parametrize("told_by", ["counter", "stamp"])
def test_the_repeated_hour_keeps_its_order(catalog, party, event, told_by):
    truth, times = {}, night(datetime(2024, 10, 27, 1, tzinfo=UTC), (-80, -40, -10, 15, 55, 70))
    for number, (shot, time) in enumerate(zip(shots_of(party, "guest"), times, strict=False)):
        name = f"IMG_{number:04}.JPG" if told_by == "counter" else f"{number}.jpg"
        fix = time.astimezone(UTC) - timedelta(minutes=3 + number) if told_by == "stamp" else None
        truth[retake(shot, event / name, wall(time), OLD_PHONE, IN_PARIS, fix)] = time
    catalog.sync(event)
    assert_shown(catalog, truth)
    assert [file.path for file in catalog.query()] == list(truth)


def test_one_that_stays_on_its_home_zone_does_so_where_its_fix_is_stale(catalog, party, event):
    truth = {}
    for shot in shots_of(party, "guest")[:2]:
        retake(shot, event / "anna" / shot.path.name, shot.true_time.replace(tzinfo=PARIS), PHONE, IN_PARIS)
    for number, shot in enumerate(shots_of(party, "traveller")[:5]):
        time = shot.true_time.replace(tzinfo=PARIS)
        home, fix = shot.true_time - timedelta(hours=6), time - timedelta(minutes=4 * (number == 2))
        truth[retake(shot, event / "ben" / shot.path.name, home, OLD_PHONE, IN_PARIS, fix)] = time
    catalog.sync(event)
    found = by_path(catalog)
    assert all(abs(found[path].time - time) < timedelta(seconds=1) for path, time in truth.items())


def test_a_cameras_forgotten_tag_does_not_give_its_zone_to_a_video_in_utc(catalog, party, event):
    home = timezone(timedelta(hours=-5))
    for shot in shots_of(party, "guest")[:3]:
        retake(shot, event / "anna" / shot.path.name, shot.true_time, OLD_PHONE)
    for shot in shots_of(party, "traveller")[:3]:
        retake(shot, event / "ben" / shot.path.name, shot.true_time.replace(tzinfo=home), CANON)
    picture = Image.open(shots_of(party, "latecomer")[-1].path)
    video = clips.write(event / "anna" / "clip.mp4", [picture], each_s=5, tags=clips.android("2025-06-14T11:30:05Z"))
    catalog.sync(event)
    file = by_path(catalog)[video]
    assert (file.clock_status, file.time.isoformat()) == ("unsynced", "2025-06-14T11:30:00+00:00")


def test_just_across_a_border_it_keeps_the_zone_that_the_other_phones_keep(catalog, party, event):
    truth, spain, portugal = {}, (41.5, -6.1), (41.49, -6.4)
    for who, device, zoned in (("photographer", PHONE, True), ("traveller", OLD_PHONE, False)):
        for shot in shots_of(party, who):
            time, place = shot.true_time.replace(tzinfo=PARIS), portugal if shot.part == 2 else spain
            truth[retake(shot, event / who / shot.path.name, time if zoned else wall(time), device, place)] = time
    catalog.sync(event)
    assert_shown(catalog, truth)
