"""Getting at a file's pictures. These are errands for `Workers.fetch`, which leave all that may crash to a process."""

import hashlib
from collections.abc import Callable, Container
from dataclasses import replace
from pathlib import Path

from ..catalog.files import Entry, preview_key
from ..errors import UnreadableFile
from ..matching import looks
from ..media import formats, photos
from ..media.metadata import Metadata
from . import decoding, scan
from .decoding import Reading, Upload
from .machine import Machine
from .sources import Source
from .workers import Workers

Describer = Callable[[Machine, bytes], bytes]


def read(workers: Workers, hashes: Container[str], sizes: Container[int], path: Path) -> Reading | UnreadableFile:
    """`hashes` are the contents that need no decoding, and `sizes` those of the videos among them."""
    try:
        stamp, video = scan.stamp_at(path), photos.is_video(path)
        # Hashing comes first only where it may save the decoding. Otherwise the decoder does both in one reading.
        familiar = stamp and scan.size_in(stamp) in sizes if video else hashes
        with workers.handed(path) as upload:
            if not familiar:
                hashed = ""
            elif video and isinstance(upload, Path):
                hashed = workers.isolated(decoding.sha256_of, upload)  # it takes long, and a thread cannot be stopped
            else:
                hashed = hashlib.sha256(decoding.bytes_of(upload)).hexdigest()
            known = hashed and hashed in hashes
            decode = decoding.clip if video else decoding.photo
            reading = Reading(hashed) if known else workers.isolated(decode, upload, hashed)
        if scan.stamp_at(path) != stamp:
            raise UnreadableFile("it changed while it was being read", passing=True)
        return reading
    except UnreadableFile as problem:
        return problem.with_traceback(None)
    except MemoryError:
        return UnreadableFile(decoding.NO_MEMORY, passing=True)


def preview(workers: Workers, hashes: Container[str], path: Path, metadata: Metadata) -> Reading | UnreadableFile:
    """Like `read`, for a host's preview of a file that has this metadata."""
    try:
        with workers.handed(path) as upload:
            data = decoding.bytes_of(upload)
            if (key := preview_key(hashlib.sha256(data).hexdigest(), metadata)) in hashes:
                return Reading(key)
            found = workers.isolated(decoding.photo, data, key)
    except UnreadableFile as problem:
        return problem.with_traceback(None)
    return replace(found, content=found.content and replace(found.content, metadata=metadata))


def describe(workers: Workers, describer: Describer, source: Source, entry: Entry) -> bytes | None:
    """What `describer` makes of the picture's file; None if that is no longer what was catalogued."""
    try:
        video = photos.is_video(path := source.file(entry.path))
        with workers.handed(path) as upload:
            if not video:
                return workers.run(_describe_photo, describer, upload, entry.file_sha256)
            if scan.stamp_at(path) == entry.stamp:
                return workers.run(_describe_frame, describer, upload, entry.at_s, entry.picture)
    except UnreadableFile:
        pass
    return None


def _describe_frame(machine: Machine, describer: Describer, upload: Upload, at_s: float | None, picture: str) -> bytes:
    return describer(machine, machine.isolated(decoding.frame, upload, at_s, picture))


def _describe_photo(machine: Machine, describer: Describer, upload: Upload, sha256: str) -> bytes | None:
    data = decoding.bytes_of(upload)
    if hashlib.sha256(data).hexdigest() != sha256:
        return None
    if formats.identify(data) in formats.PLAIN:  # its first reading has shown that it harms no decoder
        return describer(machine, data)
    try:
        still = machine.isolated(decoding.still, data)
    except UnreadableFile as problem:
        if problem.passing:
            raise
        still = machine.isolated(decoding.still, data, looks.SIDE_PX // 2)  # only its thumbnail is whole
    return describer(machine, still)
