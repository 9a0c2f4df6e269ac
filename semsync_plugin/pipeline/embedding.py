"""Giving each picture its look."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from ..catalog import features
from ..catalog.files import Entry
from . import reading, tasks
from .decoding import Reading, Square
from .job import Job

_PICTURES_AT_ONCE = 64


def embed(job: Job, squares: Mapping[int, Square]) -> None:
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
    wanted: dict[str, list[Entry]] = defaultdict(list)  # a video is read once for all its frames
    for picture in features.missing(job.db, job.workers.extractor, by_picture):
        wanted[by_picture[picture].path].append(by_picture[picture])
    readings = job.workers.map(partial(reading.read, job.workers, (), ()), [job.source.file(path) for path in wanted])
    squares = {}
    for own, found in job.track("Describing scenes", zip(wanted.values(), readings, strict=True), len(wanted)):
        if isinstance(found, Reading) and found.content and own[0].has_bytes(found.sha256):
            # A newer decoder may give other pixels, and so another digest.
            at = {None: found.content.picture} | dict(found.content.frames)
            for entry in own:
                digest = entry.picture if entry.picture in found.squares else at.get(entry.at_s, at[None])
                squares[entry.picture_id] = found.squares[digest]
        else:
            job.complete = False
        if len(squares) >= _PICTURES_AT_ONCE:
            embed(job, squares)
            squares = {}
    embed(job, squares)
    return features.load(job.db, job.workers.extractor, by_picture)
