"""Finding an event's matches, computing only what the catalog does not hold yet."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from ..catalog import features
from ..catalog.files import Entry
from ..matching import shortlist, sift, verification
from ..matching.connections import connect
from ..shots import Matches, Shots
from . import reading, tasks, threads
from .job import Job
from .machine import Machine

_PAIRS_AT_ONCE = 1024  # whose keypoints are loaded together, and whose verdicts are stored together


def match(job: Job, shots: Shots, entries: Sequence[Entry]) -> Matches:
    """`entries` are the files behind `shots`.

    Only today's shortlist counts, not all that was ever verified, so the order of arrival leaves no trace.
    """
    with threads.side_by_side(job.workers.cores) as spread:
        matches = shortlist.look_alikes(shots, spread)
    chosen = shortlist.closer_look(shots, matches, connect(shots, matches, shots.clock))
    ends = [sorted((entries[matches.first[i]], entries[matches.second[i]]), key=lambda e: e.picture) for i in chosen]
    pairs = [(a.picture_id, b.picture_id) for a, b in ends]
    verdicts = features.load_matches(job.db, verification.MATCHER, {a for a, _ in pairs})
    wanted = sorted(set(pairs) - verdicts.keys())
    pictures = {picture for pair in wanted for picture in pair}
    extract(job, sift.EXTRACTOR, _keypoints, [entry for entry in entries if entry.picture_id in pictures])
    found = job.track("Comparing views", _verify(job, wanted), len(wanted))
    while new := dict(islice(found, _PAIRS_AT_ONCE)):
        features.save_matches(job.db, verification.MATCHER, new)
        job.work.verified += len(new)
        verdicts |= new
    matches.cells[chosen] = [verdicts.get(pair, (0, 0))[1] for pair in pairs]
    return matches


def extract(job: Job, extractor: str, describer: reading.Describer, entries: Iterable[Entry]) -> None:
    """Store what `describer` makes of each picture's file under the name `extractor`, unless the catalog has it."""
    source = {entry.picture_id: entry for entry in entries}
    wanted = features.missing(job.db, extractor, sorted(source))
    describe = partial(reading.describe, job.workers, describer, job.source)

    def described() -> Iterator[tuple[int, bytes | None]]:  # it starts once the stage has been announced
        yield from zip(wanted, job.workers.fetch(describe, [source[picture] for picture in wanted]), strict=True)

    for picture, data in job.track("Looking closer", described(), len(wanted)):
        if data is None:
            job.complete = False
        else:
            features.save(job.db, extractor, {picture: data})
            job.work.extracted += 1


def _verify(job: Job, pairs: Sequence[features.Pair]) -> Iterator[tuple[features.Pair, tuple[int, int]]]:
    batches = (zip(*batch, strict=True) for batch in job.workers.batches(_with_keypoints(job, pairs)))
    for keys, found in job.workers.compute(_verdicts, ((keys, keypoints) for keys, keypoints in batches)):
        yield from zip(keys, found, strict=True)


def _keypoints(machine: Machine, data: bytes) -> bytes:
    return machine.isolated(tasks.keypoints, data)


def _verdicts(machine: Machine, batch: Sequence[tuple[bytes, bytes]]) -> list[tuple[int, int]]:
    return tasks.verify(machine.device, batch)


def _with_keypoints(job: Job, pairs: Sequence[features.Pair]) -> Iterator[tuple[features.Pair, tuple[bytes, bytes]]]:
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        chunk = pairs[start : start + _PAIRS_AT_ONCE]
        stored = features.load(job.db, sift.EXTRACTOR, {picture for pair in chunk for picture in pair})
        yield from (((a, b), (stored[a], stored[b])) for a, b in chunk if a in stored and b in stored)
