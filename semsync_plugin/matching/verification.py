"""Geometric verification: do two pictures' matched keypoints show one scene?"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from . import sift

MATCHER = f"{sift.EXTRACTOR}-magsac-1"
_MIN_POINTS = 6
_TOLERANCE_PX = 5.0
_STILL_PX = 1.0
_CELL_PX = sift.SIDE_PX // 10


@dataclass(frozen=True)
class Verdict:
    inliers: int  # keypoints that agree on one homography
    cells: int  # how many cells of a grid they cover, which tells a whole view from a logo


def verify(first: NDArray[np.float32], second: NDArray[np.float32]) -> Verdict:
    """Judge corresponding points, (n, 2) in each picture."""
    # Two cameras never agree to the pixel: what does was laid over both pictures, like a watermark or a date stamp.
    moved = np.abs(first - second).max(axis=1, initial=0) > _STILL_PX
    first, second = first[moved], second[moved]
    agreeing = _agreeing(first, second)
    return _judge(first[agreeing], second[agreeing])


def homographies(first: NDArray[np.float32], second: NDArray[np.float32], enough: int, most: int) -> list[Verdict]:
    """One verdict for each plane of the scene: a homography is fitted, its points are taken away, and so on.

    The search ends after `most`, or with the first that has fewer than `enough` inliers.
    """
    verdicts: list[Verdict] = []
    while len(verdicts) < most and (agreeing := _agreeing(first, second)).any():
        verdicts.append(_judge(first[agreeing], second[agreeing]))
        if verdicts[-1].inliers < enough:
            break
        first, second = first[~agreeing], second[~agreeing]
    return verdicts


def _agreeing(first: NDArray[np.float32], second: NDArray[np.float32]) -> NDArray[np.bool_]:
    if len(first) >= _MIN_POINTS:
        homography, mask = cv2.findHomography(first, second, cv2.USAC_MAGSAC, _TOLERANCE_PX, maxIters=500)
        if homography is not None:
            return mask.ravel().astype(bool)
    return np.zeros(len(first), bool)


def _judge(*sides: NDArray[np.float32]) -> Verdict:
    return Verdict(min(_distinct(side, 1) for side in sides), min(_distinct(side, _CELL_PX) for side in sides))


def _distinct(points: NDArray[np.float32], cell_px: int) -> int:
    return len(set(map(tuple, (points // cell_px).tolist())))  # most have a handful, for which np.unique is slow
