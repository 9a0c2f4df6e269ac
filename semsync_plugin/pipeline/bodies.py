"""Which files were timed by one clock: one camera body's, between two resets."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, pairwise
from statistics import median

from ..catalog.files import Entry
from ..clocks import vouching, zones
from ..media.metadata import SECOND_HAND, Kind
from ..media.phones import is_phone
from ..times import DAY, HOUR, MINUTE
from .said import Setting

_NUMBERED = re.compile(r"([A-Za-z_]{1,5}|P\d{3})(\d{4,5})")  # IMG_0123, DSC01234, P1010123; not dates
_MIN_SWITCHES = 4
_RESET_GAP_S = 300 * DAY
_SLACK_S = MINUTE


@dataclass
class Body:
    entries: list[Entry]  # with their zones filled in
    shifts_s: dict[int, float] = field(default_factory=dict)  # by file id, for videos kept in another zone
    setting: Setting | None = None
    aside: bool = False  # far in time from the camera's main part


def by_clock(entries: Sequence[Entry], settings: Sequence[Setting] = ()) -> list[Body]:
    """Dated files, in an order that does not depend on when they arrived."""
    galleries: dict[tuple, list[Entry]] = defaultdict(list)
    for entry in entries:
        said = entry.metadata
        second_hand = said.time_source if said.time_source in SECOND_HAND else ""
        loose_video = said.kind == Kind.VIDEO and not second_hand and (said.in_utc or said.utc_offset_s is None)
        timed_by = second_hand, said.in_utc, loose_video
        galleries[entry.contributor, said.make, said.model, said.serial, timed_by].append(entry)
    keys = sorted(galleries)
    clock = {key: key for key in keys}
    numbered = {key: _numbered(galleries[key]) for key in keys}
    for a, b in combinations(keys, 2):
        if a[1:] == b[1:] and a[2] and (a[3] or _interlock(numbered[a], numbered[b])):
            joined = clock[a], clock[b]
            clock = {key: min(joined) if own in joined else own for key, own in clock.items()}
    bodies: dict[tuple, Body] = defaultdict(lambda: Body([]))
    for key in keys:
        bodies[clock[key]].entries += _zoned(galleries[key])
    cameras = [body for key, body in bodies.items() if not any(key[-1])]
    kept = [body for key, body in bodies.items() if not key[-1][-1] or not _join_videos(body.entries, cameras)]
    return [part for body in kept for part in _as_set(body, settings) or _between_resets(body)]


def counter(entry: Entry) -> int | None:
    return int(name[2]) if (name := _NUMBERED.fullmatch(entry.parsed.stem)) else None


def _time_s(entry: Entry) -> float:
    return entry.metadata.recorded_s or 0.0


def _zoned(entries: Sequence[Entry]) -> list[Entry]:
    photos = [entry.metadata for entry in entries]
    filled = zones.filled_in(photos, [counter(entry) for entry in entries], is_phone(photos[0]))
    return [e if e.metadata is said else replace(e, metadata=said) for e, said in zip(entries, filled, strict=True)]


def _numbered(entries: Sequence[Entry]) -> list[tuple[int, float]]:
    return sorted((number, _time_s(entry)) for entry in entries if (number := counter(entry)) is not None)


def _interlock(a: Sequence[tuple[int, float]], b: Sequence[tuple[int, float]]) -> bool:
    """One counter ran through both: no number twice, time rising with it, and the folders taking turns."""
    steps = list(pairwise(sorted((*shot, side) for side, own in enumerate((a, b)) for shot in own)))
    in_order = all(first[0] < second[0] and first[1] <= second[1] for first, second in steps)
    return in_order and sum(first[2] != second[2] for first, second in steps) >= _MIN_SWITCHES


def _join_videos(videos: list[Entry], cameras: Sequence[Body]) -> bool:
    """Give videos whose time names no local zone to their camera, if it is clear how their times relate to its."""
    said = videos[0].metadata
    for camera in cameras:
        theirs = camera.entries[0].metadata
        same = bool(said.make) and (said.make, said.model or theirs.model) == (theirs.make, theirs.model)
        if (said.model and not same) or videos[0].contributor not in {entry.contributor for entry in camera.entries}:
            continue
        if same and said.in_utc and theirs.utc_offset_s is not None:
            camera.entries += videos
            return True
        hours = _hours_by_counter(videos, camera.entries)
        if hours is None:
            hours = [0] if same and not said.in_utc else []
        elif same and not said.in_utc and 0 in hours:
            hours = [0]
        if len(hours) == 1:
            wall = {"utc_offset_s": theirs.utc_offset_s, "in_utc": False}
            camera.entries += [replace(entry, metadata=replace(entry.metadata, **wall)) for entry in videos]  # type: ignore[arg-type]
            camera.shifts_s |= {entry.id: hours[0] * HOUR for entry in videos}
            return True
    return False


def _hours_by_counter(videos: Sequence[Entry], photos: Sequence[Entry]) -> list[int] | None:
    """The whole hours that put each video between the photos numbered before and after it. None if there are none."""
    numbered, bounds_s = _numbered(photos), []
    for video in videos:
        if (number := counter(video)) is not None and 0 < (at := bisect(numbered, (number,))) < len(numbered):
            end_s = (video.metadata.duration_s or 0) + _SLACK_S  # some cameras stamp the end
            bounds_s.append((numbered[at - 1][1] - _time_s(video) - end_s, numbered[at][1] - _time_s(video) + _SLACK_S))
    if not bounds_s:
        return None
    return [hours for hours in range(-14, 15) if all(low <= hours * HOUR <= high for low, high in bounds_s)]


def _between_resets(body: Body) -> list[Body]:
    """A flat battery sends a camera back to its factory date, years from its other photos. And how wrong it is today
    says nothing of old photos, or of scans that were dated by hand. The main part comes first."""
    ordered = sorted(body.entries, key=_time_s)
    ends = [0, *(i for i in range(1, len(ordered)) if _time_s(ordered[i]) - _time_s(ordered[i - 1]) > _RESET_GAP_S)]
    runs = [ordered[start:end] for start, end in pairwise([*ends, len(ordered)])]

    def rank(run: list[Entry]) -> tuple[bool, int, float]:
        middle_s = median(map(_time_s, run))
        return vouching.is_factory_date(_time_s(run[0]), middle_s, _time_s(ordered[-1])), -len(run), -middle_s

    parts = [Body(run, body.shifts_s, aside=n > 0) for n, run in enumerate(sorted(runs, key=rank))]
    return parts if len(parts) > 1 else [body]


def _as_set(body: Body, settings: Sequence[Setting]) -> list[Body]:
    """The body's files by the offset that a person set for them; nothing if there is none."""
    galleries = {entry.gallery_id for entry in body.entries}
    if not (own := [setting for setting in settings if setting.gallery_id in galleries]):
        return []
    parts: dict[Setting | None, list[Entry]] = defaultdict(list)
    for entry in body.entries:
        video, time_s = entry.metadata.kind == Kind.VIDEO, _time_s(entry)
        fitting = [s for s in own if s.videos == video] or [s for s in own if not s.videos]
        # Of equally near ones the latest counts.
        parts[min(reversed(fitting), key=lambda s: _distance_s(s, time_s), default=None)].append(entry)
    return [Body(entries, {} if key and key.videos else body.shifts_s, key) for key, entries in parts.items()]


def _distance_s(setting: Setting, time_s: float) -> float:
    start_s, end_s = setting.recorded_s or (time_s, time_s)
    return max(start_s - time_s, time_s - end_s, 0.0)
