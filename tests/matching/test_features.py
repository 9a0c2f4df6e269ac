import random

import numpy as np
import pytest
import torch
from PIL import ImageDraw, ImageFont

from semsync_plugin.evaluation import scenery
from semsync_plugin.matching import descriptors, model, sift, verification
from semsync_plugin.matching.connections import connect
from semsync_plugin.matching.dinov2 import Dinov2
from semsync_plugin.shots import CHANCE_CELLS, Matches, Shots, shared_votes

CPU = torch.device("cpu")


def keypoints(place, viewpoint, watermark=False):
    photo = scenery.view(scenery.place(random.Random(place)), random.Random(viewpoint))
    if watermark:
        font = ImageFont.load_default(44)
        ImageDraw.Draw(photo).text((20, 400), "© Studio Example 48", "white", font, stroke_width=3, stroke_fill="black")
    return sift.extract(np.asarray(photo.convert("L").resize((512, 384))))


def cells(a, b):
    (pairs,) = descriptors.match([(a.descriptors, b.descriptors)], CPU)
    return verification.verify(a.points[pairs[:, 0]], b.points[pairs[:, 1]]).cells


def test_two_views_of_a_place_verify_and_a_shared_watermark_does_not():
    assert cells(keypoints(1, 1), keypoints(1, 2)) > 2 * CHANCE_CELLS
    assert cells(keypoints(1, 1), keypoints(2, 2)) <= CHANCE_CELLS
    assert cells(keypoints(1, 1, watermark=True), keypoints(2, 2, watermark=True)) <= CHANCE_CELLS


def test_a_blank_picture_matches_nothing():
    blank = sift.Keypoints.from_bytes(sift.extract(np.zeros((384, 512), np.uint8)).to_bytes())
    assert cells(blank, keypoints(1, 1)) == cells(blank, blank) == 0


def test_the_network_agrees_with_transformers():
    transformers = pytest.importorskip("transformers")
    folder = model.locate(None)
    image = np.array(scenery.place(random.Random(0)).resize((126, 126)))[None]
    pixels = (torch.from_numpy(image) / 255 - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
    with torch.no_grad():
        tokens = transformers.Dinov2Model.from_pretrained(folder)(pixels.permute(0, 3, 1, 2)).last_hidden_state[0]
    expected = torch.stack([tokens[0], tokens[1:].mean(dim=0)])
    assert Dinov2(folder, CPU)(image)[0] == pytest.approx(expected.numpy(), abs=2e-3)


def test_votes_are_shared_within_a_burst():
    times = np.array([0.0, 1, 2, 5000, 1e9])
    assert shared_votes(times, 60) == pytest.approx(1 / np.exp(-np.abs(times[:, None] - times) / 60).sum(axis=1))


def test_a_connection_is_stronger_when_its_matches_agree():
    def connection(other_times):
        times = np.array([0.0, 100, 200, *other_times])
        shots = Shots.of_photos(
            np.array([0, 0, 0, 1, 1, 1]), times, np.tile(np.eye(3, dtype=np.float32), (2, 1)), times * np.nan
        )
        (only,) = connect(shots, Matches(np.arange(3), np.arange(3, 6), np.array([0, 0, 20])), shots.clock)
        return only

    agreeing, scattered = connection([1000, 1130, 1200]), connection([1000, 9000, 70000])
    assert (agreeing.a, agreeing.b, agreeing.matches, agreeing.spread_s) == (0, 1, 3, 10)
    # Similarities 1, 1 and 20 / 5; deviations 0, 30 and 0, and an hour for the doubt of so few.
    assert agreeing.magnitude == pytest.approx((3 * 2 / (3630 / 4)) ** (1 / 3))
    assert scattered.magnitude < agreeing.magnitude / 2
