"""From catalog rows to the arrays that the estimators work on."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..catalog import files
from ..catalog.files import Entry
from ..clocks import vouching
from ..matching import looks
from ..media.metadata import Kind, TimeSource
from ..records import PlacedBy
from ..shots import Shots
from ..times import DAY, to_datetime
from . import bodies, captures, copies, embedding, galleries, hand, lending
from .job import Job
from .readings import Reading, clock_time_s
from .said import Said

_BATCH = 3


@dataclass(frozen=True)
class Evidence:
    shots: Shots
    entries: list[Entry]  # the photo or key frame behind each shot
    clocks: list[vouching.Clock]
    readings: dict[int, Reading]  # by file id, for each original whose time a clock gave
    follows: dict[int, tuple[int, PlacedBy]]  # by file id: the file whose time it takes, and why
    said: Said  # with each file replaced by the one that it follows


def load(job: Job, entries: Sequence[Entry], said: Said) -> tuple[Evidence, dict[int, bytes]]:
    """The evidence, and the looks by picture. Files whose look cannot be had are left out."""
    moments = files.moments(job.db, entries)
    stored_looks = embedding.looks(job, moments)
    usable, moments = ([entry for entry in own if entry.picture_id in stored_looks] for own in (entries, moments))
    return gather(usable, moments, stored_looks, said), stored_looks


def gather(
    entries: Sequence[Entry], moments: Sequence[Entry], stored_looks: Mapping[int, bytes], said: Said
) -> Evidence:
    """`moments` are `entries` with each video replaced by its key frames. All have a look."""
    entries, named = galleries.united(entries, said.reference)
    follows = {number: (lead.id, PlacedBy.CAPTURE) for number, lead in captures.leads(entries, stored_looks).items()}
    for find in (copies.renditions, copies.stripped):
        copied = find([entry for entry in entries if entry.id not in follows], stored_looks)
        follows |= {number: (original.id, PlacedBy.COPY) for number, original in copied.items()}
    dated = [entry for entry in entries if entry.id not in follows and _clocked(entry)]
    dated = _without_batches(dated)
    found = bodies.by_clock(dated, said.settings)
    originals = copies.sort_out([body.entries for body in found], stored_looks, named)
    follows |= {number: (own.id, PlacedBy.COPY) for number, own in originals.original_of.items() if own.id != number}
    follows = {number: (_root(number, follows), why) for number, (_, why) in follows.items()}
    said = hand.through(said, {number: lead for number, (lead, _) in follows.items()})

    kept = [(body, own) for body, own in zip(found, originals.evidence, strict=True) if own]
    aside = {number for number, (body, _) in enumerate(kept) if body.aside}
    clocks = vouching.assess([[entry.metadata for entry in own] for _, own in kept], _named_clocks(kept, named), aside)
    tagged = {entry.id for entry in dated if entry.metadata.utc_offset_s is not None and not entry.metadata.in_utc}
    zoned, clocks = lending.lend_zones([body for body, _ in kept], clocks, tagged)
    kept = [(body, _as_in(body, own)) for body, (_, own) in zip(zoned, kept, strict=True)]
    readings = {}
    for number, (body, own) in enumerate(kept):
        clocks[number] = hand.set_clock(clocks[number], body, own, said)
        for entry in (entry for entry in body.entries if entry.id not in follows):
            shift_s = body.shifts_s.get(entry.id, 0.0)
            readings[entry.id] = Reading(entry, number, clock_time_s(entry, clocks[number]) + shift_s, shift_s)
    clocks, readings = hand.pin(clocks, readings, said.same_moment)
    voting = {entry.id for _, own in kept for entry in own}
    shots, behind = _shots([moment for moment in moments if moment.id in voting], readings, stored_looks, said)
    return Evidence(shots, behind, clocks, readings, follows, said)


def _as_in(body: bodies.Body, entries: Sequence[Entry]) -> list[Entry]:
    by_id = {entry.id: entry for entry in body.entries}
    return [by_id[entry.id] for entry in entries]


def _clocked(entry: Entry) -> bool:
    return entry.metadata.recorded_s is not None and (entry.metadata.precision_s or 0) < DAY


def _without_batches(entries: Sequence[Entry]) -> list[Entry]:
    """Scans and exports are often all given one date, at a midnight or noon that no clock showed.

    The 1st of January is left, as it is where a camera restarts.
    """
    pictures = defaultdict(set)
    for entry in entries:
        time_s = entry.metadata.recorded_s or 0.0
        if time_s % (DAY / 2) == 0 and to_datetime(time_s).timetuple().tm_yday > 1:
            pictures[entry.gallery_id, entry.metadata.recorded_s].add(entry.picture_id)
    return [e for e in entries if len(pictures.get((e.gallery_id, e.metadata.recorded_s), ())) < _BATCH]


def _root(number: int, follows: Mapping[int, tuple[int, PlacedBy]]) -> int:
    while number in follows:
        number = follows[number][0]
    return number


def _named_clocks(kept: Sequence[tuple[bodies.Body, list[Entry]]], named: set[int]) -> set[int]:
    """A gallery may hold several clocks, and naming it vouches for the main one: its photos', not after a reset."""

    def rank(number: int) -> tuple:
        return any(entry.metadata.time_source == TimeSource.EXIF for entry in kept[number][1]), -number

    holding = ([n for n, (body, _) in enumerate(kept) if any(e.gallery_id == g for e in body.entries)] for g in named)
    return {max(numbers, key=rank) for numbers in holding if numbers}


def _shots(
    moments: Sequence[Entry], readings: Mapping[int, Reading], stored_looks: Mapping[int, bytes], said: Said
) -> tuple[Shots, list[Entry]]:
    def place(moment: Entry) -> tuple[int, float, str]:
        return readings[moment.id].clock, readings[moment.id].time_s + (moment.at_s or 0.0), moment.picture

    entries, by_file = sorted(moments, key=place), defaultdict(list)
    for index, entry in enumerate(entries):
        by_file[entry.id].append(index)
    shots = Shots(
        np.array([place(entry)[0] for entry in entries], np.int64),
        np.array([place(entry)[1] for entry in entries], float),
        looks.centred([stored_looks[entry.picture_id] for entry in entries]),
        np.array([entry.metadata.light_ev for entry in entries], float),
        np.array([bodies.counter(entry) for entry in entries], float),
        np.array([entry.metadata.kind == Kind.VIDEO for entry in entries], bool),
        np.array([pair for a, b in said.rejected for pair in product(by_file[a], by_file[b])], np.int64).reshape(-1, 2),
    )
    return shots, entries
