"""Decisions about clocks, from the API to the timeline."""

import shutil
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest
from by_hand import clock_of, ids, moved_s, redate, together
from publishing import hold_back, publish, sidecar_time
from retakes import by_path, errors_s, retake, shots_of
from support import offsets, statuses

from semsync_plugin import Confirm, Lock, Reference, SameMoment, SemsyncError, SetOffset, Settings, TakenAt
from semsync_plugin.evaluation import simulator

CANON, PHONE = ("Canon", "Canon PowerShot G7 X"), ("Apple", "iPhone 15")


def zone(hours):
    return timezone(timedelta(hours=hours))


def part_ways(party, folder):
    """Leave the phone with no scene in common with the two cameras, which share many."""
    shutil.rmtree(folder / "traveller")
    for shot in shots_of(party, "photographer"):
        if shot.part < 3:
            (folder / "photographer" / shot.path.name).unlink()
    return {folder / s.camera.contributor / s.path.name: s.true_time for s in party.shots if s.part >= 3}


@pytest.mark.parametrize("how", ["same moment", "taken at"])
def test_a_clock_set_by_hand_moves_its_gallery_pulls_others_along_and_survives_uploads(catalog, party, folder, how):
    truth = {path: time for path, time in part_ways(party, folder).items() if path.exists()}
    upload = hold_back(sorted((folder / "latecomer").iterdir())[:2], folder.parent.parent)
    catalog.sync(folder)
    assert statuses(catalog)["latecomer"] == "unsynced"
    assert "say when one was taken" in clock_of(catalog, "latecomer").note
    before, own, last = (
        offsets(catalog),
        catalog.query("contributor:latecomer")[0],
        catalog.query("contributor:guest")[-1],
    )
    time = truth[own.path] if how == "taken at" else last.time
    decision = catalog.decide(TakenAt(own.id, time) if how == "taken at" else SameMoment(last.id, own.id))
    assert catalog.decisions() == [decision] and own.id in decision.files and own.path.name in decision.text
    if how == "taken at":
        upload()
        catalog.sync(folder)
        assert max(errors_s(catalog, truth)) < 30
    assert by_path(catalog)[own.path].time == time
    assert (statuses(catalog)["latecomer"], statuses(catalog)["guest"]) == ("manual", "reference")
    assert offsets(catalog)["photographer"] == pytest.approx(-750 + (time - truth[own.path]).total_seconds(), abs=20)
    catalog.take_back(decision.id)
    assert (catalog.decisions(), offsets(catalog)) == ([], before)


def test_an_offset_outranks_the_estimate_and_is_published_by_the_next_sync(synced, folder):
    guest = clock_of(synced, "guest").id
    synced.decide(SetOffset(guest, 60))
    synced.decide(SetOffset(guest, 3600))
    assert [d.text for d in synced.decisions()] == ["guest's Apple iPhone 15 is 1 h slow."]
    assert offsets(synced)["guest"] == 3600 and offsets(synced)["photographer"] == pytest.approx(2850, abs=20)
    assert synced.status() == [] and not list(folder.rglob("*.xmp"))
    publish(synced, folder, sidecars=True)
    assert all(sidecar_time(f.path) == f.recorded_time + timedelta(hours=1) for f in synced.query("contributor:guest"))


def test_decisions_outlive_renames_edits_and_absence(synced, party, folder, tmp_path):
    synced.decide(Reference(clock_of(synced, "photographer").id))
    synced.decide(SetOffset(clock_of(synced, "traveller").id, 34000))
    synced.decide(TakenAt(ids(synced, "latecomer")[0], datetime(2025, 6, 14, 18)))
    before = sorted(file.time for file in synced.query("not contributor:guest"))
    for who in ("photographer", "latecomer"):
        (folder / who).rename(folder / who.title())
    for shot in shots_of(party, "traveller"):  # the owner writes the offset into the files
        recorded = shot.true_time + timedelta(seconds=34000 - shot.camera.offset_s)
        retake(shot, folder / "traveller" / shot.path.name, recorded, CANON)
    synced.sync(folder)
    come_back = hold_back([folder / "Latecomer", folder / "traveller"], tmp_path)
    synced.sync(folder)
    assert ["no effect" in decision.text for decision in synced.decisions()] == [False, True, True]
    come_back()
    synced.sync(folder)
    assert sorted(file.time for file in synced.query("not contributor:guest")) == before
    assert (statuses(synced)["Photographer"], offsets(synced)["traveller"]) == ("reference", 0)


def test_deciding_needs_no_folder_and_keeps_to_the_last_method(catalog, tmp_path):
    cameras = [replace(camera, parts=None) for camera in simulator.DEMO_CAMERAS[:3]]
    simulator.simulate(tmp_path / "Fair", cameras, parts=2, moments=2)
    catalog.sync(tmp_path / "Fair", settings=Settings(method="jrs"))
    shutil.rmtree(tmp_path / "Fair")
    before, traveller = catalog.query(), clock_of(catalog, "traveller")
    assert traveller.clock_status == "likely" and catalog.explain(traveller.id).pairs
    confirmed = catalog.decide(Confirm(traveller.id))
    assert statuses(catalog)["traveller"] == "manual" and statuses(catalog)["photographer"] == "likely"
    assert moved_s([file for file in before if file.contributor != "photographer"], catalog.query()) < 0.1
    catalog.take_back(confirmed.id)
    a, b = ids(catalog, "traveller")[0], ids(catalog, "guest")[-1]
    catalog.decide(SameMoment(a, b))
    assert len({file.time for file in catalog.query(f"id:{a},{b}")}) == 1 and catalog.status() == []


def test_with_zone_tags_an_offset_is_added_to_the_recorded_times_and_confirming_moves_nothing(catalog, party, folder):
    def crossing(shot):
        return shot.true_time.replace(tzinfo=zone(2)).astimezone(zone(2 + (shot.part == 2)))

    redate(party, folder, "guest", PHONE, crossing)
    redate(party, folder, "traveller", CANON, lambda s: (s.true_time + timedelta(hours=7.1)).replace(tzinfo=zone(9)))
    catalog.sync(folder)
    before, traveller = catalog.query(), clock_of(catalog, "traveller")
    assert len({file.time.utcoffset() for file in before}) == 2
    for choice in (Confirm(traveller.id), Lock(clock_of(catalog, "guest").id)):
        decision = catalog.decide(choice)
        assert moved_s([file for file in before if file.contributor in ("guest", "traveller")], catalog.query()) < 0.1
        assert moved_s(before, catalog.query()) < 10 and offsets(catalog)["traveller"] == pytest.approx(-25560, abs=15)
    catalog.take_back(decision.id)
    decision = catalog.decide(SetOffset(traveller.id, -25500))
    first = catalog.query("contributor:traveller")[0]
    assert offsets(catalog)["traveller"] == -25500
    assert first.time == first.recorded_time.replace(tzinfo=zone(2)) - timedelta(seconds=25500)
    catalog.take_back(decision.id)
    catalog.decide(TakenAt(first.id, datetime(2025, 6, 14, 13, 1)))
    assert catalog.query(f"id:{first.id}")[0].time.isoformat() == "2025-06-14T13:01:00+02:00"
    assert (
        offsets(catalog)["traveller"]
        == (datetime(2025, 6, 14, 13, 1) - first.recorded_time.replace(tzinfo=None)).total_seconds()
    )


@pytest.mark.parametrize("jump_h", [1, -1.5])
def test_locking_keeps_each_stretch(catalog, party, folder, jump_h):
    redate(party, folder, "traveller", CANON, lambda s: s.true_time + timedelta(hours=5 + jump_h * (s.part >= 2)))
    catalog.sync(folder)
    before, clock = catalog.query("contributor:traveller"), clock_of(catalog, "traveller")
    assert len(clock.stretches) == 2
    catalog.decide(Lock(clock.id))
    catalog.decide(SetOffset(clock_of(catalog, "guest").id, 900))
    assert moved_s(before, catalog.query()) < 0.1
    assert [(s.files, s.offset_s) for s in clock_of(catalog, "traveller").stretches] == [
        (s.files, s.offset_s) for s in clock.stretches
    ]


def test_a_clock_locked_as_recorded_stays_so_and_leads_nobody(catalog, party, folder, tmp_path):
    upload = hold_back([folder / "traveller", folder / "photographer"], tmp_path)
    redate(party, folder, "latecomer", CANON, lambda shot: shot.true_time + timedelta(hours=2))
    catalog.sync(folder)
    latecomer = clock_of(catalog, "latecomer")
    assert latecomer.clock_status == "unsynced"
    lock = catalog.decide(Lock(latecomer.id))
    with pytest.raises(SemsyncError, match="no estimate"):
        catalog.decide(Confirm(latecomer.id))
    upload()
    catalog.sync(folder)
    assert all(file.time == file.recorded_time for file in catalog.query("contributor:latecomer"))
    assert offsets(catalog) == pytest.approx(
        {"guest": 0, "latecomer": 0, "photographer": -750, "traveller": 34980}, abs=20
    )
    with pytest.raises(SemsyncError, match=f"decision {lock.id} .*locked as recorded"):
        catalog.decide(SameMoment(ids(catalog, "latecomer")[0], ids(catalog, "traveller")[-1]))


def test_confirming_applies_and_publishes_a_guess(catalog, party, folder, tmp_path):
    hold_back([folder / "traveller", folder / "photographer"], tmp_path)
    redate(party, folder, "latecomer", CANON, lambda shot: shot.true_time + timedelta(hours=2))
    catalog.sync(folder)
    clock = clock_of(catalog, "latecomer")
    assert clock.clock_status == "unsynced" and clock.guess_s
    catalog.decide(Confirm(clock.id))
    publish(catalog, folder, sidecars=True)
    file = catalog.query("contributor:latecomer")[0]
    assert sidecar_time(file.path) == file.time == file.recorded_time + timedelta(seconds=clock.guess_s)


def test_a_pair_moves_the_less_certain_clock_and_places_an_undated_photo(catalog, party, folder):
    shot = shots_of(party, "guest")[0]
    undated = retake(shot, folder / "guest" / shot.path.name)
    catalog.sync(folder)
    a, b = together(catalog, party, "traveller", "guest", skip=3)
    before = catalog.query("contributor:guest", "placed_by:clock")
    catalog.decide(SameMoment(b, a))
    catalog.decide(SameMoment(catalog.find_file(str(undated)), a))
    assert len({(f.time, f.subevent) for f in catalog.query(f"id:{a},{b},{catalog.find_file(str(undated))}")}) == 1
    catalog.decide(Confirm(clock_of(catalog, "traveller").id))
    assert moved_s(before, catalog.query()) == 0 and statuses(catalog)["guest"] == "reference"
