"""Stored estimates save time, and never change a result."""

from contextlib import closing
from dataclasses import replace

from by_hand import clock_of

from semsync_plugin import Merge, RejectMatch, Rename, SetOffset, Settings
from semsync_plugin.catalog import database, estimates, events
from semsync_plugin.clocks.status import ClockStatus, Estimate, Solution
from semsync_plugin.matching.connections import Connection


def test_only_what_touches_the_evidence_sets_the_clocks_again(catalog, folder):
    def estimated(change):
        stages = []
        change(lambda _event, stage, *_: stages.append(stage))
        return "Setting clocks" in stages

    def deciding(choice):
        return estimated(lambda progress: catalog.decide(choice, progress))

    catalog.sync(folder)
    before, (first, second, *_) = (catalog.clocks(), catalog.connections()), catalog.subevents()
    assert not deciding(Rename(first.id, "Arrival")) and not deciding(Merge(first.id, second.id))
    assert not estimated(lambda progress: catalog.sync(folder, settings=Settings(granularity=2), progress=progress))
    assert (catalog.clocks(), catalog.connections()) == before

    guest = clock_of(catalog, "guest")
    pair = catalog.explain(guest.id).pairs[0]
    for choice in (*(SetOffset(guest.id, 3600 * hours) for hours in range(4)), RejectMatch(pair.file, pair.other)):
        assert deciding(choice)
        assert not estimated(lambda progress: catalog.take_back(catalog.decisions()[-1].id, progress))
        assert (catalog.clocks(), catalog.connections()) == before

    catalog.query("contributor:guest")[0].path.unlink()
    assert estimated(lambda progress: catalog.sync(folder, progress=progress))


def test_an_estimate_comes_back_whole_and_only_the_last_few_are_kept(tmp_path):
    drifting = Estimate(ClockStatus.SYNCED, 0.1 + 0.2, 12.5, None, 3, 1e-4, 1.7e9)
    solution = Solution([Estimate(ClockStatus.REFERENCE), drifting], 0, False, 3600, {7: 2}, frozenset({5, 6}))
    connections = [Connection(1, 2, 0.25, 9, 31.0)]
    with closing(database.connect(tmp_path / "catalog.db")) as db:
        event, other = (events.add(db, tmp_path / name) for name in "ab")
        estimates.save(db, other, "0", replace(solution, reference=1), [])
        for digest in "01234":
            estimates.save(db, event, digest, solution, connections)
        assert [estimates.load(db, event, digest) for digest in "01234"] == [None] + 4 * [(solution, connections)]
        assert estimates.load(db, event, "4")[0].estimates[1].status is ClockStatus.SYNCED
        assert estimates.load(db, other, "0")[0].reference == 1
