"""Which videos may have run at the same time, and what their sound then says."""

from collections.abc import Sequence

import numpy as np

from ..clocks.status import ClockStatus, Solution
from ..records import DOUBTED
from ..shots import Tie
from ..times import MINUTE
from . import listening
from .evidence import Evidence
from .job import Job

_SLACK_S = 2 * MINUTE  # beyond the estimates' own uncertainty
_GUESSES_A_CLIP = 8  # where a clock is in doubt, its clips are compared with those that look most like them
_COPY_LIKENESS = 0.7
_VOUCHED = (ClockStatus.REFERENCE, ClockStatus.TRUSTED, ClockStatus.MANUAL)


def ties(job: Job, evidence: Evidence, solution: Solution) -> list[Tie]:
    """`solution` is what the pictures alone say."""
    shots, entries = evidence.shots, evidence.entries
    frames: dict[int, list[int]] = {}
    for index in np.flatnonzero(shots.video).tolist():
        if entries[index].metadata.timed:
            frames.setdefault(entries[index].id, []).append(index)
    first = {number: own[0] for number, own in frames.items()}
    pairs = [(entries[a], entries[b]) for a, b in _plausible(evidence, solution, list(frames.values()))]
    return [
        Tie(first[o.first.id], first[o.second.id], o.lag_s + (o.second.at_s or 0) - (o.first.at_s or 0), o.live)
        for o in (listening.overlaps(job, pairs) if pairs else [])
        if not (o.copy and _alike(evidence, frames[o.first.id], frames[o.second.id]))
    ]


def _alike(evidence: Evidence, first: list[int], second: list[int]) -> bool:
    """A trimmed copy has its original's sound and pictures, and says nothing about a second clock."""
    if len({evidence.entries[own[0]].metadata.model for own in (first, second)} - {""}) > 1:
        return False
    return bool((evidence.shots.looks[first] @ evidence.shots.looks[second].T).max() >= _COPY_LIKENESS)


def _plausible(evidence: Evidence, solution: Solution, clips: Sequence[list[int]]) -> list[tuple[int, int]]:
    """Pairs of clips, each given by its first shot."""
    shots, first = evidence.shots, np.array([own[0] for own in clips], int)
    if len(set(shots.clock[first])) < 2:
        return []
    entries = [evidence.entries[index] for index in first]
    estimates = [solution.estimates[solution.split_off.get(index, shots.clock[index])] for index in first]
    start_s = np.array(
        [estimate.corrected(evidence.readings[e.id].time_s) for estimate, e in zip(estimates, entries, strict=True)]
    )
    end_s = start_s + [entry.metadata.duration_s or 0 for entry in entries]
    slack_s = np.array([2 * (estimate.uncertainty_s or 0) + _SLACK_S / 2 for estimate in estimates])
    vouched = np.array([estimate.status in _VOUCHED for estimate in estimates])
    doubted = np.array([estimate.status in DOUBTED for estimate in estimates])
    rejected = [sorted(pair) for pair in evidence.said.rejected]
    looks = np.array([shots.looks[own].mean(axis=0) for own in clips])
    found = set()
    for a in np.flatnonzero(~vouched):  # sound would move neither of two vouched clocks
        others = np.flatnonzero(shots.clock[first] != shots.clock[first[a]])
        apart_s = np.maximum(start_s[others] - end_s[a], start_s[a] - end_s[others])
        chosen = others[(apart_s <= slack_s[a] + slack_s[others]) & ~doubted[a] & ~doubted[others]]
        if doubted[a]:
            ranks = np.argsort(apart_s, kind="stable"), np.argsort(-looks[others] @ looks[a], kind="stable")
            chosen = others[np.concatenate([ranks[0][: _GUESSES_A_CLIP // 2], ranks[1][:_GUESSES_A_CLIP]])]
        found |= {(min(a, b), max(a, b)) for b in chosen if sorted((entries[a].id, entries[b].id)) not in rejected}
    return [(int(first[a]), int(first[b])) for a, b in sorted(found)]
