"""The method of Sansone, Boato and Dao (MediaEval 2014)."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.metrics.pairwise import haversine_distances  # type: ignore[import-untyped]

from ...catalog import features
from ...catalog.files import Entry
from ...clocks import mrf, published
from ...clocks.status import Solution
from ...matching import appearance
from ...matching.connections import Connection, weigh
from ...media import photos
from ...media.metadata import EARTH_M
from ...shots import Floats, Indices
from ...subevents import clustering
from ...subevents.segmentation import Timeline
from .. import comparing, matching
from ..evidence import Evidence
from ..job import Job
from ..machine import Machine


def estimate(job: Job, evidence: Evidence) -> tuple[Solution, list[Connection]]:
    shots, options = evidence.shots, job.settings.method_options
    reference = published.first_reference(evidence.clocks)
    offsets_s, first, second, likeness = {reference: 0.0}, [], [], []
    for clock, field in fields(job, evidence, reference):
        offsets_s[clock] = mrf.align(field, options.mrf_weights, options.mrf_no_match)
        (paired,) = mrf.partners(field, np.array([offsets_s[clock]]))
        first += shots.members[reference][paired].tolist()
        second += shots.members[clock].tolist()
        likeness += (1 - field.distances[np.arange(len(paired)), paired, :2].mean(axis=1)).tolist()
    ends, gallery = (np.array(first, int), np.array(second, int)), np.array([e.gallery_id for e in evidence.entries])
    return published.conclude(evidence.clocks, offsets_s), weigh(shots.time_s, ends, np.array(likeness), gallery)


def split(job: Job, entries: Sequence[Entry], timeline: Timeline, granularity: float) -> list[Indices]:
    options = job.settings.method_options
    _, structure, patterns = _appearances(job, entries)
    match options.mrf_features:
        case "csd-lbp":
            points = clustering.side_by_side(structure, patterns)
        case "pca":
            points = clustering.principal(structure)
        case _:
            points = clustering.side_by_side(clustering.principal(structure), timeline.time_s[:, None])
    return clustering.cluster(points, granularity, options.seed)


def fields(job: Job, evidence: Evidence, reference: int) -> Iterator[tuple[int, mrf.Field]]:
    """Each other clock, with its photos' distances to those of the reference."""
    shots, entries = evidence.shots, evidence.entries
    theirs, is_reference = shots.members[reference], shots.clock == reference
    across = (is_reference[:, None] != is_reference) & shots.allowed(*[np.arange(len(entries))] * 2)
    local = comparing.compare(job, entries, across, lambda found: mrf.local_distance(found.matches))
    colours, _, _ = _appearances(job, entries)
    position = np.radians(np.array([(e.metadata.latitude, e.metadata.longitude) for e in entries], float))
    for clock, own in enumerate(shots.members):
        if clock != reference:
            colour = appearance.hellinger(colours[own], colours[theirs])
            distances = np.dstack([colour, local[np.ix_(own, theirs)], _apart_m(position[own], position[theirs])])
            yield clock, mrf.Field(shots.time_s[theirs], shots.time_s[own], distances)


def _apart_m(first: Floats, second: Floats) -> Floats:
    """Along the ground, between each two positions in radians; NaN where either is unknown."""
    unknown = np.isnan(first.sum(axis=1, keepdims=True) + second.sum(axis=1))
    return np.where(unknown, np.nan, EARTH_M * haversine_distances(np.nan_to_num(first), np.nan_to_num(second)))


def _appearances(job: Job, entries: Sequence[Entry]) -> list[Floats]:
    matching.extract(job, appearance.EXTRACTOR, _describe, entries)
    stored = features.load(job.db, appearance.EXTRACTOR, {entry.picture_id for entry in entries})
    # A file that changed under the run has none. It counts as black, until the run is repeated.
    black = appearance.describe(np.zeros((appearance.SIDE_PX, appearance.SIDE_PX, 3), np.uint8))
    return appearance.unpack([stored.get(entry.picture_id, black) for entry in entries])


def _describe(machine: Machine, data: bytes) -> bytes:
    return appearance.describe(photos.decode(data, appearance.SIDE_PX).square)
