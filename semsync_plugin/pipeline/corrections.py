"""People's corrections: reading them from sidecars."""

import time
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from ..catalog import ledger, notices, sidecars
from ..catalog.files import Entry
from ..catalog.sidecars import Key, Reading
from ..errors import UnreadableFile
from ..hosts import albums
from ..hosts import sidecars as sidecar_files
from ..media import labels, xmp
from ..records import State
from ..text import printable
from ..times import HOUR, MINUTE, to_datetime, to_seconds
from . import scan
from .job import Job


def read(job: Job, entries: Sequence[Entry], listing: scan.Listing) -> None:
    """Bring the catalog in line with the sidecars, beside the originals and in albums. Only changed ones are read."""
    known, by_id = sidecars.readings(job.db, job.event), {entry.id: entry for entry in entries}
    written = {
        (int(row.key), row.place): row
        for plugin in (sidecar_files.NAME, albums.NAME)
        for row in ledger.rows(job.db, job.event.path, plugin)
        if row.key.isdigit() and int(row.key) in by_id
    }
    present = {
        (entry.id, ""): (job.event.path / f"{entry.path}.xmp", stamp)
        for entry in entries
        if (stamp := listing.sidecars.get(entry.path))
    }
    for key, row in written.items():
        if key[1] and (stamp := scan.stamp_at(path := sidecar_files.beside(row.path))):
            present[key] = path, stamp
    changes: dict[Key, Reading | None] = {
        key: None for key in known.keys() - present.keys() if _deleted(job, by_id[key[0]], written.get(key), known[key])
    }
    problems = []
    for key, (path, stamp) in present.items():
        old, state = known.get(key), written[key].state if key in written else {}
        ours_alone = (state.get("sidecar") or [""])[0] == stamp and not state.get("corrected")
        if (old and (old.path, old.stamp) == (printable(path), stamp)) or (ours_alone and not (old and old.corrected)):
            continue
        try:
            changes[key] = _reading(path, stamp, by_id[key[0]], state.get("times", []), old)
        except (UnreadableFile, OSError) as error:
            problems.append((State.SKIPPED, path, getattr(error, "strerror", None) or str(error)))
    sidecars.update(job.db, changes)
    notices.replace(job.db, job.event.path, "sidecars", problems)


def _deleted(job: Job, entry: Entry, row: ledger.Row | None, old: Reading) -> bool:
    """Deleting a sidecar takes its correction back. Renaming the photo or its album does not."""
    photo = row.path if row and row.place else job.event.path / entry.path
    return old.path == printable(sidecar_files.beside(photo)) and photo.exists() and not Path(old.path).exists()


def _reading(path: Path, stamp: str, entry: Entry, remembered: Sequence[str], old: Reading | None) -> Reading:
    packet, said = xmp.Packet(sidecar_files.read(path)), entry.metadata
    recorded = None if said.recorded_s is None else to_datetime(said.recorded_s, said.utc_offset_s)
    theirs = labels.correction(packet, recorded, remembered)
    if theirs and not recorded and _is_file_time(theirs, entry):
        theirs = None
    corrected = theirs.isoformat() if theirs else None
    ours = labels.label_of(mark).time if (mark := labels.mark_of(packet)) else None
    noticed_s = old.noticed_s if old and old.corrected == corrected else time.time()
    return Reading(printable(path), stamp, corrected, noticed_s, to_seconds(ours) if ours else None)


def _is_file_time(said: datetime, entry: Entry) -> bool:
    """darktable dates an undated photo by its file, in the computer's zone."""
    apart_s = to_seconds(said) - scan.modified_s_in(entry.stamp)
    return abs(apart_s) <= 15 * HOUR and (apart_s + 1) % (15 * MINUTE) <= 2
