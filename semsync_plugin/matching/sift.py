"""SIFT keypoints of one picture, and their stored form."""

import zlib
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

SIDE_PX = 512
MAX_KEYPOINTS = 600
EXTRACTOR = f"sift-{SIDE_PX}-{MAX_KEYPOINTS}"
_CONTRAST = 0.02  # half of OpenCV's default: parties are dark, and the strongest keypoints are kept anyway


@dataclass(frozen=True)
class Keypoints:
    points: NDArray[np.float32]  # (n, 2): x and y in pixels of the reduced picture
    descriptors: NDArray[np.uint8]  # (n, 128)

    def to_bytes(self) -> bytes:
        return zlib.compress(self.points.astype("<f4").tobytes() + self.descriptors.tobytes(), 1)

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Keypoints":
        data = zlib.decompress(stored)
        count = len(data) // (8 + 128)
        points = np.frombuffer(data, "<f4", 2 * count).reshape(count, 2)
        return cls(points, np.frombuffer(data, np.uint8, offset=8 * count).reshape(count, 128))


def extract(grey: NDArray[np.uint8], count: int = MAX_KEYPOINTS) -> Keypoints:
    """The strongest keypoints of a picture."""
    found, descriptors = cv2.SIFT.create(count, contrastThreshold=_CONTRAST).detectAndCompute(grey, None)
    if not found:
        return Keypoints(np.zeros((0, 2), np.float32), np.zeros((0, 128), np.uint8))
    # OpenCV's order depends on its threads, and RANSAC's result on the order.
    order = sorted(range(len(found)), key=lambda i: (-found[i].response, found[i].pt, found[i].angle))[:count]
    return Keypoints(np.array([found[i].pt for i in order], np.float32), np.asarray(descriptors, np.uint8)[order])
