from itertools import combinations

import pytest
from by_hand import clock_of, ids
from publishing import hold_back
from support import offsets

from semsync_plugin import Explanation, RejectMatch, SameMoment


def test_the_evidence_peaks_at_the_offset_and_a_candidate_gives_the_offset_that_it_names(synced):
    gallery, own = clock_of(synced, "traveller").id, ids(synced, "traveller")
    found = synced.explain(gallery)
    assert found.curve == sorted(found.curve) and found.curve[-1][0] - found.curve[0][0] > 10 * 3600
    assert max(found.curve, key=lambda point: point[1])[0] == pytest.approx(34980, abs=30)
    assert len(found.pairs) > 3 and any(pair.verified for pair in found.pairs)
    assert [pair.offset_s for pair in found.pairs] == pytest.approx([34980] * len(found.pairs), abs=30)
    assert all(pair.file in own and pair.other not in own for pair in found.pairs + found.candidates)
    assert len(found.candidates) > 1 and found.candidates[0].offset_s == pytest.approx(34980, abs=30)
    assert all(abs(a.offset_s - b.offset_s) >= 600 for a, b in combinations(found.candidates, 2))

    best = found.candidates[0]
    synced.decide(RejectMatch(best.other, best.file))
    again = synced.explain(gallery)
    assert (best.file, best.other) not in [(pair.file, pair.other) for pair in again.pairs + again.candidates]
    rival = next(pair for pair in again.candidates[1:] if pair.other in ids(synced, "guest"))
    synced.decide(SameMoment(rival.file, rival.other))
    assert offsets(synced)["traveller"] == rival.offset_s


def test_a_gallery_on_its_own_has_nothing_to_show(catalog, folder, tmp_path):
    hold_back([folder / who for who in ("traveller", "photographer", "latecomer")], tmp_path)
    catalog.sync(folder)
    assert catalog.explain(clock_of(catalog, "guest").id) == Explanation([], [], [])
