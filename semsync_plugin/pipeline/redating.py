"""Giving each file the time and place that its name, or a Takeout file beside it, adds to its content's."""

from pathlib import PurePosixPath

from ..catalog import events, files
from ..catalog.database import writing
from ..errors import UnreadableFile
from ..media import dating, photos, takeout
from ..text import printable
from . import scan
from .job import Job


def redate(job: Job, listing: scan.Listing) -> dict[str, str]:
    """Of the files that are new, renamed or have another Takeout file. Returns the causes for unreadable ones."""
    takeouts, problems, dates = listing.takeouts(), {}, []
    done = files.takeouts(job.db, job.event)
    keys = {path: f"{printable(name)}:{listing.json_files[name]}" for path, name in takeouts.items()}
    for path in (path for path, key in done.items() if key != keys.get(path, "") and path in listing.stamps):
        key: str | None = keys.get(path, "")
        metadata = dating.from_name(PurePosixPath(path).name, files.said_by_content(job.db, job.event, path))
        try:
            if key:
                data = photos.read_bytes(job.event.path / takeouts[path], takeout.MAX_BYTES + 1)
                metadata = dating.from_takeout(data, metadata)
        except UnreadableFile as problem:
            problems[printable(takeouts[path])], key = str(problem), None
            if problem.passing and done[path] is not None:  # what it said before still holds
                continue
        dates.append((path, metadata, key))
    if dates:
        with writing(job.db):
            for path, metadata, key in dates:
                files.date(job.db, job.event, path, metadata, key)
        job.event = events.get(job.db, job.event.id)
    return problems
