"""A task as it travels to a cluster's worker.

A parcel is a pickle that runs its task when it is loaded. So the scheduler sees only `pickle.loads` and bytes, and
needs neither Semsync nor torch.
"""

import pickle
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from ..errors import UnreadableFile

VERSION = version("semsync")


def pack(task: Callable[[], object]) -> bytes:
    # The check comes first: another version may be unable to load the rest.
    return pickle.dumps(_Call(_outcome, _Call(_check, VERSION), task), pickle.HIGHEST_PROTOCOL)


def result(outcome: bytes) -> Any:
    """From what loading a parcel gave."""
    failed, value = pickle.loads(outcome)
    if failed:
        raise value
    return value


class _Call:
    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self._call = function, arguments

    def __reduce__(self) -> tuple:
        return self._call


def _check(wanted: str) -> None:
    if wanted != VERSION:
        raise ImportError(f"it has Semsync {VERSION}")


def _outcome(_checked: None, task: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps((False, task()), pickle.HIGHEST_PROTOCOL)
    except UnreadableFile as problem:  # no failure of the worker's, which would log it with the start of the file
        return pickle.dumps((True, problem))
