"""Asking the method for an event's offsets, unless it has lately been given just the same."""

import hashlib
from dataclasses import fields
from importlib.metadata import version

from ..catalog import estimates
from ..clocks.status import Solution
from ..matching.connections import Connection
from . import methods
from .evidence import Evidence
from .job import Job


def estimate(job: Job, evidence: Evidence) -> tuple[Solution, list[Connection]]:
    if not evidence.clocks:
        return Solution([], 0, True, None), []
    digest = _digest(job, evidence)
    found = estimates.load(job.db, job.event, digest) or methods.load(job.settings.method).estimate(job, evidence)
    if job.complete:
        estimates.save(job.db, job.event, digest, *found)
    return found


def _digest(job: Job, evidence: Evidence) -> str:
    """Of all that a method may read. Paths, and what was said about sub-events, are not among it."""
    files = [(e.id, e.sha256, e.at_s, e.gallery_id, *vars(e.metadata).values()) for e in evidence.entries]
    given = version("semsync"), job.settings.method, job.settings.method_options, evidence.clocks, files
    digest = hashlib.sha256(repr(given).encode())
    for field in fields(evidence.shots):
        digest.update(getattr(evidence.shots, field.name).tobytes())
    return digest.hexdigest()
