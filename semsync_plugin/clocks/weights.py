"""The fitted constants of the likelihood."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor

FITTED = Path(__file__).with_name("weights.json")
# The fit judges one link at a time, and a clock's doubts add up over several. These two undo that, so that 95 in 100
# errors lie within their uncertainty; `benchmarks/fit_clocks.py --leave-out` shows the share.
_SHARPER, _LOWER = 1.35, 1.5


@dataclass(frozen=True)
class Weights:
    # One value for each time scale, from seconds to hours:
    log_scale_s: Tensor  # the kernel's width in an event of one hour
    pace: Tensor  # how that width grows with the event's length
    cosine: Tensor  # log affinity for each unit of cosine,
    coverage: Tensor  # ... of log SIFT coverage,
    light: Tensor  # ... and lost for each stop between the exposures
    floor: Tensor  # log commonness of a photo that resembles nothing
    rarity: Tensor  # how far commonness discounts a match
    alike: Tensor  # log weight of meeting a look-alike
    present: Tensor  # log weight of meeting any photo
    partner: Tensor  # exponent of a partner's share of its burst
    duration: Tensor  # a meeting means more in a long event,
    density: Tensor  # ... and less among many photos
    # Single values:
    recurring: Tensor  # log weight of a gallery's own later look-alikes in commonness
    vote: Tensor  # exponent of a photo's share of its burst
    crowd: Tensor  # how much each vote shrinks with their number
    gain: Tensor  # weight of the evidence for a shift
    loss: Tensor  # weight of the evidence against it
    knee: Tensor  # log of the evidence beyond which more counts less
    overlap: Tensor  # preference for spans that overlap
    level: Tensor  # log odds, beyond the prior, that the spans meet at all

    @classmethod
    def load(cls, path: Path = FITTED) -> "Weights":
        return cls(**{name: torch.tensor(value) for name, value in json.loads(path.read_bytes()).items()})

    def calibrated(self) -> "Weights":
        return replace(self, gain=self.gain * _SHARPER, loss=self.loss * _SHARPER, level=self.level - _LOWER)

    def save(self, path: Path) -> None:
        rows = (
            f'  "{name}": {value.detach().double().round(decimals=3).tolist()}' for name, value in vars(self).items()
        )
        path.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
