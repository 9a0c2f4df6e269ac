"""Giving each picture its look."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from ..catalog import features
from ..catalog.files import Entry
from . import reading, tasks
from .decoding import Reading, Square
from .job import Job


def embed(job: Job, decoded: Iterable[Mapping[int, Square]]) -> None:
    """Embed those of the pictures that have no look yet, while more are being decoded."""
    batches = ((None, batch) for batch in job.workers.batches(_wanted(job, decoded)))
    for _, looks in job.workers.compute(tasks.embed, batches):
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
    embed(job, _decoded_again(job, wanted))
    return features.load(job.db, job.workers.extractor, by_picture)


def _wanted(job: Job, decoded: Iterable[Mapping[int, Square]]) -> Iterator[tuple[int, Square]]:
    begun: set[int] = set()  # two files may hold one picture, whose look is still on its way
    for squares in filter(None, decoded):
        for picture in features.missing(job.db, job.workers.extractor, squares):
            if not begun:
                job.workers.load()  # on this thread, so that the workers go on decoding
            if picture not in begun:
                begun.add(picture)
                yield picture, squares[picture]


def _decoded_again(job: Job, wanted: Mapping[str, Sequence[Entry]]) -> Iterator[dict[int, Square]]:
    readings = job.workers.fetch(partial(reading.read, job.workers, (), ()), [job.source.file(path) for path in wanted])
    for own, found in job.track("Describing scenes", zip(wanted.values(), readings, strict=True), len(wanted)):
        if isinstance(found, Reading) and found.content and own[0].file_sha256 == found.sha256:
            # A newer decoder may give other pixels, and so another digest.
            at = {None: found.content.picture} | dict(found.content.frames)
            digests = (e.picture if e.picture in found.squares else at.get(e.at_s, at[None]) for e in own)
            yield {entry.picture_id: found.squares[digest] for entry, digest in zip(own, digests, strict=True)}
        else:
            job.complete = False
