"""Matches, offsets and sub-events for the files that an event has now."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from ..catalog.files import Entry
from ..catalog.results import Results
from ..clocks.status import ClockStatus, Estimate
from . import embedding, evidence, galleries, methods, timeline
from .job import Job

_UNDATED = Estimate(ClockStatus.UNSYNCED), galleries.UNDATED


def solve(
    job: Job, entries: Sequence[Entry], reference: str | None, granularity: float, corrections: Mapping[int, datetime]
) -> Results:
    dated = [entry for entry in entries if entry.metadata.recorded_s is not None]
    stored_looks = embedding.looks(
        job, [e for e in entries if e.metadata.recorded_s is not None or e.id in corrections]
    )
    dated = [entry for entry in dated if entry.picture_id in stored_looks]
    if not dated:
        return Results([], {entry.gallery_id: _UNDATED for entry in entries}, {}, [], anchored=True)
    found = evidence.gather(dated, stored_looks, galleries.named(dated, reference) if reference else set(), corrections)
    method = methods.load(job.settings.method)
    solution, connections = method.estimate(job, found)
    placements = timeline.place(found, solution)
    described = galleries.describe(dated, found, solution, placements)
    by_hand = {entry.id: entry for entry in entries if entry.id in corrections and entry.picture_id in stored_looks}
    found = replace(found, original_of=found.original_of | by_hand)
    for file_id, original in found.original_of.items():
        if original.id in by_hand:
            placements[file_id] = timeline.place_by_hand(corrections[original.id], placements.get(file_id), solution)
    return Results(
        connections,
        {entry.gallery_id: described.get(entry.gallery_id, _UNDATED) for entry in entries},
        placements,
        timeline.split(found, placements, stored_looks, partial(method.split, job, granularity=granularity)),
        solution.anchored,
    )
