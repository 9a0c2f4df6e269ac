"""Bringing the catalog's files in line with their source."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from ..catalog import contents, files, galleries, skipped
from ..catalog.database import writing
from ..catalog.known import KnownContents
from ..errors import UnreadableFile
from . import embedding
from .decoding import Reading, Square
from .job import Job
from .reading import preview, read
from .redating import redate
from .scan import Listing, size_in

_FILES_A_COMMIT = 64


def ingest(job: Job, listing: Listing) -> None:
    """Read what is new or changed, and drop what has gone. New pictures are embedded while their pixels are at hand."""
    db, event = job.db, job.event
    known = {entry.path: entry for entry in files.entries(db, event)}
    problems: dict[str, tuple[str | None, str]] = {path: (None, cause) for path, cause in listing.problems.items()}
    unreadable = skipped.every(db, event)
    problems |= {path: old for path, old in unreadable.items() if listing.stamps.get(path, "") == old[0]}
    outdated = contents.outdated(db, event)
    current = {path: entry.stamp for path, entry in known.items() if path not in outdated}
    changed = [
        path
        for path, stamp in listing.stamps.items()
        if path not in problems and path not in listing.pending and current.get(path) != stamp
    ]
    gone: dict[int, list[int]] = defaultdict(list)  # file ids by picture: one that turns up elsewhere was renamed
    for entry in known.values():
        if entry.path not in listing.stamps and not listing.hides(entry.path):
            gone[entry.picture_id].append(entry.id)

    spoilt: list[int] = []

    def catalogue(readings: Iterator[Reading | UnreadableFile]) -> Iterator[dict[int, Square]]:
        tracked = job.track("Reading photos", zip(changed, readings, strict=True), len(changed))
        while chunk := list(islice(tracked, _FILES_A_COMMIT)):
            squares: dict[int, Square] = {}
            with writing(db):
                for path, reading in chunk:
                    if isinstance(reading, UnreadableFile):
                        problems[path] = (None if reading.passing else listing.stamps[path], str(reading))
                        spoilt.extend([known[path].id] if path in known and not reading.passing else [])
                        continue
                    if reading.content:
                        contents.add(db, reading.content)
                    picture_id = contents.picture_of(db, reading.sha256)
                    squares |= {contents.picture_id(db, digest): square for digest, square in reading.squares.items()}
                    file_id = known[path].id if path in known else gone[picture_id].pop(0) if gone[picture_id] else None
                    files.put(db, event, path, listing.stamps[path], reading.sha256, file_id)
            job.work.read += len(chunk)
            yield squares

    if changed:
        with closing(KnownContents(db)) as hashes:
            arrivals = any(path not in known and path not in unreadable for path in changed)
            embedding.embed(job, catalogue(_readings(job, listing, changed, hashes, arrivals)))

    # A file that is yet to be read may be the new name of one that has gone.
    unread = listing.pending | {path for path in changed if path in problems and problems[path][0] is None}
    sizes = {size_in(listing.stamps[path]) for path in unread}
    awaited = {entry.id for entry in known.values() if size_in(entry.stamp) in sizes}
    removed = spoilt + [file_id for file_ids in gone.values() for file_id in file_ids if file_id not in awaited]
    job.work.removed = len(removed)
    problems |= {path: (None, cause) for path, cause in redate(job, listing).items()}
    with writing(db):
        files.remove(db, removed)
        galleries.tidy(db, event)
        skipped.replace(db, event, problems)


def _readings(
    job: Job, listing: Listing, paths: list[str], hashes: KnownContents, arrivals: bool
) -> Iterator[Reading | UnreadableFile]:
    video_sizes, source = contents.video_sizes(job.db), job.source

    def errand(path: str) -> Reading | UnreadableFile:
        if path in listing.metadata:
            return preview(job.workers, hashes, source.file(path), listing.metadata[path])
        return read(job.workers, hashes, video_sizes, source.file(path))

    readings = job.workers.fetch(errand, paths)
    if arrivals:  # they will need the solver, whose imports take seconds in which the other cores can decode
        from . import methods

        methods.load(job.settings.method)
    yield from readings
