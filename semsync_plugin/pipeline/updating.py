"""Solving an event again, if anything that its results depend on has changed."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from ..catalog import files, results
from ..catalog.events import Event
from ..deciding import standing
from ..deciding.anchors import Present
from ..matching import model
from .job import Job
from .method_options import MethodOptions
from .scan import Listing
from .settings import Progress, Settings
from .sources import Source


def update(job: Job, told: Mapping[str, Any] | None = None) -> None:
    """`told` is a reference or a granularity that goes before the stored one."""
    entries = files.entries(job.db, job.event)
    said = replace(standing.renew(job.db, job.event, Present(entries)), **told or {})
    state = (
        version("semsync"),
        job.settings.method,
        job.settings.method_options,
        job.settings.model and model.stamp(Path(job.settings.model)),
        said,
        [(entry.id, entry.path, entry.sha256) for entry in entries],
    )
    digest = hashlib.sha256(repr(state).encode()).hexdigest()
    # What stored work alone gave may lack a few closer looks, which the next run takes.
    provisional = f"{digest} so far" if isinstance(job.source, _Unread) else None
    if job.event.solved_for not in (digest, provisional or digest):
        from .solving import solve  # a run with no work loads no torch

        found = solve(job, entries, said)
        results.save(job.db, job.event, found, digest if job.complete else provisional, _stored(job.settings))
        job.work.solved = True


def from_stored_work(job: Job) -> None:
    job.source = _Unread()
    update(job)


def last_settings(db: Database, event: Event) -> Settings:
    """Those that the event was last solved with."""
    if not (stored := results.solved_with(db, event)):
        return Settings()
    method, options, device, folder = json.loads(stored)
    options = MethodOptions(**options | {"mrf_weights": tuple(options["mrf_weights"])})
    return Settings(method=method, method_options=options, device=device, model=folder and Path(folder))


def _stored(settings: Settings) -> str:
    folder = settings.model and str(Path(settings.model).absolute())
    return json.dumps([settings.method, asdict(settings.method_options), settings.device, folder])


class _Unread(Source):
    """No file can be opened, so no drive is woken and none is waited for."""

    def survey(self, progress: Progress) -> None:
        return None

    def file(self, path: str) -> Path:
        return Path(os.devnull, path)

    def read_corrections(self, job: Job, listing: Listing) -> None:
        pass
