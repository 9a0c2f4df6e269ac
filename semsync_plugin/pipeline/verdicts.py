"""From clocks back to galleries: each one's offset, its stretches if it has several, and a word on why."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median

from ..catalog.files import Entry
from ..catalog.results import Placement, Stretch, Verdict
from ..clocks.status import ClockStatus, Estimate, Solution
from ..clocks.vouching import Clock, Vouch
from ..media.metadata import SECOND_HAND, Kind
from ..records import PlacedBy
from . import notes
from .evidence import Evidence
from .galleries import label
from .hand import is_held, setting_of
from .readings import Reading
from .timeline import status

_VOUCHES = {Vouch.GPS: "GPS vouches for it.", Vouch.PHONE: "Phones take their time from the network."}
_SET = {"offset": "You set it.", "confirm": "You confirmed it.", "lock": "You locked it."}


def describe(
    entries: Sequence[Entry],
    evidence: Evidence,
    solution: Solution,
    stretch_of: Mapping[int, int],
    placed: Mapping[int, Placement],
) -> tuple[dict[int, Verdict], dict[int, Placement]]:
    """By gallery id; and the placements, each with the gallery whose one offset it follows."""
    parts: dict[int, dict[tuple[int, float], list[Reading]]] = defaultdict(lambda: defaultdict(list))
    for number, reading in evidence.readings.items():
        parts[reading.entry.gallery_id][stretch_of[number], reading.shift_s].append(reading)
    followers = defaultdict(list)
    for entry in entries:
        if entry.id in evidence.follows and evidence.follows[entry.id][0] in evidence.readings:
            followers[entry.gallery_id].append(entry)
    verdicts = dict.fromkeys(
        (entry.gallery_id for entry in entries), Verdict(Estimate(ClockStatus.UNSYNCED), notes.UNDATED)
    )
    verdicts |= {gallery: _of_own(own, evidence, solution, placed) for gallery, own in parts.items()}
    for gallery in followers.keys() - parts.keys():
        verdicts[gallery] = _of_followers(followers[gallery], evidence, verdicts, placed)
    gallery_of = {number: reading.entry.gallery_id for number, reading in evidence.readings.items()}
    return verdicts, {
        number: place if verdicts[gallery_of[number]].stretches else replace(place, gallery_id=gallery_of[number])
        for number, place in placed.items()
    }


def _of_own(
    parts: Mapping[tuple[int, float], list[Reading]],
    evidence: Evidence,
    solution: Solution,
    placed: Mapping[int, Placement],
) -> Verdict:
    found = []
    for (number, shift_s), own in parts.items():
        estimate, times_s = solution.estimates[number], [r.entry.metadata.recorded_s or 0.0 for r in own]
        estimate = replace(
            estimate, status=status(own[0], estimate.status), offset_s=round(estimate.offset_s + shift_s, 1)
        )
        if own[0].pinned or estimate.status is ClockStatus.MANUAL:
            moved_s = median(placed[r.entry.id].order_s - time_s for r, time_s in zip(own, times_s, strict=True))
            estimate = replace(estimate, offset_s=round(moved_s, 1), guess_s=None)
        elif estimate.guess_s is not None:
            estimate = replace(estimate, guess_s=round(estimate.guess_s + shift_s, 1))
        videos = all(reading.entry.metadata.kind == Kind.VIDEO for reading in own)
        found.append((Stretch(len(own), min(times_s), max(times_s), estimate, videos), own[0]))
    found.sort(key=lambda part: (part[0].videos, part[0].start_s))
    leading = (ClockStatus.REFERENCE, ClockStatus.MANUAL)
    main, reading = max(found, key=lambda part: (not part[0].videos, part[0].estimate.status in leading, part[0].files))
    note = _note(evidence.clocks[reading.clock], reading, main.estimate, solution)
    listed = len(found) > 1 or main.estimate.drift
    return Verdict(main.estimate, note, [stretch for stretch, _ in found] if listed else [])


def _of_followers(
    entries: Sequence[Entry], evidence: Evidence, verdicts: Mapping[int, Verdict], placed: Mapping[int, Placement]
) -> Verdict:
    number, why = evidence.follows[entries[0].id]
    original = evidence.readings[number].entry
    estimate = verdicts[original.gallery_id].estimate
    moves_s = [
        placed[evidence.follows[e.id][0]].time_s - (e.metadata.recorded_s or 0) for e in entries if e.metadata.timed
    ]
    own_status = ClockStatus.SYNCED if estimate.status is ClockStatus.REFERENCE else estimate.status
    note = f"It holds only copies, such as of {label(original)}, which keep their originals' times."
    if why is PlacedBy.CAPTURE:
        note = f"Its files belong to photos of {label(original)}, and move with them."
    return Verdict(Estimate(own_status, round(median(moves_s or [0.0]), 1), estimate.uncertainty_s), note)


def _note(clock: Clock, reading: Reading, estimate: Estimate, solution: Solution) -> str | None:
    match estimate.status:
        case ClockStatus.MANUAL if reading.pinned:
            return "You tied it to another camera."
        case _ if reading.pinned:
            return "You tied it to another camera, whose own clock is in doubt."
        case ClockStatus.REFERENCE if clock.named:
            return "You named it."
        case ClockStatus.REFERENCE if not solution.anchored:
            return notes.UNANCHORED
        case ClockStatus.REFERENCE | ClockStatus.TRUSTED:
            return _VOUCHES.get(clock.vouch)
        case ClockStatus.SYNCED if clock.gps_s is not None:
            return "Its GPS stamps show that."
        case ClockStatus.MANUAL:
            return _SET[setting.kind if (setting := setting_of(clock)) and setting.offset_s is not None else "offset"]
        case ClockStatus.UNSYNCED if is_held(clock):
            return _SET["lock"]
        case ClockStatus.UNSYNCED if clock.restarts:
            return notes.RESTARTS
        case ClockStatus.UNSYNCED if reading.entry.metadata.time_source in SECOND_HAND:
            return "Its times come from file names or Takeout files."
        case ClockStatus.UNSYNCED:
            return notes.UNMATCHED
    return None
