"""One pass over some events."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from ..catalog import contents, events, files, notices, skipped
from ..catalog.database import trial
from ..deciding import book
from ..errors import SemsyncError
from ..hosts.plugins import Plugins
from ..records import Change, EventReport, Notice, Skipped, State, Work
from . import galleries, publishing
from .ingest import ingest
from .job import Job
from .method_options import admit
from .settings import Progress, Settings
from .sources import Refusal, Source
from .updating import update
from .workers import Workers


@dataclass(frozen=True)
class Run:
    """Each stage asks the catalog what is left to do, so an interrupted run needs no recovery."""

    db: Database
    settings: Settings
    workers: Workers
    plugins: Plugins
    progress: Progress
    _told: set[tuple[int, str]] = field(default_factory=set)  # the settings that have become an event's decisions

    def sync(self, sources: Sequence[Source], patient: bool = False) -> list[EventReport]:
        """A watcher is `patient`: it waits for the reference to arrive, and names a refused event itself."""
        jobs, online, refused = [], {}, []
        for source in sources:
            try:
                survey = source.survey(self.progress)
            except Refusal as refusal:
                if patient:
                    raise
                refused.append(_refusal(source.path, str(refusal)))
                continue
            if survey is None:
                continue
            jobs.append(job := self._job(survey.event))
            notices.replace(self.db, job.event.path, "folder", survey.problems)
            if survey.listing:
                admit(self.settings.method, job.event.name, len(survey.listing.stamps))
                ingest(job, survey.listing)
                source.read_corrections(job, survey.listing)
                online[job.event.id] = source
        ready = [job for job in jobs if job.event.id in online]
        choices, dry_run, changes = self._choices(ready, patient), self.plugins.outputs.dry_run, {}
        for job, own in [] if dry_run else zip(ready, choices, strict=True):
            for kind, value in own.items():
                events.decide(self.db, job.event, kind, value)
                self._told.add((job.event.id, kind))
        for job, own in zip(ready, choices, strict=True):
            update(job, own if dry_run else {})
            with trial(self.db) if dry_run else nullcontext():
                event = events.get(self.db, job.event.id)
                changes[event.id] = publishing.publish(self.db, event, online[event.id], self.plugins, self.progress)
        if any(job.work.solved for job in jobs):
            contents.prune(self.db)
        reports = [_report(job, *changes.get(job.event.id, ([], [])), job.event.id not in changes) for job in jobs]
        return reports + refused

    def solve(self, event: events.Event) -> Work:
        """Bring an event's results in line with its decisions, from the files as catalogued. No source is asked."""
        update(job := self._job(event))
        return job.work

    def _choices(self, jobs: Sequence[Job], patient: bool) -> list[dict[str, Any]]:
        """What the settings decide for each event: once, so that a watcher undoes no later decision."""
        reference, granularity = self.settings.reference, self.settings.granularity
        waiting = [job for job in jobs if reference is not None and (job.event.id, "reference") not in self._told]
        fitting, causes = _fitting(waiting, reference) if reference else (waiting, {})
        if causes and not patient:
            raise SemsyncError(next(iter(causes.values())))
        for event in (job.event for job in jobs):
            problems = [(State.PENDING, event.path, causes[event.id])] if event.id in causes else []
            notices.replace(self.db, event.path, "reference", problems)
        return [
            ({"reference": reference or None} if job in fitting else {})
            | ({"granularity": granularity} if granularity and (job.event.id, "granularity") not in self._told else {})
            for job in jobs
        ]

    def _job(self, event: events.Event) -> Job:
        return Job(self.db, event, self.settings, self.workers, self.progress)


def _refusal(folder: Path, cause: str) -> EventReport:
    notice = Notice(folder.name, State.FAILED, folder, cause)
    return EventReport(folder.name, folder, 0, False, False, [], Work(), notices=[notice])


def _fitting(jobs: Sequence[Job], reference: str) -> tuple[list[Job], dict[int, str]]:
    """Those that can take this reference; and by event id, what is wrong with it."""
    entries = [files.entries(job.db, job.event) for job in jobs]
    named = [job for job, own in zip(jobs, entries, strict=True) if galleries.named(own, reference)]
    if not named:
        dated = {galleries.label(e) for own in entries for e in own if e.metadata.recorded_s is not None}
        choices = ", ".join(f'"{label}"' for label in sorted(dated)) or "none has a dated photo"
        return [], {j.event.id: f'No gallery fits the reference "{reference}". The galleries: {choices}.' for j in jobs}
    causes = {job.event.id: book.objection(job.db, job.event, reference, job.workers) for job in named}
    return [job for job in named if not causes[job.event.id]], {n: cause for n, cause in causes.items() if cause}


def _report(job: Job, changes: list[Change], problems: list[notices.Problem], offline: bool) -> EventReport:
    event = events.get(job.db, job.event.id)
    unread = [Skipped(event.path / path, cause) for path, (_, cause) in skipped.every(job.db, event).items()]
    unsaved = [Notice(event.name, *problem) for problem in problems]  # a dry run stores none
    named = {file.path for file in unread}
    said = [n for n in dict.fromkeys(notices.every(job.db, event.path, waiting=False) + unsaved) if n.path not in named]
    count = files.count(job.db, event)
    return EventReport(event.name, event.path, count, event.anchored, offline, unread, job.work, changes, said)
