"""Learning the MRF method's weights from events with known offsets."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median

import numpy as np

from ..catalog import events, files
from ..clocks import mrf, published
from ..errors import SemsyncError
from ..evaluation import metrics, truth
from . import evidence
from .job import Job
from .method_options import MRF_WEIGHTS, admit
from .methods.mrf import fields
from .said import Said


def learn(lessons: Sequence[tuple[Job, Path]]) -> tuple[float, ...]:
    """From catalogued events, each with its truth file. Their results stay as they are."""
    # All the truth is read first, so that a typing error does not show only after hours of matching.
    known = [truth.read(file, (e.path for e in files.entries(job.db, job.event))).offsets_s for job, file in lessons]
    examples = [example for (job, _), own in zip(lessons, known, strict=True) for example in _examples(job, own)]
    if not examples:
        raise SemsyncError(
            "There is nothing to learn from. An event needs true offsets for two cameras that took photos "
            "within half an hour of each other."
        )
    return tuple(round(weight, 4) for weight in mrf.learn(examples, MRF_WEIGHTS).tolist())


def _examples(job: Job, offsets_s: dict[str, float]) -> Iterator[mrf.Example]:
    """One for each gallery with a candidate that would count as synchronised; the nearest is the right one."""
    dated = [e for e in files.entries(job.db, job.event) if e.metadata.recorded_s is not None and e.path in offsets_s]
    admit("mrf", job.event.name, len(dated))
    found, _ = evidence.load(job, dated, Said(events.decisions(job.db, job.event).get("reference")))
    if not found.clocks:
        return
    true_s = [(entry.metadata.recorded_s or 0.0) + (entry.at_s or 0) + offsets_s[entry.path] for entry in found.entries]
    by_clock_s = [median(true_s[i] - found.shots.time_s[i] for i in own) for own in found.shots.members]
    reference = published.first_reference(found.clocks)
    for clock, field in fields(job, found, reference):
        candidates_s = mrf.candidates(field)
        errors_s = np.abs(candidates_s - (by_clock_s[clock] - by_clock_s[reference]))
        if errors_s.min() < metrics.MAX_ERROR_S:
            yield mrf.Example(mrf.costs(field, candidates_s), int(errors_s.argmin()))
