"""A gallery's present offsets, as settings that give the same times."""

from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

from ..catalog.files import Entry
from ..catalog.placements import Placed
from ..clocks.status import ClockStatus
from ..media.metadata import Kind
from ..records import GalleryClock, PlacedBy, Stretch
from ..times import DAY, to_seconds

Stored = dict[str, Any]  # some fields of a `Setting`
_ROUNDING_S = 0.001


def as_they_are(clock: GalleryClock, entries: Sequence[Entry], placed: Mapping[int, Placed]) -> list[Stored]:
    """The main one first. An unsynced stretch gets no offset."""
    if not clock.stretches:
        return [{"offset_s": _applied_s(clock)}]
    stretches = sorted(clock.stretches, key=lambda s: (s.videos, s.offset_s != clock.offset_s, -s.files))
    moves_s: list[dict[int, tuple[float, float]]] = [{} for _ in stretches]  # by file id: from where, and how far
    shared = set()
    for entry in entries:
        time_s, video = entry.metadata.recorded_s or 0.0, entry.metadata.kind == Kind.VIDEO
        holding = [index for index, s in enumerate(stretches) if _holds(s, time_s) and video >= s.videos]
        if holding and entry.id in placed and placed[entry.id].by is PlacedBy.CLOCK:
            moved_s = placed[entry.id].order_s - time_s
            moves_s[min(holding, key=lambda i: abs(stretches[i].offset_s - moved_s))][entry.id] = time_s, moved_s
            shared |= {entry.id} if len(holding) > 1 else set()
    return [_setting(stretch, own, shared) for stretch, own in zip(stretches, moves_s, strict=True)]


def moved_to(clock: GalleryClock, offset_s: float) -> list[Stored]:
    """One offset for all, except that videos which were found to keep another time stay as far from the photos."""
    photos = any(not stretch.videos for stretch in clock.stretches) and _applied_s(clock) is not None
    videos = [s for s in clock.stretches if photos and s.videos and _applied_s(s) is not None]
    apart = [{"offset_s": offset_s + s.offset_s - clock.offset_s, "videos": True} for s in videos[:1]]
    return [{"offset_s": offset_s}, *apart]


def _setting(stretch: Stretch, moves_s: Mapping[int, tuple[float, float]], shared: set[int]) -> Stored:
    found = {
        "offset_s": _applied_s(stretch),
        "recorded_s": [to_seconds(stretch.start), to_seconds(stretch.end)],
        "videos": stretch.videos,
        "files": sorted(shared & moves_s.keys()),
    }
    if (drift := stretch.drift_s_a_day / DAY) and moves_s:
        pivots_s = (time_s - (moved_s - stretch.offset_s) / drift for time_s, moved_s in moves_s.values())
        found |= {"drift": drift, "pivot_s": median(pivots_s)}
    return found


def _holds(stretch: Stretch, time_s: float) -> bool:
    return to_seconds(stretch.start) - _ROUNDING_S <= time_s <= to_seconds(stretch.end) + _ROUNDING_S


def _applied_s(found: GalleryClock | Stretch) -> float | None:
    return None if found.clock_status is ClockStatus.UNSYNCED else found.offset_s
