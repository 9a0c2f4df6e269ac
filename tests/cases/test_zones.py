import os
from datetime import UTC, timedelta, timezone

import pytest
from retakes import by_path, retake, shots_of
from support import offsets, semsync_json, statuses

PHONE, PIXEL, CANON = ("Apple", "iPhone 6"), ("Google", "Pixel 8"), ("Canon", "Canon EOS 6D")
PARIS, LISBON = (48.85, 2.35), (38.72, -9.14)


def zone(hours):
    return timezone(timedelta(hours=hours))


def instant(shot):
    return shot.true_time.replace(tzinfo=zone(2))


def wall(shot, hours):
    return instant(shot).astimezone(zone(hours)).replace(tzinfo=None)


def shown(catalog, truth):
    """The zones in which the files are shown, after checking their instants."""
    found = by_path(catalog)
    assert all(abs(found[path].time - time).total_seconds() < 20 for path, time in truth.items())
    return [found[path].time.utcoffset() / timedelta(hours=1) for path in truth]


def test_without_a_tag_the_zone_is_unknown_under_any_tz(party):
    found = [semsync_json("query", "--catalog", party.catalog, env=os.environ | {"TZ": tz}) for tz in ("UTC", "NZ")]
    assert found[0] == found[1]
    assert all(
        len(file["time"].partition("T")[2].partition(".")[0]) == 8 and "+" not in file["time"] for file in found[0]
    )


def test_a_position_tells_the_local_phone_from_one_on_its_home_zone(catalog, party, event):
    truth = {}
    for shot in shots_of(party, "traveller"):
        time = instant(shot).astimezone(zone(-4))
        truth[retake(shot, event / "visitor" / shot.path.name, time, PHONE, PARIS, gps=time)] = time
    for shot in shots_of(party, "guest")[:4]:
        truth[retake(shot, event / "local" / shot.path.name, instant(shot), PIXEL)] = instant(shot)
    catalog.sync(event)
    assert set(shown(catalog, truth)) == {2}
    assert statuses(catalog) == {"local": "reference", "visitor": "trusted"}
    assert [file.time for file in catalog.query()] == sorted(truth.values())


@pytest.mark.parametrize("told_by", ["position", "stamp"])
def test_a_trip_is_shown_in_each_stretchs_zone_though_no_file_has_a_tag(catalog, party, event, told_by):
    truth, zones = {}, []
    for shot in shots_of(party, "photographer"):
        hours, place = (2, PARIS) if shot.part < 3 else (1, LISBON)
        more = {"position": place} if told_by == "position" else {"gps": instant(shot)}
        truth[retake(shot, event / "phone" / shot.path.name, wall(shot, hours), PHONE, **more)] = instant(shot)
        zones.append(hours)
    for shot in shots_of(party, "traveller"):
        truth[retake(shot, event / "camera" / shot.path.name, wall(shot, -7), CANON)] = instant(shot)
        zones.append(2 if shot.part < 3 else 1)
    catalog.sync(event)
    assert shown(catalog, truth) == zones
    assert not any(clock.stretches for clock in catalog.clocks())


def test_gps_stamps_set_a_wrong_clock_on_their_own_and_stale_ones_are_ignored(catalog, party, event):
    truth, shots = {}, shots_of(party, "traveller")
    for number, shot in enumerate(shots):
        fix = instant(shots[max(0, number - 1)] if number % 4 == 3 else shot)
        time = shot.true_time - timedelta(hours=6, seconds=437)
        truth[retake(shot, event / "hiker" / shot.path.name, time, CANON, PARIS, fix)] = instant(shot)
    catalog.sync(event)
    assert (statuses(catalog), offsets(catalog)) == ({"hiker": "synced"}, {"hiker": 6 * 3600 + 437})
    assert set(shown(catalog, truth)) == {2}


def test_a_fix_that_is_never_renewed_moves_nothing(catalog, party, event):
    shots = shots_of(party, "traveller")
    for shot in shots:
        retake(shot, event / shot.path.name, shot.true_time, CANON, PARIS, instant(shots[0]) - timedelta(minutes=47))
    catalog.sync(event)
    assert [file.time.replace(tzinfo=None) for file in catalog.query()] == [shot.true_time for shot in shots]


def test_stamps_outrank_a_zone_tag_that_was_forgotten(catalog, party, event):
    truth = {}
    for shot in shots_of(party, "traveller"):
        time = shot.true_time.replace(tzinfo=zone(-4))
        truth[retake(shot, event / shot.path.name, time, CANON, PARIS, instant(shot))] = instant(shot)
    catalog.sync(event)
    assert set(shown(catalog, truth)) == {2}


def test_a_takeout_instant_is_shown_in_the_events_zone(catalog, party, event):
    for shot in shots_of(party, "guest"):
        retake(shot, event / "anna" / shot.path.name, instant(shot), PHONE)
    late = shots_of(party, "latecomer")[-1]
    path = retake(late, event / "ben" / "scan.jpg")
    stamp = int(instant(late).astimezone(UTC).timestamp())
    path.with_suffix(".jpg.json").write_text(f'{{"title": "scan.jpg", "photoTakenTime": {{"timestamp": "{stamp}"}}}}')
    catalog.sync(event)
    assert shown(catalog, {path: instant(late)}) == [2]


@pytest.mark.parametrize("stamps_off", [timedelta(days=1), timedelta(weeks=-1024)])
def test_stamps_with_a_wrong_date_move_nothing(catalog, party, event, stamps_off):
    shots = shots_of(party, "traveller")[:8]
    for shot in shots:
        retake(shot, event / shot.path.name, shot.true_time, CANON, PARIS, instant(shot) + stamps_off)
    catalog.sync(event)
    assert [file.time.replace(tzinfo=None) for file in catalog.query()] == [shot.true_time for shot in shots]


@pytest.mark.parametrize(("hours", "back"), [(0, timedelta()), (2, timedelta(weeks=1024))], ids=["UTC", "old era"])
def test_a_camera_that_its_receiver_has_set_wrongly_moves_no_phone(catalog, party, event, hours, back):
    truth = {}
    for shot in shots_of(party, "guest"):
        truth[retake(shot, event / "anna" / shot.path.name, instant(shot), PIXEL)] = instant(shot)
    for shot in shots_of(party, "traveller"):
        path, time = event / "ben" / shot.path.name, instant(shot)
        truth[retake(shot, path, wall(shot, hours) - back, CANON, PARIS, time - back)] = time
    catalog.sync(event)
    assert set(shown(catalog, truth)) == {2}
    assert statuses(catalog) == {"anna": "reference", "ben": "synced"}
