"""Matching as the published methods do it: thousands of SIFT descriptors a picture, several homographies a pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from . import descriptors, sift, verification

SIDE_PX = 800
MAX_KEYPOINTS = 2048
_ENOUGH_INLIERS, _MAX_HOMOGRAPHIES = 8, 8  # where the search for one more homography ends


@dataclass(frozen=True)
class Comparison:
    matches: int  # descriptors that are each other's clear nearest
    supports: list[int]  # the inliers of each homography, in the order found


def extractor(gpu_sift: bool) -> str:
    """OpenCV and kornia find slightly different keypoints, so their work is stored apart."""
    return f"sift-{SIDE_PX}-{MAX_KEYPOINTS}" + ("-kornia-2" if gpu_sift else "")


def matcher(gpu_sift: bool) -> str:
    """Both devices find the same matches between the same keypoints."""
    return f"{extractor(gpu_sift)}-planes-1"


def extract(grey: NDArray[np.uint8], device: torch.device) -> sift.Keypoints:
    """`grey` has a longer side of SIDE_PX. The keypoints are OpenCV's on a CPU, and kornia's on a GPU."""
    if device.type != "cuda":
        return sift.extract(grey, MAX_KEYPOINTS)
    from . import kornia_sift

    return kornia_sift.shared(MAX_KEYPOINTS, device)(grey)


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
