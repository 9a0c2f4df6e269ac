"""What is refused, and that nothing is stored then."""

import shutil
from datetime import datetime, timedelta

import pytest
from by_hand import clock_of, ids, together
from support import offsets

from semsync_plugin import (
    Confirm,
    Lock,
    Merge,
    Reference,
    RejectMatch,
    Rename,
    SameMoment,
    SemsyncError,
    SetOffset,
    Settings,
    Split,
    TakenAt,
)


def refused(catalog, choice, *because):
    before = catalog.decisions()
    with pytest.raises(SemsyncError) as error:
        catalog.decide(choice)
    assert [own for own in before if f"decision {own.id} (" in str(error.value)] == list(because)
    assert catalog.decisions() == before
    return str(error.value)


def test_a_cycle_of_pairs_must_close(synced, party):
    first = synced.decide(SameMoment(*together(synced, party, "guest", "traveller")))
    second = synced.decide(SameMoment(*together(synced, party, "traveller", "photographer", skip=5)))
    assert " by " in refused(
        synced, SameMoment(ids(synced, "photographer")[-1], ids(synced, "guest")[0]), first, second
    )
    synced.decide(SameMoment(*together(synced, party, "guest", "photographer", skip=2)))
    refused(synced, RejectMatch(*reversed(first.files)), first)
    assert "One clock timed both" in refused(synced, SameMoment(*ids(synced, "guest")[::8][:2]))


def test_one_clock_has_one_offset(synced, party, folder):
    first, *_, last = synced.query("contributor:traveller")
    gallery, hour = clock_of(synced, "traveller").id, timedelta(hours=1)
    synced.decide(TakenAt(first.id, first.time + hour))
    taken = synced.decide(TakenAt(first.id, first.time))
    refused(synced, TakenAt(last.id, last.time + hour), taken)
    refused(synced, SetOffset(gallery, 0), taken)
    refused(synced, Reference(gallery), taken)
    with pytest.raises(SemsyncError, match=f"cannot be the reference of Party. This contradicts decision {taken.id} "):
        synced.sync(folder, settings=Settings(reference="traveller"))
    reference = synced.decide(Reference(clock_of(synced, "guest").id))
    refused(synced, SameMoment(last.id, ids(synced, "guest")[0]), taken, reference)
    refused(synced, SetOffset(clock_of(synced, "guest").id, 600), reference)
    synced.decide(SameMoment(*together(synced, party, "guest", "traveller")))
    assert offsets(synced)["guest"] == 0 and synced.query(f"id:{first.id}")[0].time == first.time
    lock = synced.decide(Lock(clock_of(synced, "photographer").id))
    refused(synced, SetOffset(lock.galleries[0], 0), lock)


def test_what_cannot_be_decided_is_named(catalog, folder, tmp_path):
    original = next((folder / "guest").iterdir())
    (folder / "friend").mkdir()
    shutil.copy(original, folder / "friend" / "copy.jpg")
    (tmp_path / "Other").mkdir()
    shutil.copy(original, tmp_path / "Other" / "elsewhere.jpg")
    catalog.sync(folder, tmp_path / "Other")
    file, copy, elsewhere = (catalog.find_file(str(name)) for name in (original, "copy.jpg", "elsewhere"))
    gallery, subevent = clock_of(catalog, "guest").id, catalog.subevents()[0].id
    for choice, cause in (
        (SameMoment(file, copy), "copies of one"),
        (RejectMatch(file, file), "one photo"),
        (SameMoment(file, elsewhere), "in one event"),
        (SetOffset(clock_of(catalog, "friend").id, 60), "no clock of its own"),
        (SetOffset(gallery, float("nan")), "at most"),
        (TakenAt(file, datetime.min), "between the years"),
        (Split(10**30), "no file"),
        (Lock(0), "no gallery"),
        (Rename(subevent, " \n"), "characters"),
        (Merge(subevent, subevent), "two different"),
    ):
        assert cause in refused(catalog, choice)
    with pytest.raises(SemsyncError, match="no decision 7"):
        catalog.take_back(7)


def test_a_new_reference_does_not_leave_a_confirmed_clock_behind(synced):
    confirmed = synced.decide(Confirm(clock_of(synced, "traveller").id))
    assert "by 12 min" in refused(synced, Reference(clock_of(synced, "photographer").id), confirmed)
    synced.decide(Reference(clock_of(synced, "guest").id))
