"""From clocks back to galleries: each one's offset, and a word on why."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from ..catalog.files import Entry
from ..catalog.results import Placement
from ..clocks.status import ClockStatus, Estimate, Solution
from ..clocks.vouching import Clock, Vouch
from ..text import folded
from .evidence import Evidence

UNDATED = "Its files carry no date."
_VOUCHES = {Vouch.GPS: "GPS vouches for it.", Vouch.PHONE: "Phones take their time from the network."}
_UNANCHORED = (
    "Nothing vouches for it: the order is known, but not the time of day. Name the right clock with --reference."
)


def label(entry: Entry) -> str:
    return "/".join(filter(None, (entry.contributor, entry.camera))) or "loose files"


def named(entries: Sequence[Entry], reference: str) -> set[int]:
    """The ids of the galleries that CONTRIBUTOR[/CAMERA] fits. Part of a camera's name will do."""
    galleries = {entry.gallery_id: entry for entry in entries if entry.metadata.recorded_s is not None}
    contributor, _, camera = folded(reference).partition("/")
    exact = {number for number, entry in galleries.items() if folded(label(entry)) == folded(reference)}
    return exact or {
        number
        for number, entry in galleries.items()
        if (folded(entry.contributor) == contributor and camera in folded(entry.camera))
        or (not entry.contributor and folded(reference) in folded(entry.camera))
    }


def describe(
    dated: Sequence[Entry], evidence: Evidence, solution: Solution, placements: Mapping[int, Placement]
) -> dict[int, tuple[Estimate, str | None]]:
    """By gallery id, for those with dated files."""
    by_gallery = defaultdict(list)
    for entry in dated:
        by_gallery[entry.gallery_id].append(entry)
    described = {}
    for gallery, entries in by_gallery.items():
        if (number := evidence.clock_of.get(gallery)) is not None:
            estimate = solution.estimates[number]
            described[gallery] = estimate, _note(evidence.clocks[number], estimate, solution)
            continue
        original = evidence.original_of[entries[0].id]
        estimate = solution.estimates[evidence.clock_of[original.gallery_id]]
        moved_s = float(np.median([placements[e.id].time_s - (e.metadata.recorded_s or 0) for e in entries]))
        status = ClockStatus.SYNCED if estimate.status is ClockStatus.REFERENCE else estimate.status
        note = f"It holds only copies, such as of {label(original)}, which keep their originals' times."
        described[gallery] = Estimate(status, round(moved_s, 1), estimate.uncertainty_s), note
    return described


def _note(clock: Clock, estimate: Estimate, solution: Solution) -> str | None:
    match estimate.status:
        case ClockStatus.REFERENCE if clock.named:
            return "You named it."
        case ClockStatus.REFERENCE if not solution.anchored:
            return _UNANCHORED
        case ClockStatus.REFERENCE | ClockStatus.TRUSTED:
            return _VOUCHES.get(clock.vouch)
        case ClockStatus.MANUAL:
            return "The times that you set in its sidecars agree on that."
        case ClockStatus.UNSYNCED if clock.restarts:
            return "Its clock restarts whenever it is switched on, so no one offset fits."
        case ClockStatus.UNSYNCED:
            return "More photos of moments that others also photographed would help."
    return None
