import shutil
from datetime import datetime, timedelta

import pytest
from retakes import by_path, errors_s, placed_by, retake, shots_of
from support import offsets, statuses

from semsync_plugin import Outputs, wording

CANON, PHONE = ("Canon", "Canon PowerShot G7 X"), ("Apple", "iPhone 15")


def redate(party, folder, recorded, name="IMG_{:04}.JPG"):
    """Give the traveller's photos the times that `recorded` makes of each shot. Returns their true times."""
    shutil.rmtree(folder / "traveller")
    return {
        retake(shot, folder / "traveller" / name.format(number), recorded(shot), CANON): shot.true_time
        for number, shot in enumerate(shots_of(party, "traveller"))
    }


def traveller(catalog):
    return next(clock for clock in catalog.clocks() if clock.contributor == "traveller")


@pytest.mark.parametrize("jump_h", [1, -1])
def test_summer_time_gives_each_stretch_its_offset(catalog, party, folder, jump_h):
    truth = redate(party, folder, lambda shot: shot.true_time + timedelta(hours=5 + jump_h * (shot.part >= 2)))
    catalog.sync(folder, outputs=Outputs(sidecars=True))
    assert max(errors_s(catalog, truth)) < 30
    stretches = traveller(catalog).stretches
    assert [s.offset_s for s in stretches] == pytest.approx([-5 * 3600, -(5 + jump_h) * 3600], abs=20)
    assert sum(stretch.files for stretch in stretches) == len(truth)
    assert "on its dial" in wording.verdict(traveller(catalog))
    assert [clock.contributor for clock in catalog.clocks() if clock.stretches] == ["traveller"]
    assert catalog.sync(folder, outputs=Outputs(sidecars=True))[0].changes == []


def test_a_reset_to_the_factory_date_leaves_the_earlier_photos_as_they_were(catalog, party, folder):
    back = datetime(2025, 6, 14, 14) - datetime(2000, 1, 1)
    truth = redate(party, folder, lambda shot: shot.true_time - back * (shot.part >= 2), name="{}.jpg")
    catalog.sync(folder)
    assert max(errors_s(catalog, truth)) < 30
    assert [s.offset_s for s in traveller(catalog).stretches] == pytest.approx([back.total_seconds(), 0], abs=20)


def test_a_camera_that_restarts_is_placed_by_look_and_says_so(catalog, party, folder):
    truth = redate(party, folder, lambda shot: datetime(1980, 1, 1, 0, 0, shot.true_time.second // 2))
    catalog.sync(folder, outputs=Outputs(sidecars=True))
    assert (statuses(catalog)["traveller"], offsets(catalog)["traveller"]) == ("unsynced", 0)
    assert "restarts" in traveller(catalog).note
    how, files = placed_by(catalog), by_path(catalog)
    guessed = {path: time for path, time in truth.items() if how[path] == "look"}
    assert len(guessed) > len(truth) / 2
    assert max(errors_s(catalog, guessed)) < 900
    assert {files[path].clock_status for path in guessed} == {"likely"}
    assert not any("DateTimeOriginal" in path.with_suffix(".JPG.xmp").read_text() for path in guessed)


def test_two_guests_with_one_model_have_two_clocks(catalog, party, folder):
    for shot in shots_of(party, "photographer"):
        retake(shot, folder / "photographer" / shot.path.name, shot.true_time + timedelta(hours=3), CANON)
    catalog.sync(folder)
    found = offsets(catalog)
    assert (found["photographer"], found["traveller"]) == pytest.approx((-3 * 3600, 34980), abs=20)
