"""Matching as the published methods do it: thousands of SIFT descriptors a picture, several homographies a pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
import torch
from numpy.typing import NDArray

from . import batching, descriptors, sift, verification

SIDE_PX = 800
MAX_KEYPOINTS = 2048
_ENOUGH_INLIERS, _MAX_HOMOGRAPHIES = 8, 8  # where the search for one more homography ends
_DESCRIPTOR_LENGTH = 512  # OpenCV's, at which the values fit a byte
_PICTURES_A_BATCH = 16  # on a GPU
Grey = NDArray[np.uint8]


@dataclass(frozen=True)
class Comparison:
    matches: int  # descriptors that are each other's clear nearest
    supports: list[int]  # the inliers of each homography, in the order found


def extractor(device: torch.device) -> str:
    """OpenCV and kornia find slightly different keypoints, so their work is stored apart."""
    return f"sift-{SIDE_PX}-{MAX_KEYPOINTS}" + ("-kornia" if device.type == "cuda" else "")


def matcher(device: torch.device) -> str:
    return f"{extractor(device)}-planes-1"


def extract(grey: Grey, device: torch.device) -> sift.Keypoints:
    """`grey` has a longer side of SIDE_PX. On a GPU, the pictures of all threads that call at once make one batch."""
    return _gathering(device)(grey) if device.type == "cuda" else sift.extract(grey, MAX_KEYPOINTS)


def extract_with_kornia(greys: Sequence[Grey], device: torch.device) -> list[sift.Keypoints]:
    """Keypoints in the form that OpenCV gives."""
    found: dict[int, sift.Keypoints] = {}
    for shape in {grey.shape for grey in greys}:
        alike = {index: grey for index, grey in enumerate(greys) if grey.shape == shape}
        done = batching.run(partial(_extract_batch, device), list(alike.values()), _PICTURES_A_BATCH, device)
        found.update(zip(alike, done, strict=True))
    return [found[index] for index in range(len(greys))]


@cache
def _gathering(device: torch.device) -> batching.Gathering[Grey, sift.Keypoints]:
    return batching.Gathering(partial(extract_with_kornia, device=device))


@cache
def _detector(device: torch.device) -> torch.nn.Module:
    from kornia.feature import SIFTFeatureScaleSpace

    return SIFTFeatureScaleSpace(
        MAX_KEYPOINTS, rootsift=False, device=device, descriptor_backend="pyramid", descriptor_layout="opencv"
    )


@torch.inference_mode()
def _extract_batch(device: torch.device, greys: Sequence[Grey]) -> list[sift.Keypoints]:
    from kornia.feature import get_laf_center, laf_is_filled

    frames, _, described = _detector(device)(torch.from_numpy(np.stack(greys)).to(device)[:, None] / 255)
    whole = (described * _DESCRIPTOR_LENGTH).round().clamp(0, 255).to(torch.uint8)
    parts = (part.cpu().numpy() for part in (get_laf_center(frames), whole, laf_is_filled(frames)))
    return [sift.Keypoints(points[filled], own[filled]) for points, own, filled in zip(*parts, strict=True)]


def compare(
    pairs: Sequence[tuple[sift.Keypoints, sift.Keypoints]], device: torch.device
) -> list[tuple[verification.Verdict, Comparison]]:
    """For each pair, the verdict on its best homography, and all that was found."""
    matched = descriptors.match([(a.descriptors, b.descriptors) for a, b in pairs], device)
    compared = []
    for (a, b), rows in zip(pairs, matched, strict=True):
        planes = verification.homographies(
            a.points[rows[:, 0]], b.points[rows[:, 1]], _ENOUGH_INLIERS, _MAX_HOMOGRAPHIES
        )
        best = max(planes, key=lambda plane: plane.inliers, default=verification.Verdict(0, 0))
        compared.append((best, Comparison(len(rows), [plane.inliers for plane in planes])))
    return compared
