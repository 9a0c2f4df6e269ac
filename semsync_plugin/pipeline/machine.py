"""What a computer lends to the tasks that run on it: its device, the model, and processes to decode in."""

import threading
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..errors import SemsyncError, UnreadableFile
from ..matching import model
from .isolation import Died, Processes
from .settings import Settings

if TYPE_CHECKING:
    import torch

    from ..matching.dinov2 import Dinov2

_R = TypeVar("_R")
_TOO_SLOW = "reading it took longer than the limit of 2 minutes, and 100 seconds more for each GB"
_KILLED = "its decoder was killed, perhaps for want of memory"
_arriving = threading.Lock()


class Machine:
    """Each part is made when first needed. Sent to another process, it arrives as that process's own."""

    def __init__(self, device: str, model_folder: Path | None) -> None:
        self._wanted, self._named = device, model_folder
        self._processes = Processes()
        self._loading = threading.Lock()

    def __reduce__(self) -> tuple:
        return _counterpart, (self._wanted, self.extractor)

    def isolated(self, task: Callable[..., _R], *arguments: object) -> _R:
        """Run a picklable task on one file in a process of its own, and wait."""
        try:
            return self._processes.run(task, *arguments)
        except Died as death:
            if death.overran or death.stalled:
                raise UnreadableFile(_TOO_SLOW, passing=death.stalled) from None
            raise UnreadableFile(_KILLED if death.killed else "it crashed its decoder", passing=death.killed) from None

    def load(self) -> str:
        """Get ready to embed. Returns the type of the device."""
        _ = self.network
        return self.device.type

    @cached_property
    def device(self) -> "torch.device":
        import torch

        if self._wanted == "cuda" and not torch.cuda.is_available():
            raise SemsyncError("CUDA was asked for, but torch finds no usable GPU here. Use --device auto or cpu.")
        return torch.device("cuda" if self._wanted != "cpu" and torch.cuda.is_available() else "cpu")

    @cached_property
    def extractor(self) -> str:
        return model.extractor(self._model_folder)

    @property
    def network(self) -> "Dinov2":
        with self._loading:
            return self._network

    def close(self) -> None:
        self._processes.close()

    @cached_property
    def _network(self) -> "Dinov2":
        from ..matching.dinov2 import Dinov2

        return Dinov2(self._model_folder, self.device)

    @cached_property
    def _model_folder(self) -> Path:
        return model.locate(self._named)


def _counterpart(device: str, extractor: str) -> Machine:
    with _arriving:
        own = _own(device)
        if own.extractor != extractor:
            raise SemsyncError(
                f"Its model ({own.extractor}) is not this run's ({extractor}). "
                "Start the worker with SEMSYNC_MODEL set to a copy of the same model."
            )
    return own


@cache
def _own(device: str) -> Machine:
    return Machine(device, Settings().model)
