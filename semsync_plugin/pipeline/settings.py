"""What a run can be told."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import SemsyncError
from ..times import DAY
from .method_options import NO_GPU_FOR_SIFT, MethodOptions

METHODS = ("auto", "jrs", "mrf")
HOSTS = ("immich",)  # modules in hosts/ whose albums can be events: see sources.py
DEVICES = ("auto", "cpu", "cuda")
EVERY_S = 30.0  # between two looks at a host's albums
TICK_S, MAX_RETRY_S = 0.5, 900.0  # of every watcher: how soon it notices a wake-up, and its longest pause after errors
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
    method_options: MethodOptions = field(default_factory=MethodOptions)  # for jrs and mrf
    device: str = "auto"  # where torch runs: the GPU if there is one
    model: Path | None = field(default_factory=_model_from_environment)  # a DINOv2 folder; None for Hugging Face's
    scheduler: str | None = None  # the address of a Dask scheduler, whose workers then do the computing

    def __post_init__(self) -> None:
        for name, allowed in (("method", METHODS), ("device", DEVICES)):
            if getattr(self, name) not in allowed:
                raise SemsyncError(f'The {name} must be one of {", ".join(allowed)}, not "{getattr(self, name)}".')
        self.method_options.check(self.method)
        if self.method_options.gpu_sift and self.device == "cpu":
            raise SemsyncError(NO_GPU_FOR_SIFT)
        object.__setattr__(self, "scheduler", (self.scheduler or "").strip() or None)
        if self.granularity is not None and not GRANULARITIES[0] <= self.granularity <= GRANULARITIES[1]:
            raise SemsyncError("The granularity must lie between {:g} and {:g}.".format(*GRANULARITIES))


@dataclass(frozen=True)
class Outputs:
    """What is written outside the catalog. By default, nothing."""

    albums: Path | None = None  # keep albums/<event>/<sub-event>/ up to date
    copies: bool = False  # fill them with corrected copies, not with links
    sidecars: bool = False  # keep <file>.xmp beside each original up to date
    hooks: Path | None = None  # a folder of plugin files
    plugins: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # each plugin's options, by its name
    dry_run: bool = False  # only list the writes

    def __post_init__(self) -> None:
        for name in ("albums", "hooks"):
            if (folder := getattr(self, name)) is not None:
                object.__setattr__(self, name, Path(folder).expanduser().resolve())
        if self.copies and not self.albums:
            raise SemsyncError("Copies go into album folders: name one with --albums DIR.")


@dataclass(frozen=True)
class Timing:
    """When the watcher acts."""

    settle_s: float = 2.0  # a file is read once it has not changed for this long
    max_wait_s: float = 20.0  # under a steady stream of uploads, update this often
    scan_every_s: float | None = None  # None: every 30 s, or less often where scans are costly
    events: bool = True  # use the operating system's change events too

    def __post_init__(self) -> None:
        for name, seconds in (
            ("settle", self.settle_s),
            ("max-wait", self.max_wait_s),
            ("scan-every", self.scan_every_s),
        ):
            if seconds is not None and not 0.01 <= seconds <= DAY:
                raise SemsyncError(f"The {name} time must lie between 0.01 and {DAY} seconds.")
