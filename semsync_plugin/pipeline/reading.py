"""Getting at a file's pictures. The functions here run on threads, and leave all that may crash to a worker process."""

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
from .decoding import Reading
from .sources import Source
from .workers import Workers


def read(workers: Workers, hashes: Container[str], sizes: Container[int], path: Path) -> Reading | UnreadableFile:
    """`hashes` are the contents that need no decoding, and `sizes` those of the videos among them."""
    try:
        if not photos.is_video(path):
            data = photos.read_bytes(path)
            sha256 = hashlib.sha256(data).hexdigest()
            return Reading(sha256) if sha256 in hashes else workers.isolated(decoding.photo, data, sha256)
        # Hashing takes long, so it comes first only where it is likely to save the decoding.
        stamp = scan.stamp_at(path)
        hashed = workers.isolated(decoding.sha256_of, path) if stamp and scan.size_in(stamp) in sizes else ""
        reading = Reading(hashed) if hashed in hashes else workers.isolated(decoding.clip, path, hashed)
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
        data = photos.read_bytes(path)
        if (key := preview_key(hashlib.sha256(data).hexdigest(), metadata)) in hashes:
            return Reading(key)
        found = workers.isolated(decoding.photo, data, key)
    except UnreadableFile as problem:
        return problem.with_traceback(None)
    return replace(found, content=found.content and replace(found.content, metadata=metadata))


def describe(workers: Workers, describer: Callable[[bytes], bytes], source: Source, entry: Entry) -> bytes | None:
    """What `describer` makes of the picture's file; None if that is no longer what was catalogued."""
    try:
        data = _picture(workers, source.file(entry.path), entry)
        return None if data is None else describer(data)
    except UnreadableFile:
        return None


def _picture(workers: Workers, path: Path, entry: Entry) -> bytes | None:
    if photos.is_video(path):
        unchanged = scan.stamp_at(path) == entry.stamp
        return workers.isolated(decoding.frame, path, entry.at_s, entry.picture) if unchanged else None
    data = photos.read_bytes(path)
    if not entry.has_bytes(hashlib.sha256(data).hexdigest()):
        return None
    if formats.identify(data) in formats.PLAIN:  # its first reading has shown that it harms no decoder
        return data
    try:
        return workers.isolated(decoding.still, data)
    except UnreadableFile as problem:
        if problem.passing:
            raise
        return workers.isolated(decoding.still, data, looks.SIDE_PX // 2)  # only its thumbnail is whole
