"""Giving each picture its look."""

from collections.abc import Mapping, Sequence
from functools import partial

from ..catalog import features
from ..catalog.files import Entry
from . import tasks
from .job import Job

_PICTURES_AT_ONCE = 64


def embed(job: Job, squares: Mapping[int, tasks.Square]) -> None:
    """Embed those of the decoded pictures that have no look yet."""
    wanted = features.missing(job.db, job.workers.extractor, squares) if squares else []
    if not wanted:
        return
    batches = job.workers.batches([(picture, squares[picture]) for picture in wanted])
    for looks in job.workers.map(partial(tasks.embed, job.workers.network), batches):
        features.save(job.db, job.workers.extractor, looks)
        job.work.embedded += len(looks)


def looks(job: Job, entries: Sequence[Entry]) -> dict[int, bytes]:
    """The looks by picture. Any that an interrupted run or another model left out are made now."""
    by_picture = {entry.picture_id: entry for entry in entries}
    if not by_picture:
        return {}
    wanted = [by_picture[picture] for picture in features.missing(job.db, job.workers.extractor, by_picture)]
    readings = job.workers.map(partial(tasks.read, ()), [job.event.path / entry.path for entry in wanted])
    squares = {}
    for entry, reading in job.track("Describing scenes", zip(wanted, readings, strict=True), len(wanted)):
        if isinstance(reading, tasks.Reading) and reading.square is not None and reading.sha256 == entry.sha256:
            squares[entry.picture_id] = reading.square
        else:
            job.complete = False
        if len(squares) == _PICTURES_AT_ONCE:
            embed(job, squares)
            squares = {}
    embed(job, squares)
    return features.load(job.db, job.workers.extractor, by_picture)
