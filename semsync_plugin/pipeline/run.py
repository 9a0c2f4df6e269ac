"""One pass over some events."""

import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from sqlite_utils import Database

from ..catalog import events, files, results
from ..errors import SemsyncError
from ..records import EventReport, Skipped
from . import galleries, scan
from .ingest import ingest
from .job import Job
from .settings import Progress, Settings
from .solving import solve
from .workers import Workers


def sync(
    db: Database, folders: Sequence[Path], settings: Settings, workers: Workers, progress: Progress
) -> list[EventReport]:
    """Each stage asks the catalog what is left to do, so an interrupted run needs no recovery."""
    jobs, offline = [], set()
    for folder in folders:
        try:
            listing = scan.scan(folder)
        except OSError as error:
            raise SemsyncError(f"Cannot read the folder {folder}: {error.strerror}.") from error
        job = Job(db, _event(db, folder, listing), settings, workers, progress)
        jobs.append(job)
        if listing.blank and files.entries(db, job.event):
            offline.add(folder)
        else:
            ingest(job, listing)
    _remember_choices(jobs, settings)
    for job in jobs:
        if job.event.path not in offline:
            _update(job)
    if any(job.work.solved for job in jobs):
        files.prune(db)
    return [_report(job, job.event.path in offline) for job in jobs]


def _event(db: Database, folder: Path, listing: scan.Listing) -> events.Event:
    if event := events.at(db, folder):
        return event
    # A folder that has gone, and whose files lie here under the same names and sizes, was moved or renamed.
    here = {(path, scan.size_in(stamp)) for path, stamp in listing.stamps.items()}
    for event in events.every(db):
        if not event.path.exists():
            there = {(entry.path, scan.size_in(entry.stamp)) for entry in files.entries(db, event)}
            if len(there & here) > len(there) / 2:
                return events.move(db, event, folder)
    return events.add(db, folder)


def _remember_choices(jobs: Sequence[Job], settings: Settings) -> None:
    if settings.reference:
        entries = [files.entries(job.db, job.event) for job in jobs]
        fitting = [job for job, own in zip(jobs, entries, strict=True) if galleries.named(own, settings.reference)]
        if not fitting:
            dated = {galleries.label(e) for own in entries for e in own if e.metadata.recorded_s is not None}
            choices = ", ".join(f'"{label}"' for label in sorted(dated)) or "none has a dated photo"
            raise SemsyncError(f'No gallery fits the reference "{settings.reference}". The galleries: {choices}.')
    else:
        fitting = [] if settings.reference is None else list(jobs)
    for job in fitting:
        events.decide(job.db, job.event, "reference", settings.reference or None)
    for job in jobs if settings.granularity is not None else []:
        events.decide(job.db, job.event, "granularity", settings.granularity)


def _update(job: Job) -> None:
    entries, decisions = files.entries(job.db, job.event), events.decisions(job.db, job.event)
    state = (
        version("semsync"),
        job.settings.method,
        job.settings.model and job.workers.extractor,
        sorted(decisions.items()),
        [(entry.id, entry.path, entry.sha256) for entry in entries],
    )
    digest = hashlib.sha256(repr(state).encode()).hexdigest()
    if digest != job.event.solved_for:
        found = solve(job, entries, decisions.get("reference"), decisions.get("granularity", 1.0))
        results.save(job.db, job.event, found, digest if job.complete else None)
        job.work.solved = True


def _report(job: Job, offline: bool) -> EventReport:
    event = events.get(job.db, job.event.id)
    skipped = [Skipped(event.path / path, cause) for path, (_, cause) in files.skipped(job.db, event).items()]
    return EventReport(event.name, event.path, files.count(job.db, event), event.anchored, offline, skipped, job.work)
