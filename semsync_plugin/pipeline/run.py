"""One pass over some events."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from ..catalog import events, files, ledger, notices, results, sidecars
from ..catalog.database import trial
from ..errors import SemsyncError
from ..hosts import albums
from ..hosts.plugins import Plugins
from ..records import Change, EventReport, Notice, Skipped, State, Work
from . import corrections, galleries, publishing, scan
from . import folders as event_folders
from .ingest import ingest
from .job import Job
from .method_options import admit
from .settings import Progress, Settings
from .solving import solve
from .workers import Workers

_FORGET = 'If they are gone for good: semsync undo "{name}", then semsync forget "{name}"'
_OFFLINE = f"it looks empty, as if its drive were offline, so the catalog keeps its files. {_FORGET}"
_MISSING = f"it was deleted or moved away. The catalog and the albums keep its files, should it come back. {_FORGET}"
_STRAY = (
    "it is an album folder that Semsync wrote, or a copy of one, so nothing in it is read. "
    f"Move any new photos out of it, or delete its hidden {scan.MARKER} file to have all of it read"
)


@dataclass(frozen=True)
class Run:
    """Each stage asks the catalog what is left to do, so an interrupted run needs no recovery."""

    db: Database
    settings: Settings
    workers: Workers
    plugins: Plugins
    progress: Progress
    upload_roots: Sequence[Path]  # those whose sub-folders are events

    def sync(self, folders: Sequence[Path], whole: Mapping[str, str] | None = None) -> list[EventReport]:
        """The watcher gives `whole`, the stamps of the files that have stopped changing; others are left for later."""
        jobs, online, refused = [], [], []
        for folder in [] if self.upload_roots else folders:
            if cause := self._overlap(folder, folders):
                raise SemsyncError(cause)
        for folder in folders:
            if cause := self._overlap(folder):
                if whole is not None:
                    raise SemsyncError(cause)  # the watcher names it, and tries again
                refused.append(_refusal(folder, cause))
                continue
            listing, trouble = self._listing(folder)
            event = events.at(self.db, folder) if trouble else _event(self.db, folder, listing)
            if event is None:
                if trouble and trouble[0] is State.FAILED:
                    raise SemsyncError(f"Cannot read the folder {folder}: {trouble[2]}.")
                continue  # it was renamed, and has just been found under its new name
            if trouble and trouble[0] is State.MISSING and not files.count(self.db, event):
                events.remove(self.db, event)  # such as a "New folder" that has got its real name
                continue
            jobs.append(job := Job(self.db, event, self.settings, self.workers, self.progress))
            if not trouble and listing.blank and files.count(self.db, event):
                trouble = State.OFFLINE, folder, _OFFLINE.format(name=event.name)
            notices.replace(self.db, folder, "folder", [trouble] if trouble else _strays(self.db, folder, listing))
            if not trouble:
                if whole is None:
                    notices.replace(self.db, folder, "waiting", [])
                else:
                    listing.pending = {path for path, stamp in listing.stamps.items() if whole.get(path) != stamp}
                admit(self.settings.method, event.name, len(listing.stamps))
                ingest(job, listing)
                corrections.read(job, files.entries(self.db, event), listing)
                online.append(job)
        decisions = _choices(online, self.settings, patient=whole is not None)
        dry_run, changes = self.plugins.outputs.dry_run, {}
        for job, own in [] if dry_run else zip(online, decisions, strict=True):
            for kind, value in own.items():
                events.decide(self.db, job.event, kind, value)
        for job, own in zip(online, decisions, strict=True):
            _update(job, {kind: value for kind, value in own.items() if value is not None})
            with trial(self.db) if dry_run else nullcontext():
                changes[job.event.id] = publishing.publish(self.db, events.get(self.db, job.event.id), self.plugins)
        if any(job.work.solved for job in jobs):
            files.prune(self.db)
        reports = [_report(job, *changes.get(job.event.id, ([], [])), job.event.id not in changes) for job in jobs]
        return reports + refused

    def _overlap(self, folder: Path, given: Sequence[Path] = ()) -> str | None:
        """Why the folder cannot become an event: two events that share files would fight over their sidecars."""
        if (own := events.at(self.db, folder)) and files.count(self.db, own):
            return None
        for event in events.every(self.db):
            if (relation := _nesting(folder, event.path)) and files.count(self.db, event):
                if not own and _moved(self.db, self._scan(folder)):
                    break
                fix = "If each of its sub-folders is an event, use --each. " if event.path.parent == folder else ""
                return (
                    f'{folder} {relation} the event "{event.name}" ({event.path}), and events cannot overlap. '
                    f'{fix}To replace that event: semsync forget "{event.name}"'
                )
        for other in given:
            if relation := _nesting(folder, other):
                return f"{folder} {relation} {other}, and events cannot overlap. Name only one of them, or use --each."
        return None

    def _scan(self, folder: Path) -> scan.Listing:
        try:
            return scan.scan(folder, self.plugins.outputs.albums)
        except OSError:
            return scan.Listing()

    def _listing(self, folder: Path) -> tuple[scan.Listing, notices.Problem | None]:
        event = events.at(self.db, folder)
        try:
            listing = scan.scan(folder, self.plugins.outputs.albums)
        except FileNotFoundError:
            deleted = folder.parent in self.upload_roots and event_folders.has_events(folder.parent)
            state, cause = (State.MISSING, _MISSING) if deleted else (State.OFFLINE, _OFFLINE)
            return scan.Listing(), (state, folder, cause.format(name=event and event.name))
        except OSError as error:
            if not event and folder.parent in self.upload_roots:
                events.add(self.db, folder)  # to report it by, and go on with the others
            return scan.Listing(), (State.FAILED, folder, error.strerror or str(error))
        return listing, None


def _event(db: Database, folder: Path, listing: scan.Listing) -> events.Event:
    if event := events.at(db, folder):
        return event
    return events.move(db, event, folder) if (event := _moved(db, listing)) else events.add(db, folder)


def _moved(db: Database, listing: scan.Listing) -> events.Event | None:
    """A folder that has gone, and whose files lie here under the same names and sizes, was moved or renamed."""
    here = {(path, scan.size_in(stamp)) for path, stamp in listing.stamps.items()}
    for event in events.every(db):
        if not event.path.exists():
            there = {(entry.path, scan.size_in(entry.stamp)) for entry in files.entries(db, event)}
            if len(there & here) > len(there) / 2:
                return event
    return None


def _strays(db: Database, folder: Path, listing: scan.Listing) -> list[notices.Problem]:
    """Album folders outside every albums folder. One that held other things already has no marker to say so."""
    roots = ledger.places(db, albums.NAME) if listing.marked else []
    marked = [folder / path for path in listing.marked]
    return [(State.SKIPPED, path, _STRAY) for path in marked if not any(map(path.resolve().is_relative_to, roots))]


def _nesting(folder: Path, other: Path) -> str | None:
    return "contains" if folder in other.parents else "lies inside" if other in folder.parents else None


def _refusal(folder: Path, cause: str) -> EventReport:
    notice = Notice(folder.name, State.FAILED, folder, cause)
    return EventReport(folder.name, folder, 0, False, False, [], Work(), notices=[notice])


def _choices(jobs: Sequence[Job], settings: Settings, patient: bool) -> list[dict[str, Any]]:
    """Each event's decisions, with the settings' on top. The `patient` watcher waits for the reference."""
    fitting = [] if settings.reference is None else list(jobs)
    unfit = None
    if settings.reference:
        entries = [files.entries(job.db, job.event) for job in jobs]
        fitting = [job for job, own in zip(jobs, entries, strict=True) if galleries.named(own, settings.reference)]
        if jobs and not fitting:
            dated = {galleries.label(e) for own in entries for e in own if e.metadata.recorded_s is not None}
            choices = ", ".join(f'"{label}"' for label in sorted(dated)) or "none has a dated photo"
            unfit = f'No gallery fits the reference "{settings.reference}". The galleries: {choices}.'
    if unfit and not patient:
        raise SemsyncError(unfit)
    for job in jobs:
        notices.replace(job.db, job.event.path, "reference", [(State.PENDING, job.event.path, unfit)] if unfit else [])
    return [
        events.decisions(job.db, job.event)
        | ({"reference": settings.reference or None} if job in fitting else {})
        | ({} if settings.granularity is None else {"granularity": settings.granularity})
        for job in jobs
    ]


def _update(job: Job, decisions: Mapping[str, Any]) -> None:
    entries, by_hand = files.entries(job.db, job.event), sidecars.corrections(job.db, job.event)
    state = (
        version("semsync"),
        job.settings.method,
        job.settings.method_options,
        job.settings.model and job.workers.extractor,
        sorted(decisions.items()),
        sorted(by_hand.items()),
        [(entry.id, entry.path, entry.sha256) for entry in entries],
    )
    digest = hashlib.sha256(repr(state).encode()).hexdigest()
    if digest != job.event.solved_for:
        found = solve(job, entries, decisions.get("reference"), decisions.get("granularity", 1.0), by_hand)
        results.save(job.db, job.event, found, digest if job.complete else None)
        job.work.solved = True


def _report(job: Job, changes: list[Change], problems: list[notices.Problem], offline: bool) -> EventReport:
    event = events.get(job.db, job.event.id)
    skipped = [Skipped(event.path / path, cause) for path, (_, cause) in files.skipped(job.db, event).items()]
    unsaved = [Notice(event.name, *problem) for problem in problems]  # a dry run stores none
    named = {file.path for file in skipped}
    said = [n for n in dict.fromkeys(notices.every(job.db, event.path, waiting=False) + unsaved) if n.path not in named]
    count = files.count(job.db, event)
    return EventReport(event.name, event.path, count, event.anchored, offline, skipped, job.work, changes, said)
