"""Matches, offsets and sub-events for the files that an event has now."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..catalog.files import Entry
from ..catalog.results import Placement, Results
from ..clocks.status import ClockStatus, Solution
from ..matching import looks
from ..matching.connections import Connection
from ..records import DOUBTED, PlacedBy
from ..subevents.segmentation import Timeline
from . import anchoring, estimating, evidence, instants, methods, overruling, regrouping, strays, timeline, verdicts
from .job import Job
from .said import Said


def solve(job: Job, entries: Sequence[Entry], said: Said) -> Results:
    found, stored_looks = evidence.load(job, entries, said)
    usable = [entry for entry in entries if entry.picture_id in stored_looks]
    method = methods.load(job.settings.method)
    solved, connections = _set_clocks(job, found)
    if anchoring.in_doubt(solved):
        apart, _ = evidence.load(job, entries, replace(said, same_moment=()))
        solved = anchoring.restored(solved, _set_clocks(job, apart)[0])
    solution, stretch_of = solved.solution, solved.stretch_of
    placed = timeline.place(overruling.as_witnesses(found), solution, stretch_of)
    galleries, placed = verdicts.describe(entries, found, solution, stretch_of, placed)
    placed, beside = _place_the_rest(usable, found, solution, placed, stored_looks)

    ordered = [e for e in usable if e.id in placed and e.id not in beside and placed[e.id].by is not PlacedBy.DAY]
    ordered.sort(key=lambda entry: (placed[entry.id].order_s, entry.picture))
    line = Timeline(
        np.array([placed[entry.id].order_s for entry in ordered]),
        looks.centred([stored_looks[entry.picture_id] for entry in ordered]),
        np.array([(entry.metadata.latitude, entry.metadata.longitude) for entry in ordered], float),
    )
    company = defaultdict(list)
    for number, lead in beside.items():
        company[lead].append(number)
    groups = method.split(job, ordered, line, said.granularity) if ordered else []
    subevents = [[n for index in group for n in (ordered[index].id, *company[ordered[index].id])] for group in groups]
    rank = {n: at for at, n in enumerate(n for entry in ordered for n in (entry.id, *company[entry.id]))}
    subevents = regrouping.regroup(subevents, said.merges, [beside.get(n, n) for n in said.splits], rank)
    names = regrouping.names(subevents, said.names)
    return Results(connections, galleries, placed, subevents, solution.anchored, names)


def _set_clocks(job: Job, found: evidence.Evidence) -> tuple[anchoring.Solved, list[Connection]]:
    solution, connections = estimating.estimate(job, found)
    solution = instants.guessed(found, solution)
    solution, stretch_of = overruling.as_set(found, solution, timeline.stretches(found, solution))
    return anchoring.Solved(found, solution, stretch_of), connections


def _place_the_rest(
    entries: Sequence[Entry],
    found: evidence.Evidence,
    solution: Solution,
    by_clock: Mapping[int, Placement],
    stored_looks: Mapping[int, bytes],
) -> tuple[dict[int, Placement], dict[int, int]]:
    """All placements; and by file id, for each that merely goes with another, that other."""
    placed, said, present = dict(by_clock), found.said, {entry.id for entry in entries}
    loose = (
        present - found.follows.keys() - {n for n, r in found.readings.items() if not found.clocks[r.clock].restarts}
    )
    corrected = {number: time for number, time in said.corrections.items() if number not in said.taken}
    for number, time in (corrected | {n: t for n, t in said.taken.items() if n in loose}).items():
        if number in present:
            placed[number] = timeline.by_hand(time, placed.get(number), solution)
    beside: dict[int, int] = {}
    for a, b in (pair[::step] for pair in said.same_moment for step in (1, -1)):
        if a in loose and _is_adrift(placed.get(a)) and b in placed and not (b in loose and _is_adrift(placed[b])):
            guess = placed[b].status in DOUBTED
            placed[a] = replace(placed[b], status=placed[b].status if guess else ClockStatus.MANUAL, by=PlacedBy.HAND)
            beside[a] = beside.get(b, b)
    for number, (partner, place) in strays.by_look(entries, found, placed, stored_looks).items():
        placed[number], beside[number] = place, partner
    for entry in entries:
        if entry.id not in placed and entry.id not in found.follows and (day := strays.by_day(entry)):
            placed[entry.id] = day
    for number, (lead, why) in found.follows.items():
        if lead in placed:
            guessed = placed[lead].by in (PlacedBy.LOOK, PlacedBy.DAY)
            placed[number], beside[number] = (
                placed[lead] if guessed else replace(placed[lead], by=why),
                beside.get(lead, lead),
            )
    return placed, beside


def _is_adrift(place: Placement | None) -> bool:
    """For a file that no clock can place."""
    return place is None or place.by is PlacedBy.CLOCK
