"""The default method."""

from collections.abc import Sequence

import numpy as np

from ...catalog.files import Entry
from ...clocks import auto
from ...clocks.status import Solution
from ...matching.connections import Connection, connect
from ...shots import Indices
from ...subevents.segmentation import Timeline, segment
from .. import matching, pairing, threads
from ..evidence import Evidence
from ..job import Job


def estimate(job: Job, evidence: Evidence) -> tuple[Solution, list[Connection]]:
    matches = matching.match(job, evidence.shots, evidence.entries)
    job.progress(job.event.name, "Setting clocks", 0, 1)
    with threads.side_by_side(job.workers.cores) as spread:
        solution = auto.solve(evidence.shots, matches, evidence.clocks, spread=spread)
        if ties := pairing.ties(job, evidence, solution):
            solution = auto.solve(evidence.shots, matches, evidence.clocks, ties=ties, spread=spread)
    job.progress(job.event.name, "Setting clocks", 1, 1)
    return solution, connect(evidence.shots, matches, np.array([entry.gallery_id for entry in evidence.entries]))


def split(job: Job, entries: Sequence[Entry], timeline: Timeline, granularity: float) -> list[Indices]:
    return segment(timeline, np.array([entry.gallery_id for entry in entries]), granularity)
