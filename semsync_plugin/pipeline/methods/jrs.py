"""The method of Fassold, Stiegler, Lee and Bailer (MediaEval 2015)."""

from collections.abc import Sequence

import numpy as np

from ...catalog.files import Entry
from ...clocks import jrs, published
from ...clocks.status import Solution
from ...matching.connections import Connection, weigh
from ...matching.similarity import best_matches, similarity
from ...shots import Indices
from ...subevents import clustering
from ...subevents.segmentation import Timeline
from .. import comparing
from ..evidence import Evidence
from ..job import Job


def estimate(job: Job, evidence: Evidence) -> tuple[Solution, list[Connection]]:
    shots, entries, clocks = evidence.shots, evidence.entries, evidence.clocks
    across = (shots.clock[:, None] != shots.clock) & shots.allowed(*[np.arange(len(entries))] * 2)
    similarities = comparing.compare(job, entries, across, lambda found: similarity(found.supports))
    ends = best_matches(similarities, shots.members)
    edges = jrs.edges(shots.time_s, shots.clock, ends, similarities[ends])
    offsets_s = jrs.solve(edges, len(clocks), published.first_reference(clocks), job.settings.method_options.seed)
    gallery = np.array([entry.gallery_id for entry in entries])
    return published.conclude(clocks, offsets_s), weigh(shots.time_s, ends, similarities[ends], gallery)


def split(job: Job, entries: Sequence[Entry], timeline: Timeline, granularity: float) -> list[Indices]:
    return clustering.cluster(timeline.time_s[:, None], granularity, job.settings.method_options.seed)
