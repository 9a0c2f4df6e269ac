"""Decisions about cameras that drift, are shared, or were corrected in a manager."""

from datetime import datetime, timedelta

import pytest
from by_hand import clock_of, moved_s, redate
from publishing import hold_back, set_time
from retakes import retake, shots_of
from support import offsets

from semsync_plugin import Confirm, Reference, SemsyncError, SetOffset, TakenAt

CANON = "Canon", "Canon PowerShot G7 X"


def test_confirming_keeps_a_drift(catalog, party, folder, tmp_path):
    hold_back([folder / "photographer", folder / "latecomer"], tmp_path)
    redate(party, folder, "guest", ("Apple", "iPhone 15"), lambda shot: shot.true_time + timedelta(9 * shot.part))
    redate(party, folder, "traveller", CANON, lambda s: s.true_time + timedelta(9 * s.part, 18000 + 225 * s.part))
    catalog.sync(folder)
    before, clock = catalog.query(), clock_of(catalog, "traveller")
    assert clock.stretches[0].drift_s_a_day == pytest.approx(-25, abs=4)
    catalog.decide(Confirm(clock.id))
    assert moved_s(before, catalog.query()) < 1.5 and clock_of(catalog, "traveller").clock_status == "manual"


def test_a_camera_that_two_people_shared_has_one_offset(catalog, party, folder, tmp_path):
    hold_back([folder / "traveller"], tmp_path)
    for number, shot in enumerate(shots_of(party, "traveller")):
        retake(shot, folder / ("ann", "bo")[number % 2] / f"IMG_{number:04}.JPG", shot.true_time, CANON)
    catalog.sync(folder)
    decision = catalog.decide(SetOffset(clock_of(catalog, "ann").id, 100))
    assert offsets(catalog)["bo"] == 100
    with pytest.raises(SemsyncError, match=f"decision {decision.id} .*, by 1 min 40 s"):
        catalog.decide(SetOffset(clock_of(catalog, "bo").id, 0))


def test_a_decided_time_goes_before_the_files_sidecar(synced, folder):
    file, time = synced.query("contributor:traveller")[0], datetime(2025, 6, 14, 13, 1)
    set_time(file.path, "2025-06-14T09:00:00")
    synced.sync(folder)
    synced.decide(TakenAt(file.id, time))
    assert synced.query(f"id:{file.id}")[0].time == time


def test_a_camera_that_restarts_cannot_be_the_reference(catalog, party, folder, tmp_path):
    hold_back([folder / "photographer", folder / "latecomer"], tmp_path)
    redate(party, folder, "traveller", CANON, lambda shot: datetime(1980, 1, 1, 0, 0, shot.true_time.second // 2))
    catalog.sync(folder)
    with pytest.raises(SemsyncError, match="restarts"):
        catalog.decide(Reference(clock_of(catalog, "traveller").id))
