"""Finding an event's matches, computing only what the catalog does not hold yet."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ..catalog import features
from ..catalog.files import Entry
from ..matching import shortlist, sift, verification
from ..matching.connections import connect
from ..shots import Matches, Shots
from . import reading, tasks
from .job import Job

_PAIRS_AT_ONCE = 1024


def match(job: Job, shots: Shots, entries: Sequence[Entry]) -> Matches:
    """`entries` are the files behind `shots`.

    Only today's shortlist counts, not all that was ever verified, so the order of arrival leaves no trace.
    """
    matches = shortlist.look_alikes(shots)
    chosen = shortlist.closer_look(shots, matches, connect(shots, matches, shots.clock))
    ends = [sorted((entries[matches.first[i]], entries[matches.second[i]]), key=lambda e: e.picture) for i in chosen]
    pairs = [(a.picture_id, b.picture_id) for a, b in ends]
    verdicts = features.load_matches(job.db, verification.MATCHER, {a for a, _ in pairs})
    wanted = sorted(set(pairs) - verdicts.keys())
    pictures = {picture for pair in wanted for picture in pair}
    extract(job, sift.EXTRACTOR, tasks.keypoints, [entry for entry in entries if entry.picture_id in pictures])
    chunks = [wanted[start : start + _PAIRS_AT_ONCE] for start in range(0, len(wanted), _PAIRS_AT_ONCE)]
    for chunk in job.track("Comparing views", chunks, len(chunks)):
        verdicts |= _verify(job, chunk)
    matches.cells[chosen] = [verdicts.get(pair, (0, 0))[1] for pair in pairs]
    return matches


def extract(job: Job, extractor: str, describer: Callable[[bytes], bytes], entries: Iterable[Entry]) -> None:
    """Store what `describer` makes of each picture's file under the name `extractor`, unless the catalog has it."""
    source = {entry.picture_id: entry for entry in entries}
    wanted = features.missing(job.db, extractor, sorted(source))
    describe = partial(reading.describe, job.workers, describer, job.source)
    found = job.workers.map(describe, [source[picture] for picture in wanted])
    for picture, data in job.track("Looking closer", zip(wanted, found, strict=True), len(wanted)):
        if data is None:
            job.complete = False
        else:
            features.save(job.db, extractor, {picture: data})
            job.work.extracted += 1


def _verify(job: Job, pairs: Sequence[features.Pair]) -> dict[features.Pair, tuple[int, int]]:
    stored = features.load(job.db, sift.EXTRACTOR, {picture for pair in pairs for picture in pair})
    batches = job.workers.batches([(a, b) for a, b in pairs if a in stored and b in stored])
    keypoints = ([(stored[a], stored[b]) for a, b in batch] for batch in batches)
    verdicts: dict[features.Pair, tuple[int, int]] = {}
    for batch, found in zip(
        batches, job.workers.map(partial(tasks.verify, job.workers.device), keypoints), strict=True
    ):
        verdicts |= dict(zip(batch, found, strict=True))
    features.save_matches(job.db, verification.MATCHER, verdicts)
    job.work.verified += len(verdicts)
    return verdicts
