"""SIFT, matching and homographies. The code for CUDA runs here on CPU tensors."""

from contextlib import nullcontext

import cv2
import numpy as np
import pytest
import torch
from torch.overrides import TorchFunctionMode

from semsync_plugin.matching import descriptors, exhaustive, kornia_sift, verification
from semsync_plugin.matching.similarity import similarity

CPU = torch.device("cpu")


def with_kornia(greys):
    return kornia_sift.extract(greys, exhaustive.MAX_KEYPOINTS, CPU)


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
    return with_kornia(greys)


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


def test_a_batch_of_mixed_shapes_gives_each_picture_its_own_keypoints(greys, by_kornia):
    upright = np.ascontiguousarray(greys[2].T)
    found = with_kornia([greys[1], upright, greys[0]])
    expected = [by_kornia[1], *with_kornia([upright]), by_kornia[0]]
    for own, alone in zip(found, expected, strict=True):
        assert np.sort(own.points, axis=0) == pytest.approx(np.sort(alone.points, axis=0), abs=0.01)


def test_the_repeatable_arithmetic_changes_only_rounding(greys, by_kornia, monkeypatch):
    monkeypatch.setattr(kornia_sift, "_Repeatable", nullcontext)
    (plain,) = with_kornia(greys[:1])
    (rows,) = descriptors.match([(plain.descriptors, by_kornia[0].descriptors)], CPU)
    apart = np.abs(plain.descriptors[rows[:, 0]].astype(int) - by_kornia[0].descriptors[rows[:, 1]]).max(axis=1)
    assert np.sum(apart <= 1) > 0.98 * len(plain.points)


def test_no_convolution_is_of_the_kind_that_a_gpu_would_leave_to_cudnn(greys):
    groups = []

    class Noting(TorchFunctionMode):
        def __torch_function__(self, func, types, args=(), kwargs=None):
            if func in (torch.conv1d, torch.conv2d):
                groups.append((kwargs or {}).get("groups", 1))
            return func(*args, **(kwargs or {}))

    with Noting():
        with_kornia([greys[0][:60, :80]])
    assert min(groups) > 1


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
    monkeypatch.setattr(descriptors, "match", descriptors.match_in_batches)
    assert similarities(by_kornia) == pytest.approx(expected, rel=0.3)


@pytest.mark.parametrize("extract", [exhaustive.extract, lambda grey, on: with_kornia([grey])[0]])
@pytest.mark.parametrize("match", [descriptors.match_one_by_one, descriptors.match_in_batches])
@pytest.mark.parametrize("shape", [(60, 80), (1, 800)])
def test_a_blank_picture_matches_nothing(extract, match, shape, by_opencv, monkeypatch):
    monkeypatch.setattr(descriptors, "match", match)
    blank = extract(np.full(shape, 128, np.uint8), CPU)
    for pairs in ([(blank, by_opencv[0])], [(by_opencv[0], blank), (blank, blank)]):
        assert [found for _, found in exhaustive.compare(pairs, CPU)] == [exhaustive.Comparison(0, [])] * len(pairs)
