"""Finding where clips overlap by their sound, computing only what the catalog does not hold yet.

The modules for sound are imported late: their part of SciPy takes a second, and most events need none of it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from ..catalog import sounds
from ..catalog.files import Entry
from ..errors import UnreadableFile
from . import decoding, scan
from .job import Job
from .machine import Machine
from .workers import Workers

_PAIRS_A_COMMIT = 32


@dataclass(frozen=True)
class Overlap:
    first: Entry
    second: Entry
    lag_s: float  # the second clip starts this long after the first
    length_s: float  # how long they sound alike
    live: bool  # they share something other than music, which might have been played twice
    copy: bool = False  # one recording, re-encoded or trimmed, and not two cameras. Never live


def overlaps(job: Job, pairs: Sequence[tuple[Entry, Entry]]) -> list[Overlap]:
    """Those of `pairs` that sound alike at exactly one lag, in the order and the direction given."""
    from ..matching.sound_alignment import MATCHER
    from ..matching.sound_prints import EXTRACTOR

    pairs = [(a, b) for a, b in pairs if not (a.previewed or b.previewed)]
    keys = [(min(a.sha256, b.sha256), max(a.sha256, b.sha256)) for a, b in pairs]
    verdicts = sounds.load_matches(job.db, MATCHER, {a for a, _ in keys})
    wanted = sorted(set(keys) - verdicts.keys())
    contents = {sha256 for key in wanted for sha256 in key}
    audible = _listen(job, EXTRACTOR, (entry for pair in pairs for entry in pair if entry.sha256 in contents))
    wanted = [key for key in wanted if audible.issuperset(key)]
    compared = job.track(
        "Comparing sound", job.workers.compute(_compare, _with_prints(job, EXTRACTOR, wanted)), len(wanted)
    )
    while new := dict(islice(compared, _PAIRS_A_COMMIT)):
        sounds.save_matches(job.db, MATCHER, new)
        verdicts |= new
    return [
        Overlap(a, b, found[0] if a.sha256 == key[0] else -found[0], *found[1:])
        for (a, b), key in zip(pairs, keys, strict=True)
        if (found := verdicts.get(key))
    ]


def _listen(job: Job, extractor: str, entries: Iterable[Entry]) -> set[str]:
    """Store the prints that the catalog lacks. Returns the contents that have one."""
    source = {entry.sha256: (job.source.file(entry.path), entry.stamp) for entry in entries}
    audible = sounds.audible(job.db, extractor, source)
    wanted = sorted(source.keys() - audible.keys())
    found = job.workers.fetch(partial(_print, job.workers), [source[sha256] for sha256 in wanted])
    for sha256, data in job.track("Listening", zip(wanted, found, strict=True), len(wanted)):
        if isinstance(data, UnreadableFile):
            job.complete = False
        else:
            sounds.save(job.db, extractor, sha256, data)
            audible[sha256] = data is not None
    return {sha256 for sha256, heard in audible.items() if heard}


def _print(workers: Workers, file: tuple[Path, str]) -> bytes | UnreadableFile | None:
    """None if there is nothing to hear, and a problem if another try may go better."""
    path, stamp = file
    found = None
    try:
        if scan.stamp_at(path) == stamp:
            with workers.handed(path) as upload:
                found = workers.isolated(decoding.sound_print, upload)
    except UnreadableFile as problem:
        if problem.passing:
            return problem.with_traceback(None)
    if scan.stamp_at(path) != stamp:
        return UnreadableFile("it changed while it was read", passing=True)
    return found


def _with_prints(
    job: Job, extractor: str, keys: Iterable[tuple[str, str]]
) -> Iterator[tuple[tuple[str, str], tuple[bytes, bytes]]]:
    for a, b in keys:
        stored = sounds.load(job.db, extractor, {a, b})
        yield (a, b), (stored[a], stored[b])


def _compare(_: Machine, stored: tuple[bytes, bytes]) -> sounds.Found | None:
    from ..matching.sound_alignment import align
    from ..matching.sound_prints import Print

    found = align(Print.from_bytes(stored[0]), Print.from_bytes(stored[1]))
    return astuple(found) if found else None
