"""Telling a photo from its copies. A forwarded photo says nothing about the clock of whoever uploaded it again."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..catalog.files import Entry
from ..matching import looks
from ..media import takeout
from ..media.metadata import SECOND_HAND, Kind

_SAME_LOOK = 0.95  # uncentred cosine of a recompressed copy
# With no time to go by, it takes more. Of real photos at 800 px and quality 50, 19 in 20 reach this; of separate shots,
# only some from one burst.
_SAME_LOOK_ALONE = 0.98
_COMPANY_S = 600
_ROWS_AT_ONCE = 512
_AS_SHOT = (".heic", ".heif", ".hif")
_OWN_TIME = 3  # the completeness of a file whose content holds its time


@dataclass(frozen=True)
class Originals:
    evidence: list[list[Entry]]  # by clock, in order of time; empty for a clock that holds only copies
    original_of: dict[int, Entry]  # by file id; an original is its own


def renditions(entries: Sequence[Entry], stored_looks: Mapping[int, bytes]) -> dict[int, Entry]:
    """By file id, the original of each export or edit that has kept its name, such as a HEIC photo's JPEG."""

    def rank(entry: Entry) -> tuple:
        path = entry.parsed
        return takeout.is_edited(path.name), -_completeness(entry), path.suffix.lower() not in _AS_SHOT, entry.path

    namesakes: dict[tuple, list[Entry]] = defaultdict(list)
    found = {}
    for entry in sorted(entries, key=rank):
        earlier = namesakes[entry.contributor, entry.metadata.kind, takeout.original(entry.parsed.name)]
        if original := next((other for other in earlier if _made_from(entry, other, stored_looks)), None):
            found[entry.id] = original
        else:
            earlier.append(entry)
    return found


def _made_from(entry: Entry, other: Entry, stored_looks: Mapping[int, bytes]) -> bool:
    path, theirs = entry.parsed, other.parsed
    same_time = entry.metadata.recorded_s == other.metadata.recorded_s
    if takeout.is_edited(path.name) and not takeout.is_edited(theirs.name) and path.parent == theirs.parent:
        return same_time or _completeness(entry) < min(_completeness(other), _OWN_TIME)
    same_shot = same_time and entry.metadata.timed and entry.gallery_id == other.gallery_id
    return same_shot and looks.cosine(stored_looks[entry.picture_id], stored_looks[other.picture_id]) >= _SAME_LOOK


def stripped(entries: Sequence[Entry], stored_looks: Mapping[int, bytes]) -> dict[int, Entry]:
    """By file id, the original of each file that a messenger or an editor has robbed of its time or its camera."""
    found = {}
    for rank in sorted({_completeness(entry) for entry in entries})[:-1]:
        poor = [entry for entry in entries if _completeness(entry) == rank]
        rich = sorted((entry for entry in entries if _completeness(entry) > rank), key=lambda e: (e.picture, e.path))
        video = np.array([entry.metadata.kind == Kind.VIDEO for entry in rich])
        theirs = looks.plain([stored_looks[entry.picture_id] for entry in rich])
        for start in range(0, len(poor), _ROWS_AT_ONCE):
            some = poor[start : start + _ROWS_AT_ONCE]
            for entry, cosines in zip(
                some, looks.plain([stored_looks[e.picture_id] for e in some]) @ theirs.T, strict=True
            ):
                best = np.where(video == (entry.metadata.kind == Kind.VIDEO), cosines, 0).argmax()
                durations_s = entry.metadata.duration_s or 0, rich[best].metadata.duration_s or 0
                same_kind = video[best] == (entry.metadata.kind == Kind.VIDEO) and np.ptp(durations_s) < 1
                if same_kind and cosines[best] >= _SAME_LOOK_ALONE:
                    found[entry.id] = rich[best]
    return found


def _completeness(entry: Entry) -> int:
    said = entry.metadata
    if not said.timed:
        return int(said.recorded_s is not None)
    return 2 if said.time_source in SECOND_HAND else _OWN_TIME + bool(said.model)


def sort_out(clocks: Sequence[Sequence[Entry]], stored_looks: Mapping[int, bytes], named: set[int]) -> Originals:
    """`named` are the gallery ids of the reference, if a person chose one."""
    clock_of = {entry.id: number for number, entries in enumerate(clocks) for entry in entries}
    families = _families([entry for entries in clocks for entry in entries], stored_looks)
    own: dict[int, list[float]] = defaultdict(list)  # each clock's times, of photos that nobody else has
    for family in families:
        if len({clock_of[entry.id] for entry in family}) == 1:
            own[clock_of[family[0].id]].append(family[0].metadata.recorded_s or 0)

    def company(entry: Entry) -> int:
        return int(np.sum(np.abs(np.array(own[clock_of[entry.id]]) - (entry.metadata.recorded_s or 0)) <= _COMPANY_S))

    def claim(entry: Entry) -> tuple:
        clock = clock_of[entry.id]
        return bool(entry.metadata.model), company(entry), len(own[clock]), entry.gallery_id in named, -clock

    evidence: list[list[Entry]] = [[] for _ in clocks]
    original_of: dict[int, Entry] = {}
    for family in families:
        original = max(family, key=claim) if len(family) > 1 else family[0]
        original_of |= {entry.id: original for entry in family}
        home = clock_of[original.id]
        rivals = [entry for entry in family if clock_of[entry.id] != home and own[clock_of[entry.id]]]
        # If it could be either clock's, it is evidence for neither.
        if not rivals or not own[home] or (company(original) and not any(map(company, rivals))):
            evidence[home].append(original)
    ordered = [sorted(entries, key=lambda e: (e.metadata.recorded_s, e.picture)) for entries in evidence]
    return Originals(ordered, original_of)


def _families(entries: Sequence[Entry], stored_looks: Mapping[int, bytes]) -> list[list[Entry]]:
    """Files with the same pixels or, across galleries, with the same device, time and look."""
    first_seen: dict[tuple, list[Entry]] = defaultdict(list)
    same_as: dict[int, int] = {}
    for entry in entries:
        twins = first_seen[entry.metadata.recorded_s, entry.metadata.make, entry.metadata.model]
        for twin in twins:
            apart = twin.gallery_id != entry.gallery_id
            if apart and looks.cosine(stored_looks[twin.picture_id], stored_looks[entry.picture_id]) >= _SAME_LOOK:
                same_as.setdefault(entry.picture_id, same_as[twin.picture_id])
        same_as.setdefault(entry.picture_id, entry.picture_id)
        twins.append(entry)
    families: dict[int, list[Entry]] = defaultdict(list)
    for entry in entries:
        families[same_as[entry.picture_id]].append(entry)
    return [part for family in families.values() for part in _by_time_within_a_gallery(family)]


def _by_time_within_a_gallery(family: list[Entry]) -> list[list[Entry]]:
    """Equal pixels that one camera dated differently are separate photos, such as two with the lens cap on."""
    if len({(entry.gallery_id, entry.metadata.recorded_s) for entry in family}) == len({e.gallery_id for e in family}):
        return [family]
    by_time: dict[float | None, list[Entry]] = defaultdict(list)
    for entry in family:
        by_time[entry.metadata.recorded_s].append(entry)
    return list(by_time.values())
