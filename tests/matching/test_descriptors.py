"""Every way of matching gives OpenCV's and kornia's matches. The way for CUDA runs here on CPU tensors."""

from itertools import permutations

import cv2
import numpy as np
import pytest
import torch
from kornia.feature import match_smnn

from semsync_plugin.matching import descriptors, screening, sift

CPU = torch.device("cpu")


def roots(own):
    return np.sqrt(own / np.maximum(own.sum(axis=1, keepdims=True), 1)).astype("f4")


def clear_nearest(a, b):
    found = cv2.BFMatcher().knnMatch(roots(a), roots(b), k=2) if len(a) and len(b) > 1 else []
    return {(m.queryIdx, m.trainIdx) for m, n in found if m.distance <= descriptors.RATIO * n.distance}


@pytest.fixture(scope="module")
def sets():
    """A scene, the same under so much noise that many ratios are near the threshold, and part of another."""
    rng = np.random.default_rng(0)
    here, there = (cv2.resize(rng.uniform(0, 255, (30, 40)), (200, 150), interpolation=cv2.INTER_CUBIC) for _ in "ab")
    pictures = here, here + rng.normal(0, 70, here.shape), there[:90]
    return [sift.extract(picture.clip(0, 255).astype("u1"), 300).descriptors for picture in pictures]


@pytest.fixture(params=["unscreened", "bytes", "floats", "batches"])
def match(request, monkeypatch):
    if request.param != "unscreened":
        monkeypatch.setattr(descriptors, "_WORTH_SCREENING", 0)
    if request.param == "floats":
        monkeypatch.setattr(screening, "has_byte_products", lambda: False)
    return descriptors.match_in_batches if request.param == "batches" else descriptors.match_one_by_one


def test_the_matches_are_opencvs(match, sets):
    pairs = list(permutations([*sets, sets[0][:0], sets[0][:1], sets[0][:2], sets[0][:40]], 2))
    for (a, b), rows in zip(pairs, match(pairs, CPU), strict=True):
        assert list(map(tuple, rows.tolist())) == sorted(clear_nearest(a, b) & {(i, j) for j, i in clear_nearest(b, a)})


def test_the_matches_are_kornias(match, sets):
    _, expected = match_smnn(*(torch.tensor(roots(own)) for own in sets[:2]), descriptors.RATIO)
    assert len(expected) > 30
    assert match([(sets[0], sets[1])], CPU)[0].tolist() == sorted(expected.tolist())


def by_bytes(first, second, ratio):
    if not screening.has_byte_products():
        pytest.skip("this build of torch has no byte products")
    return screening.Bytes(first).screen(screening.Bytes(second), ratio)


def by_halves(first, second, ratio):
    return screening.by_floats(first[None], second[None], ratio, torch.float16)[0]


@pytest.mark.parametrize("screen", [by_bytes, by_halves])
@pytest.mark.parametrize("spiky", [False, True])
def test_a_screen_keeps_a_descriptor_that_only_just_passes(screen, spiky, sets):
    first, second = sets[0], sets[1][:64]
    if spiky:  # all the weight in two neighbouring bins, where byte arithmetic comes nearest to overflowing
        rng = np.random.default_rng(1)
        first, second = (
            np.pad(rng.integers(200, 256, (64, 2)), ((0, 0), (0, 126))) + own[:64] // 40 for own in sets[:2]
        )
    first, second = (torch.tensor(roots(own)) for own in (first, second))
    nearest, runner_up = torch.cdist(first.double(), second.double()).topk(2, largest=False).values.T
    ratios = nearest / runner_up
    for ratio in ratios[:40].tolist():
        assert screen(first, second, ratio)[ratios <= ratio].all()


@pytest.mark.parametrize("screen", [by_bytes, by_halves])
def test_a_screen_rules_out_most_of_an_unrelated_picture(screen, sets):
    first, second = (torch.tensor(roots(own)) for own in (sets[2], sets[0][:256]))
    assert screen(first, second, descriptors.RATIO).float().mean() < 0.35
