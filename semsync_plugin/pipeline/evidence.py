"""From catalog rows to the arrays that the estimator works on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from ..catalog.files import Entry
from ..clocks import vouching
from ..matching import looks
from ..shots import Shots
from . import bodies, copies
from .corrections import by_hand, clock_time_s


@dataclass(frozen=True)
class Evidence:
    shots: Shots
    entries: list[Entry]  # the file behind each shot
    clocks: list[vouching.Clock]
    clock_of: dict[int, int]  # by gallery id; galleries with only copies or undated files have none
    original_of: dict[int, Entry]  # by file id, for each dated file


def gather(
    dated: Sequence[Entry],
    stored_looks: Mapping[int, bytes],
    named: set[int],
    corrections: Mapping[int, datetime] | None = None,
) -> Evidence:
    """`named` are the gallery ids that fit the reference which a person chose; `corrections` are by file id."""
    grouped = bodies.by_clock(dated)
    originals = copies.sort_out(grouped, stored_looks, named)
    body_of = {entry.gallery_id: body for body, entries in enumerate(grouped) for entry in entries}
    numbers = {body_of[own[0].gallery_id]: number for number, own in enumerate(originals.evidence)}
    clock_of = {gallery: numbers[body] for gallery, body in body_of.items() if body in numbers}
    metadata = [[entry.metadata for entry in own] for own in originals.evidence]
    clocks = vouching.assess(metadata, {clock_of[gallery] for gallery in named if gallery in clock_of})
    clocks = [by_hand(clock, own, corrections or {}) for clock, own in zip(clocks, originals.evidence, strict=True)]
    timed = sorted(
        (
            (number, clock_time_s(entry, clocks[number]), entry)
            for number, own in enumerate(originals.evidence)
            for entry in own
        ),
        key=lambda shot: shot[:2],
    )
    entries = [entry for _, _, entry in timed]
    shots = Shots(
        np.array([number for number, _, _ in timed], np.int64),
        np.array([time_s for _, time_s, _ in timed], float),
        looks.centred([stored_looks[entry.picture_id] for entry in entries]),
        np.array([entry.metadata.light_ev for entry in entries], float),
    )
    return Evidence(shots, entries, clocks, clock_of, originals.original_of)
