from dataclasses import replace

import numpy as np
import pytest

from semsync_plugin.matching import shortlist
from semsync_plugin.matching.connections import connect
from semsync_plugin.shots import RECURS_AFTER_S, Shots


@pytest.mark.parametrize("block", [7, 50, 1000])
def test_look_alikes_are_each_photos_closest_however_the_pairs_are_divided(block, monkeypatch):
    monkeypatch.setattr(shortlist, "_BLOCK", block)
    rng, clock = np.random.default_rng(0), np.repeat([0, 1, 2, 3], [60, 1, 30, 29])
    looks = rng.normal(size=(120, 24)).astype(np.float32)
    looks /= np.linalg.norm(looks, axis=1, keepdims=True)
    cosines, time_s = looks @ looks.T, np.arange(120) * 100.0
    banned = 60 + cosines[0, 60:].argmax()
    cosines[0, banned] = cosines[banned, 0] = 0
    expected = set()
    for photo, row in enumerate(cosines):
        close = [other for other in np.argsort(-row) if row[other] >= shortlist.MIN_COSINE]
        apart = [other for other in close if clock[other] != clock[photo]]
        later = [other for other in close if other not in apart and abs(time_s[other] - time_s[photo]) > RECURS_AFTER_S]
        expected |= {(min(photo, other), max(photo, other)) for other in apart[:6] + later[:2]}

    shots = replace(Shots.of_photos(clock, time_s, looks, np.zeros(120)), rejected=np.array([[0, banned]]))
    found = shortlist.look_alikes(shots)
    assert list(zip(found.first, found.second, strict=True)) == sorted(expected)


@pytest.mark.parametrize(("shared", "spared"), [(40, True), (6, False)])
def test_sift_is_spared_only_where_many_scenes_agree_on_an_offset(shared, spared):
    """Clocks 0 and 1 have 40 scenes in common, `shared` of them at one offset. Clock 2 has them all at odd times."""
    rng, time_s = np.random.default_rng(0), np.arange(40) * 3000.0
    orders = np.arange(40), np.append(np.arange(shared), rng.permutation(np.arange(shared, 40))), rng.permutation(40)
    for count in (2, 3):
        looks = np.eye(40, dtype=np.float32)[np.concatenate(orders[:count])]
        shots = Shots.of_photos(np.arange(count).repeat(40), np.tile(time_s, count), looks, np.zeros(40 * count))
        pairs = shortlist.look_alikes(shots)
        chosen = shortlist.closer_look(shots, pairs, connect(shots, pairs, shots.clock))
        assert len({*pairs.first[chosen], *pairs.second[chosen]}) in ([16] if spared and count == 2 else [60, 61])
