from dataclasses import replace

import numpy as np
import pytest

from semsync_plugin.matching import shortlist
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
