"""One module for each value of --method, joining its algorithms to the catalog and the workers."""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol, cast

from ...catalog.files import Entry
from ...clocks.status import Solution
from ...matching.connections import Connection
from ...shots import Indices
from ...subevents.segmentation import Timeline
from ..evidence import Evidence
from ..job import Job


class Method(Protocol):
    def estimate(self, job: Job, evidence: Evidence) -> tuple[Solution, list[Connection]]:
        """Each clock's offset, and the connections between gallery ids. It is stored: see estimating.py."""

    def split(self, job: Job, entries: Sequence[Entry], timeline: Timeline, granularity: float) -> list[Indices]:
        """The sub-events in order of time, as indices into `entries` and `timeline`."""


def load(name: str) -> Method:
    """Imported only now, because each brings torch and OpenCV."""
    return cast(Method, import_module(f"{__name__}.{name}"))
