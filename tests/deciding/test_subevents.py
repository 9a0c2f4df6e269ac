"""Renaming, merging and splitting."""

from datetime import timedelta

import pytest
from by_hand import clock_of, redate
from publishing import album_folders, grouped, hold_back, publish, xmp

from semsync_plugin import Merge, Rename, SemsyncError, SetOffset, Split


def sizes(catalog):
    return [subevent.files for subevent in catalog.subevents()]


def test_merges_splits_and_names_hold_through_uploads_and_moving_clocks(catalog, party, folder, tmp_path):
    upload = hold_back([folder / "photographer"], tmp_path)
    catalog.sync(folder)
    first, second, third, *_ = before = catalog.subevents()
    start = catalog.query(f"subevent:{second.id}", "contributor:guest")[2]
    merge = catalog.decide(Merge(third.id, first.id))
    assert sizes(catalog)[0] == first.files + second.files + third.files and len(sizes(catalog)) == len(before) - 2
    catalog.decide(Split(start.id))
    catalog.decide(Rename(catalog.subevents()[1].id, "Dinner"))
    catalog.decide(Rename(catalog.subevents()[1].id, "  Cake / <b>coffee</b>\n"))
    assert [decision.kind for decision in catalog.decisions()] == ["merge", "split", "rename"]
    upload()
    catalog.sync(folder)
    catalog.decide(SetOffset(clock_of(catalog, "guest").id, 7200))
    groups, parts = grouped(catalog), {shot.path.name: shot.part for shot in party.shots}
    assert groups[1][0] == start.path and catalog.subevents()[1].name == "Cake / <b>coffee</b>"
    assert [{parts[path.name] for path in group} for group in groups[:2]] == [{0, 1}, {1, 2}]
    assert [file.path for file in catalog.query("subevent:cake")] == groups[1]
    catalog.take_back(merge.id)
    assert len(grouped(catalog)) == len(groups) + 2


def test_a_merge_swallows_nothing_when_a_part_moves_away(catalog, party, folder, tmp_path):
    hold_back([folder / "traveller", folder / "photographer"], tmp_path)
    redate(party, folder, "latecomer", ("Canon", "EOS R6"), lambda shot: shot.true_time - timedelta(hours=12))
    catalog.sync(folder)
    catalog.decide(Merge(*(subevent.id for subevent in catalog.subevents()[1:3])))
    assert [subevent.galleries for subevent in catalog.subevents()] == [1, 2, 1, 1]
    catalog.decide(SetOffset(clock_of(catalog, "latecomer").id, 12 * 3600))
    assert [subevent.galleries for subevent in catalog.subevents()] == [1] * 5


def test_a_merge_and_a_split_at_its_seam_refuse_each_other(synced):
    first, second, *_ = synced.subevents()
    choices = Merge(first.id, second.id), Split(synced.query(f"subevent:{second.id}")[0].id)
    for one, other in (choices[::-1], choices):
        decision = synced.decide(one)
        with pytest.raises(SemsyncError, match=f"contradicts decision {decision.id} "):
            synced.decide(other)
        synced.take_back(decision.id)


def test_a_name_reaches_the_keywords_and_renaming_the_album_takes_its_place(synced, folder, tmp_path):
    second = synced.subevents()[1]
    synced.decide(Rename(second.id, "Vows"))
    publish(synced, folder, albums=tmp_path / "albums", sidecars=True)
    photo = synced.query(f"subevent:{second.id}")[0].path
    assert "Events|Party|Vows<" in xmp(photo).read_text()
    album = next(own for own in album_folders(tmp_path / "albums") if list(own.glob(f"*{photo.name}")))
    assert album.name == "Vows"
    album.rename(album.with_name("Ceremony"))
    publish(synced, folder, albums=tmp_path / "albums", sidecars=True)
    assert "Events|Party|Ceremony<" in xmp(photo).read_text()
    assert (synced.subevents()[1].name, synced.decisions()) == ("Ceremony", [])
    decision = synced.decide(Rename(second.id, "../Rings: gold"))
    publish(synced, folder, albums=tmp_path / "albums")
    assert list(album.with_name("-Rings- gold").glob(f"*{photo.name}"))
    assert publish(synced, folder, albums=tmp_path / "albums").changes == []
    synced.take_back(decision.id)
    publish(synced, folder, albums=tmp_path / "albums")
    assert album_folders(tmp_path / "albums")[1].name == second.name
