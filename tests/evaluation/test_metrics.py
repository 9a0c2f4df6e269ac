from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import rand_score

from semsync_plugin.evaluation.metrics import GroupingScore, OffsetScore, score_grouping, score_offsets


def test_offsets_of_a_worked_case():
    assert score_offsets([0, -900, 450, 1800, -86400]) == OffsetScore(5, 3, 0.6, 0.75)


def test_no_synchronised_gallery_gives_no_accuracy():
    assert score_offsets([3600]) == OffsetScore(1, 0, 0, 0)


def test_grouping_of_a_worked_case():
    # Of 15 pairs, 6 belong together and 7 are put together; 4 are both.
    assert score_grouping("aaabbb", "xxxxyy") == GroupingScore(6, 4 / 7, 4 / 6, 8 / 13, 10 / 15, 4 / 9)


def test_photos_rightly_left_alone_score_fully():
    assert score_grouping("abc", "xyz") == GroupingScore(3, 1, 1, 1, 1, 1)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=5, max_size=20))
def test_grouping_agrees_with_listing_the_pairs(rows):
    true, found = zip(*rows, strict=True)
    wanted, put = ({p for p in combinations(range(len(rows)), 2) if own[p[0]] == own[p[1]]} for own in (true, found))
    score = score_grouping(true, found)
    assert (score.precision, score.recall) == (len(wanted & put) / len(put), len(wanted & put) / len(wanted))
    assert score.jaccard == len(wanted & put) / len(wanted | put)
    assert score.rand == pytest.approx(rand_score(true, found))
