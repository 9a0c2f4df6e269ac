"""Files that one press of the shutter made: a RAW with its JPEG, a Live Photo with its video."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ..catalog.files import Entry
from ..matching import looks
from ..media.metadata import Kind, capture_stem
from ..times import MINUTE

_LIVE_S = 4.0  # the longest that a Live Photo's video runs, and that it starts before its photo
_RAW_S = 2.0
_SIMILAR_LOOK, _SAME_LOOK = 0.8, 0.95  # uncentred cosines
_LEADS_FIRST = (Kind.PHOTO, Kind.RAW, Kind.VIDEO)


def leads(entries: Sequence[Entry], stored_looks: Mapping[int, bytes]) -> dict[int, Entry]:
    """By file id, for each file that goes with another: the one whose time it takes."""
    alike: dict[tuple, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda e: (not e.metadata.timed, _LEADS_FIRST.index(e.metadata.kind), e.path)):
        said = entry.metadata
        keys = [("name", entry.contributor, capture_stem(entry.parsed))]
        keys += [("id", entry.contributor, said.capture_id)] if said.capture_id else []
        keys += [("time", entry.gallery_id, said.recorded_s // 1)] if said.recorded_s and said.timed else []  # type: ignore[list-item]
        for key in keys:
            alike[key].append(entry)
    found: dict[int, Entry] = {}
    for (by, *_), group in sorted(alike.items(), key=lambda item: item[0][0]):  # id, then name, then time
        if len({entry.metadata.kind for entry in group}) == 1:
            continue
        for number, entry in enumerate(group):
            rivals = [other for other in group[:number] if other.metadata.kind != entry.metadata.kind]
            fitting = {other: _fit(by, other, entry, stored_looks) for other in rivals}
            if entry.id not in found and any(fitting.values()):
                found[entry.id] = max(fitting, key=fitting.__getitem__)
    return found


def _fit(by: str, lead: Entry, other: Entry, stored_looks: Mapping[int, bytes]) -> float:
    """Above zero if they are one capture. Counters come round again, so equal names alone are not enough."""
    if by == "id":
        return 1.0
    a, b = lead.metadata, other.metadata
    live = Kind.VIDEO in (a.kind, b.kind)
    if (a.capture_id and b.capture_id) or (live and (by == "time" or (a.duration_s or b.duration_s or 0) > _LIVE_S)):
        return 0.0
    if a.model and b.model and a.model != b.model:
        return 0.0
    cosine = looks.cosine(stored_looks[lead.picture_id], stored_looks[other.picture_id])
    if by == "time":
        return cosine * (cosine >= _SAME_LOOK)
    if not (a.timed and b.timed):
        return cosine * (cosine >= _SIMILAR_LOOK)
    apart_s = abs((a.recorded_s or 0) - (b.recorded_s or 0))
    if live:  # the video's time may be in another zone
        return float((apart_s + _LIVE_S) % (15 * MINUTE) <= 2 * _LIVE_S and apart_s <= 15 * 60 * MINUTE)
    return float(apart_s <= _RAW_S)
