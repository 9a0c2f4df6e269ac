"""What the published methods can be told."""

import math
from dataclasses import dataclass

from ..errors import SemsyncError

MAX_PHOTOS = 4000  # up to 8 million pairs
MRF_WEIGHTS = (2.4249, 0.9509, 0.9594, 3.8597)  # as published: colour, local features, place, time
MRF_FEATURES = ("csd-lbp", "pca", "pca-time")
NO_GPU_FOR_SIFT = "--gpu-sift needs CUDA wherever the work is done. Leave it out to use OpenCV's SIFT."


@dataclass(frozen=True)
class MethodOptions:
    seed: int = 0  # of the JRS hypotheses, and of every k-means
    mrf_weights: tuple[float, ...] = MRF_WEIGHTS
    mrf_no_match: bool = False  # a photo may have no partner
    mrf_features: str = "pca-time"  # what sub-events are clustered on
    gpu_sift: bool = False  # kornia's keypoints in place of OpenCV's, which gives other offsets

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**32:
            raise SemsyncError(f"The seed must lie between 0 and {2**32 - 1}.")
        weights = self.mrf_weights
        if len(weights) != len(MRF_WEIGHTS) or not all(0 <= w < math.inf for w in weights) or not any(weights):
            raise SemsyncError("The MRF weights must be four numbers, none below zero and not all zero.")
        if self.mrf_features not in MRF_FEATURES:
            raise SemsyncError(f'The MRF features must be one of {", ".join(MRF_FEATURES)}, not "{self.mrf_features}".')

    def check(self, method: str) -> None:
        """Refuse options that `method` would silently ignore."""
        if method != "mrf" and self != MethodOptions(self.seed, gpu_sift=self.gpu_sift):
            raise SemsyncError("The MRF options need --method mrf.")
        if method == "auto" and self.gpu_sift:
            raise SemsyncError("--gpu-sift needs --method jrs or mrf.")


def admit(method: str, event: str, photos: int) -> None:
    """Refuse an event that is too large for a method whose work grows with the square of its size."""
    if method != "auto" and photos > MAX_PHOTOS:
        raise SemsyncError(
            f"{event} has {photos:,} photos, and --method {method} takes at most {MAX_PHOTOS:,}, "
            "because it compares them pair by pair. Use --method auto."
        )
