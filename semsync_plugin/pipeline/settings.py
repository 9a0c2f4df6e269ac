"""What a run can be told."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import SemsyncError

METHODS = ("auto", "jrs", "mrf")
DEVICES = ("auto", "cpu", "cuda")
GRANULARITIES = (0.01, 100.0)
Progress = Callable[[str, str, int, int], None]  # event, stage, done, total


def _model_from_environment() -> Path | None:
    return Path(folder) if (folder := os.environ.get("SEMSYNC_MODEL")) else None


@dataclass(frozen=True)
class Settings:
    # The event remembers these two, so None means "as last time".
    reference: str | None = None  # CONTRIBUTOR[/CAMERA] whose clock is right; "" lets Semsync choose again
    granularity: float | None = None  # above 1 for more sub-events, below 1 for fewer

    method: str = "auto"
    device: str = "auto"  # where torch runs: the GPU if there is one
    model: Path | None = field(default_factory=_model_from_environment)  # a DINOv2 folder; None for Hugging Face's

    def __post_init__(self) -> None:
        for name, allowed in (("method", METHODS), ("device", DEVICES)):
            if getattr(self, name) not in allowed:
                raise SemsyncError(f'The {name} must be one of {", ".join(allowed)}, not "{getattr(self, name)}".')
        if self.granularity is not None and not GRANULARITIES[0] <= self.granularity <= GRANULARITIES[1]:
            raise SemsyncError("The granularity must lie between {:g} and {:g}.".format(*GRANULARITIES))
