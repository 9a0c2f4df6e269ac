"""SIFT for a GPU: kornia's, on batches of pictures, in the form that OpenCV gives."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
import torch
from kornia.feature import SIFTFeatureScaleSpace, get_laf_center, laf_is_filled
from numpy.typing import NDArray
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from . import batching
from .sift import Keypoints

_PICTURES_A_BATCH = 16
_DESCRIPTOR_LENGTH = 512  # OpenCV's, at which the values fit a byte
Grey = NDArray[np.uint8]


def extract(greys: Sequence[Grey], count: int, device: torch.device) -> list[Keypoints]:
    """The `count` strongest keypoints of each picture."""
    found: dict[int, Keypoints] = {}
    for shape in {grey.shape for grey in greys}:
        alike = {index: grey for index, grey in enumerate(greys) if grey.shape == shape}
        done = batching.run(partial(_extract_batch, count, device), list(alike.values()), _PICTURES_A_BATCH, device)
        found.update(zip(alike, done, strict=True))
    return [found[index] for index in range(len(greys))]


@cache
def shared(count: int, device: torch.device) -> Callable[[Grey], Keypoints]:
    """`extract` for one picture. Those of all threads that call at once make one batch."""
    return batching.Gathering(partial(extract, count=count, device=device))


@cache
def _detector(count: int, device: torch.device) -> torch.nn.Module:
    return SIFTFeatureScaleSpace(
        count, rootsift=False, device=device, descriptor_backend="pyramid", descriptor_layout="opencv"
    )


@torch.inference_mode()
def _extract_batch(count: int, device: torch.device, greys: Sequence[Grey]) -> list[Keypoints]:
    detector, pixels = _detector(count, device), torch.from_numpy(np.stack(greys)).to(device)[:, None] / 255
    with _Repeatable():
        frames, _, described = detector(pixels)
    whole = (described * _DESCRIPTOR_LENGTH).round().clamp(0, 255).to(torch.uint8)
    parts = (part.cpu().numpy() for part in (get_laf_center(frames), whole, laf_is_filled(frames)))
    return [Keypoints(points[filled], own[filled]) for points, own, filled in zip(*parts, strict=True)]


class _Repeatable(TorchFunctionMode):
    """Makes a picture's keypoints the same in any batch and on any run, without touching torch's global switches.

    cuDNN would plan each new shape of convolution for longer than a picture takes, and round some to TF32. Depthwise
    ones do not go through it. And a GPU adds a histogram's votes in any order, which double precision makes harmless.
    """

    def __torch_function__(self, func: Callable, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func in (functional.conv1d, functional.conv2d) and not kwargs and len(args) == 2:
            signals, kernel = args
            if kernel.shape[:2] == (1, 1):
                groups = max(2, len(signals))  # one alone would not count as depthwise
                channels = signals.expand(groups, *signals.shape[1:]).reshape(1, groups, *signals.shape[2:])
                return func(channels, kernel.expand(groups, *kernel.shape[1:]), groups=groups)[0, : len(signals), None]
        if func is torch.Tensor.scatter_add_:
            histogram, axis, bins, votes = args
            if bins.shape[axis] > 1:
                return histogram.copy_(histogram.double().scatter_add_(axis, bins, votes.double()))
        return func(*args, **(kwargs or {}))
