"""The formulas of the JRS paper, against cases worked out on paper and against brute force."""

from collections import Counter

import numpy as np
import pytest

from semsync_plugin import kmeans
from semsync_plugin.clocks import jrs
from semsync_plugin.matching.similarity import best_matches, similarity


def edge(a, b, *differences_s, magnitude=1.0):
    return jrs.Edge(a, b, magnitude, np.array(differences_s, float))


@pytest.mark.parametrize(
    ("supports", "expected"),
    [
        ([], 0),
        ([9, 7], 0),
        ([40], 40),
        ([10], 12),
        ([500, 30, 11, 9], (142 / 3 * 142) ** 0.5),  # 100 + 30 + 12
        ([15, 20, 20, 20, 20, 20], (20 * 100) ** 0.5),  # the five largest
    ],
)
def test_similarity(supports, expected):
    assert similarity(supports) == pytest.approx(expected)


def test_each_photo_gets_its_best_match_in_each_other_gallery():
    similarities = np.zeros((6, 6))
    for (i, j), value in {(0, 2): 50, (0, 3): 20, (1, 2): 15, (1, 3): 12, (0, 5): 13}.items():
        similarities[i, j] = similarities[j, i] = value
    first, second = best_matches(similarities, [np.array([0, 1]), np.array([2, 3, 4]), np.array([5])])
    assert list(zip(first, second, strict=True)) == [(0, 2), (0, 3), (0, 5), (1, 2)]


def test_connection_magnitude():
    time_s, clock = np.array([100.0, 220, 400, 0, 100, 200]), np.array([0, 0, 0, 1, 1, 1])
    (found,) = jrs.edges(time_s, clock, (np.array([0, 1, 2]), np.array([3, 4, 5])), np.array([20.0, 30, 70]))
    assert found.differences_s.tolist() == [100, 120, 200]
    # They deviate by 20, 0 and 80 from their median, and one more deviation of an hour is counted.
    assert found.magnitude == pytest.approx((3 * 40 / (3700 / 4)) ** (1 / 3))


def test_offsets_propagate_along_a_chain_and_stop_where_it_does():
    links = [edge(0, 1, 60), edge(1, 2, -500), edge(3, 4, 7)]
    assert jrs.solve(links, 6, reference=1, seed=0) == {0: -60, 1: 0, 2: -500}
    assert jrs.solve([], 2, reference=1, seed=0) == {1: 0}


def test_edges_are_drawn_in_proportion_to_their_magnitude():
    links = [edge(0, 1, 10, magnitude=3), edge(1, 2, 20, magnitude=2), edge(0, 2, 99, magnitude=1)]
    counts = Counter(map(tuple, jrs.hypotheses(links, 3, 0, seed=0, count=20_000)))
    # The first two edges drawn make the hypothesis: 3/6 · 2/3 + 2/6 · 3/4, and so on.
    shares = {(0, 10, 30): 7 / 12, (0, 10, 99): 4 / 15, (0, 79, 99): 3 / 20}
    assert {offsets: count / 20_000 for offsets, count in counts.items()} == pytest.approx(shares, abs=0.015)


def test_a_pairs_offset_is_a_random_centre_for_k_from_3_to_5():
    drawn = jrs.hypotheses([edge(0, 1, 0, 2, 1000, 1010, 9000)], 2, 0, seed=0, count=20_000)[:, 1]
    by_k = [[1, 1005, 9000], [1, 1000, 1010, 9000], [0, 2, 1000, 1010, 9000]]
    shares = {centre: sum(own.count(centre) / len(own) for own in by_k) / 3 for own in by_k for centre in own}
    assert {centre: n / 20_000 for centre, n in Counter(drawn).items()} == pytest.approx(shares, abs=0.015)


@pytest.mark.parametrize("seed", range(5))
def test_medoid_agrees_with_brute_force(seed):
    points = np.random.default_rng(seed).integers(-300, 300, (60, 4)) + np.array([0, 8e8, -3e7, 0])
    sums = [np.abs(points - point).sum() for point in points]
    assert np.abs(points - jrs.medoid(points)).sum() == min(sums)


def test_the_medoid_outvotes_one_false_connection():
    true_s = [0, 3600, -90, 8e8, 12]
    links = [edge(a, b, 55_555 if (a, b) == (0, 2) else true_s[b] - true_s[a]) for b in range(5) for a in range(b)]
    assert jrs.solve(links, 5, 0, seed=0) == dict(enumerate(true_s))


def test_a_seed_repeats_its_hypotheses():
    links = [edge(0, 1, *np.random.default_rng(0).normal(0, 100, 30))]
    first, again, other = (jrs.hypotheses(links, 2, 0, seed, count=50) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.filterwarnings("error")
def test_kmeans_makes_no_more_clusters_than_distinct_points():
    found = kmeans.clusters(np.array([[8e8], [5], [8e8], [5]]), 5, seed=0)
    assert [rows.tolist() for rows in found] == [[0, 2], [1, 3]]
