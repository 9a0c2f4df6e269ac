"""SIFT, matching and homographies. The code for CUDA runs here on CPU tensors."""

import cv2
import numpy as np
import pytest
import torch

from semsync_plugin.matching import descriptors, exhaustive, verification
from semsync_plugin.matching.similarity import similarity

CPU = torch.device("cpu")


def texture(seed, size):
    noise = np.random.default_rng(seed).integers(0, 256, (size[1] // 5, size[0] // 5), np.uint8)
    return cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)


@pytest.fixture(scope="module")
def greys():
    """Two views of one scene, and one of another."""
    here, there = (texture(seed, (200, 150)) for seed in range(2))
    return [here, cv2.warpAffine(here, cv2.getRotationMatrix2D((60, 60), 20, 1.2), (200, 150)), there]


@pytest.fixture(scope="module")
def by_opencv(greys):
    return [exhaustive.extract(grey, CPU) for grey in greys]


@pytest.fixture(scope="module")
def by_kornia(greys):
    return [exhaustive.extract_with_kornia(grey, CPU) for grey in greys]


def test_a_detailed_picture_gives_thousands_of_descriptors():
    assert exhaustive.extract(texture(0, (exhaustive.SIDE_PX, 600)), CPU).descriptors.shape == (2048, 128)


def test_each_plane_gets_its_own_homography():
    rng = np.random.default_rng(0)
    first = rng.uniform(0, 800, (115, 2)).astype(np.float32)
    second = np.concatenate([first[:60] + 40, first[60:95] * 0.5 + (300, 0), rng.uniform(0, 800, (20, 2))]).astype("f4")
    supports = [plane.inliers for plane in verification.homographies(first, second, enough=8, most=8)]
    assert supports[:2] == [60, 35]
    assert len(supports) <= 3 and sum(supports[2:]) < 8
    assert len(verification.homographies(first, second, enough=8, most=1)) == 1


@pytest.mark.parametrize("match", [descriptors.match_with_products, descriptors.match_with_kornia])
def test_batched_matching_agrees_with_opencvs_matcher(match, by_opencv, monkeypatch):
    monkeypatch.setattr(descriptors, "_ROWS_AT_ONCE", 100)

    def clear_nearest(a, b):
        roots = [np.sqrt(side / side.sum(axis=1, keepdims=True)).astype("f4") for side in (a, b)]
        found = cv2.BFMatcher().knnMatch(*roots, k=2)
        return {(m.queryIdx, m.trainIdx) for m, n in found if m.distance <= descriptors.RATIO * n.distance}

    pairs = [(by_opencv[a].descriptors, by_opencv[b].descriptors) for a, b in ((0, 1), (2, 0), (1, 2))]
    for (a, b), rows in zip(pairs, match(pairs, CPU), strict=True):
        assert set(map(tuple, rows.tolist())) == clear_nearest(a, b) & {(i, j) for j, i in clear_nearest(b, a)}


def test_kornias_keypoints_match_opencvs_at_the_same_places(by_opencv, by_kornia):
    ours, theirs = by_kornia[0], by_opencv[0]
    (rows,) = descriptors.match([(ours.descriptors, theirs.descriptors)], CPU)
    apart_px = np.linalg.norm(ours.points[rows[:, 0]] - theirs.points[rows[:, 1]], axis=1)
    assert np.sum(apart_px < 1) > 0.6 * len(np.unique(theirs.points, axis=0))


def test_both_paths_tell_a_shared_scene_from_another(by_opencv, by_kornia, monkeypatch):
    def similarities(keypoints):
        compared = exhaustive.compare([(keypoints[0], keypoints[1]), (keypoints[0], keypoints[2])], CPU)
        return [similarity(comparison.supports) for _, comparison in compared]

    expected = similarities(by_opencv)
    assert expected[0] > 50 and expected[1] == 0
    monkeypatch.setattr(descriptors, "match", descriptors.match_with_kornia)
    assert similarities(by_kornia) == pytest.approx(expected, rel=0.3)


@pytest.mark.parametrize("extract", [exhaustive.extract, exhaustive.extract_with_kornia])
@pytest.mark.parametrize("match", [descriptors.match_with_products, descriptors.match_with_kornia])
@pytest.mark.parametrize("shape", [(60, 80), (1, 800)])
def test_a_blank_picture_matches_nothing(extract, match, shape, by_opencv, monkeypatch):
    monkeypatch.setattr(descriptors, "match", match)
    blank = extract(np.full(shape, 128, np.uint8), CPU)
    for pairs in ([(blank, by_opencv[0])], [(by_opencv[0], blank), (blank, blank)]):
        assert [found for _, found in exhaustive.compare(pairs, CPU)] == [exhaustive.Comparison(0, [])] * len(pairs)
