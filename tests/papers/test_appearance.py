"""The MRF method's descriptors, and sub-events by k-means."""

import colorsys

import numpy as np
import pytest
from sklearn.decomposition import PCA

from semsync_plugin.matching import appearance
from semsync_plugin.subevents import clustering


def nonzero(shares):
    return {int(cell): shares[cell] for cell in np.flatnonzero(shares)}


def hmmd_cell(red, green, blue):
    most, least = max(red, green, blue), min(red, green, blue)
    ranges = [(6, 0, 1, 16), (20, 16, 4, 4), (60, 32, 8, 4), (110, 64, 8, 4), (256, 96, 8, 4)]
    _, first, hues, sums = next(own for own in ranges if most - least < own[0])
    return first + int(colorsys.rgb_to_hsv(red, green, blue)[0] * hues) * sums + int((most + least) / 2 / 256 * sums)


def test_colour_structure_tells_scattered_from_gathered_where_a_histogram_cannot():
    gathered, scattered = np.zeros((2, 10, 10, 3), np.uint8)
    gathered[0, :2] = scattered[[0, 5], [0, 5]] = (255, 0, 0)
    # Of the nine windows, two reach the top left corner's pair, and all hold the centre.
    assert nonzero(appearance.colour_structure(gathered)) == pytest.approx({0: 1, 97: 2 / 9})
    assert nonzero(appearance.colour_structure(scattered)) == {0: 1, 97: 1}
    for picture in (gathered, scattered):
        assert nonzero(appearance.colour_histogram(picture)) == {0: 0.98, 15: 0.02}


def test_colour_structure_agrees_with_visiting_every_window():
    rng = np.random.default_rng(0)
    picture = (rng.integers(0, 130, (12, 14, 1)) + rng.random((12, 14, 3)) * rng.integers(0, 126, (12, 14, 1))).astype(
        "u1"
    )
    cells = np.array([[hmmd_cell(*pixel) for pixel in row] for row in picture.tolist()])
    expected = np.zeros(128)
    for top, left in np.ndindex(5, 7):
        expected[np.unique(cells[top : top + 8, left : left + 8])] += 1 / 35
    assert appearance.colour_structure(picture) == pytest.approx(expected)


def test_binary_patterns_of_a_worked_case():
    grey = np.array([[9, 1, 5, 0], [1, 5, 2, 0], [7, 1, 1, 0]], np.uint8)
    assert nonzero(appearance.binary_patterns(np.dstack([grey] * 3))) == {0b10100010: 0.5, 0b01000001: 0.5}


def test_hellinger_distance():
    found = appearance.hellinger(np.array([[1.0, 0]]), np.array([[1.0, 0], [0, 1], [0.25, 0.75]]))
    assert found == pytest.approx(np.array([[0, 1, 0.5**0.5]]))


def test_descriptors_survive_storage():
    picture = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    describers = appearance.colour_histogram, appearance.colour_structure, appearance.binary_patterns
    for (stored,), describer in zip(appearance.unpack([appearance.describe(picture)]), describers, strict=True):
        assert stored == pytest.approx(describer(picture))


@pytest.mark.parametrize(
    ("photos", "granularity", "k"),
    [(1, 1, 1), (80, 1, 8), (300, 1, 30), (600, 1, 30), (1300, 1, 65), (1300, 2, 130), (4000, 1, 100), (80, 0.01, 1)],
)
def test_number_of_subevents(photos, granularity, k):
    assert clustering.count(photos, granularity) == k


def test_time_is_cut_at_its_pauses():
    time_s = 1.7e9 + np.concatenate([start + np.arange(10) * 20.0 for start in (0, 3000, 90_000)])
    assert np.array_equal(clustering.cluster(time_s[:, None], 1, seed=0), np.arange(30).reshape(3, 10))


def test_principal_components_are_scikit_learns():
    features = np.random.default_rng(0).random((20, 12))
    assert np.abs(clustering.principal(features)) == pytest.approx(np.abs(PCA(6).fit_transform(features)))


def test_joined_features_weigh_alike():
    joined = clustering.side_by_side(np.array([[0.0, 0], [6, 8]]), np.array([[0.0], [7200]]), np.ones((2, 1)))
    assert joined[1] - joined[0] == pytest.approx([1.2, 1.6, 2, 0])
