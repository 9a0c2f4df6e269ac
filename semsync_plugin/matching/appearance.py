"""The whole-picture descriptors of the MRF method: colour histogram, colour structure and local binary patterns."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ..shots import Floats

SIDE_PX = 256  # up to this size, MPEG-7 looks at every pixel
EXTRACTOR = f"appearance-{SIDE_PX}-1"
_HSV_BINS = (8, 4, 4)
# MPEG-7's 128 cells of the HMMD colour space: five ranges of max − min, each divided by hue and by (max + min) / 2.
_DIFF_EDGES = (6, 20, 60, 110)
_HUE_LEVELS, _SUM_LEVELS = np.array([1, 4, 8, 8, 8]), np.array([16, 4, 4, 4, 4])
_WINDOW_PX = 8
_NEIGHBOURS = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))  # clockwise from the top left
_BINS = 128  # of the histogram and of the colour structure
Rgb = NDArray[np.uint8]


def describe(square: Rgb) -> bytes:
    parts = colour_histogram(square), colour_structure(square), binary_patterns(square)
    return np.concatenate(parts).astype("<f4").tobytes()


def unpack(stored: list[bytes]) -> list[Floats]:
    """The colour histograms, colour structures and binary patterns, each with a row a picture."""
    return np.split(np.array([np.frombuffer(each, "<f4") for each in stored], float), [_BINS, 2 * _BINS], axis=1)


def hellinger(first: Floats, second: Floats) -> Floats:
    """The distance, from 0 to 1, between each histogram of `first` and each of `second`."""
    return np.sqrt(np.maximum(1 - np.sqrt(first) @ np.sqrt(second).T, 0))


def colour_histogram(picture: Rgb) -> Floats:
    """The share of pixels in each cell of hue, saturation and value."""
    hsv = cv2.cvtColor(picture, cv2.COLOR_RGB2HSV_FULL)
    counts = cv2.calcHist([hsv], [0, 1, 2], None, _HSV_BINS, [0, 256] * 3).ravel().astype(float)
    return counts / counts.sum()


def colour_structure(picture: Rgb) -> Floats:
    """MPEG-7's Colour Structure Descriptor: the share of 8 × 8 windows in which each colour occurs."""
    cells, window = _hmmd_cells(picture), np.ones((_WINDOW_PX, _WINDOW_PX), np.uint8)
    shares = np.zeros(_BINS)
    for cell in np.unique(cells):
        occurs = cv2.dilate((cells == cell).astype(np.uint8), window, anchor=(0, 0))
        shares[cell] = occurs[: 1 - _WINDOW_PX, : 1 - _WINDOW_PX].mean()
    return shares


def binary_patterns(picture: Rgb) -> Floats:
    """The share of pixels with each pattern of neighbours that are at least as bright."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    centre = grey[1:-1, 1:-1]
    height, width = centre.shape
    brighter = [grey[top : top + height, left : left + width] >= centre for top, left in _NEIGHBOURS]
    return np.bincount(np.packbits(brighter, axis=0).ravel(), minlength=256) / centre.size


def _hmmd_cells(picture: Rgb) -> NDArray[np.int64]:
    most, least = picture.max(axis=2).astype(int), picture.min(axis=2).astype(int)
    degrees = cv2.cvtColor(picture.astype(np.float32), cv2.COLOR_RGB2HSV)[..., 0]
    band = np.digitize(most - least, _DIFF_EDGES)
    hues, sums = _HUE_LEVELS[band], _SUM_LEVELS[band]
    first_cells = np.cumsum([0, *_HUE_LEVELS * _SUM_LEVELS])
    return first_cells[band] + (degrees / 360 * hues).astype(int) % hues * sums + (most + least) * sums // 512
