import numpy as np
import pytest

from semsync_plugin.subevents.identity import inherit_ids
from semsync_plugin.subevents.segmentation import Timeline, segment
from semsync_plugin.times import DAY, HOUR

NOWHERE = (np.nan, np.nan)


def groups(*shots, granularity=1.0):
    """Each shot is (time, scene, position, gallery); returns the scenes in each sub-event."""
    rng = np.random.default_rng(0)
    time_s, scene, position, gallery = map(np.array, zip(*sorted(shots), strict=True))
    looks = rng.normal(size=(50, 64))[scene] + rng.normal(size=(len(shots), 64))
    looks /= np.linalg.norm(looks, axis=1, keepdims=True)
    found = segment(Timeline(time_s.astype(float), looks, position), gallery, granularity)
    assert sorted(np.concatenate(found)) == list(range(len(shots)))
    return [sorted(set(scene[group].tolist())) for group in found]


def stretch(start_s, scene, count=20, step_s=30, position=NOWHERE, gallery=0):
    return [(start_s + index * step_s, scene, position, gallery) for index in range(count)]


def test_a_change_of_scene_cuts_a_ceremony_that_has_no_pause():
    assert groups(*stretch(0, 1, 30), *stretch(900, 2, 30), *stretch(1800, 3, 30)) == [[1], [2], [3]]


def test_a_sparse_trip_is_not_cut_at_every_half_hour():
    visits = [shot for day in range(8) for shot in stretch(day * DAY, day, 6, 2000)]
    assert groups(*visits) == [[day] for day in range(8)]


def test_granularity_gives_more_or_fewer():
    shots = [shot for part in range(6) for shot in stretch(part * 900 + part // 2 * HOUR, 1)]
    assert [len(groups(*shots, granularity=each)) for each in (0.1, 1, 8)] == [1, 3, 6]


def test_a_straggler_joins_a_neighbour_but_a_photo_days_later_stands_alone():
    assert groups(*stretch(0, 1), *stretch(2000, 2, 1), *stretch(5 * DAY, 3, 1)) == [[1, 2], [3]]


def test_two_groups_in_different_places_at_one_time():
    lake, town = stretch(0, 1, position=(46.0, 7.0)), stretch(10, 2, position=(46.1, 7.0), gallery=1)
    without_gps = stretch(20, 2, 5, 100, gallery=2)
    stale_fix = [(305, 1, (52.0, 0.0), 0)]
    assert groups(*lake, *town, *without_gps, *stale_fix) == [[1], [2]]


@pytest.mark.parametrize(
    ("now", "ids"),
    [([[1, 2, 3, 9], [4, 5]], [7, 8]), ([[9], [1], [2, 3], [4, 5]], [None, None, 7, 8]), ([[1, 2, 3, 4, 5]], [7])],
    ids=["extended", "split", "merged"],
)
def test_an_id_stays_with_most_of_its_files(now, ids):
    assert inherit_ids(now, {1: 7, 2: 7, 3: 7, 4: 8, 5: 8}) == ids
