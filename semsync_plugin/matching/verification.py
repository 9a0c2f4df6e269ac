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
    if len(first) < _MIN_POINTS:
        return Verdict(0, 0)
    homography, mask = cv2.findHomography(first, second, cv2.USAC_MAGSAC, _TOLERANCE_PX, maxIters=500)
    if homography is None:
        return Verdict(0, 0)
    agreeing = mask.ravel().astype(bool)
    sides = first[agreeing], second[agreeing]
    return Verdict(min(_distinct(side, 1) for side in sides), min(_distinct(side, _CELL_PX) for side in sides))


def _distinct(points: NDArray[np.float32], cell_px: int) -> int:
    cells = (points // cell_px).astype(np.int64)
    return len(np.unique(cells[:, 0] * sift.SIDE_PX + cells[:, 1]))
