"""Names that are safe outside the catalog, and those of the files in an album."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..media.metadata import Kind, capture_stem
from ..records import Photo
from ..times import to_seconds

_DIGITS, _STEP = 6, 100
_NUMBERED = re.compile(rf"([0-9]{{{_DIGITS}}}) ")
_ONE_CAPTURE_S = 5
_UNFIT = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # not file names on Windows and SMB


def plain(text: str) -> str:
    """Without what XML or a path cannot hold."""
    return _UNFIT.sub(" ", text).strip()


def safe(text: str, max_bytes: int = 120) -> str:
    """One visible path component, on any file system."""
    name = re.sub(r'[/\\:*?"<>|]', "-", plain(text)).encode()[:max_bytes].decode(errors="ignore").strip(". ")
    return f"_{name}" if not name or _DEVICES.fullmatch(name) else name


def entry(number: int, photo: Photo) -> str:
    who = f"{safe(photo.contributor, 60)} " if photo.contributor else ""
    return f"{number:0{_DIGITS}} {who}{safe(photo.path.stem)}{photo.path.suffix}"


def number_in(name: str) -> int | None:
    return int(found[1]) if (found := _NUMBERED.match(name)) else None


def credited(photos: Sequence[Photo]) -> list[Photo]:
    """The photos as they are named: a RAW file whose JPEG lies in another contributor's folder goes by that one."""
    jpegs: dict[tuple[str | None, str], list[Photo]] = defaultdict(list)
    for photo in photos if any(photo.kind == Kind.RAW for photo in photos) else ():
        if photo.kind == Kind.PHOTO and photo.camera:
            jpegs[photo.camera, capture_stem(photo.path)].append(photo)

    def credit(raw: Photo) -> Photo:
        owners = [jpeg.contributor for jpeg in jpegs[raw.camera, capture_stem(raw.path)] if _together(raw, jpeg)]
        return replace(raw, contributor=owners[0]) if owners and raw.contributor not in owners else raw

    return [credit(photo) if photo.kind == Kind.RAW else photo for photo in photos]


def shared_numbers(photos: Sequence[Photo], before: Sequence[int | None]) -> list[int]:
    """`numbers`, but the halves of a RAW+JPEG pair or a Live Photo get the same: managers pair them by their names."""
    groups: list[list[int]] = []
    latest: dict[tuple[str | None, str], list[int]] = {}
    for index, photo in enumerate(photos):
        key = photo.contributor, capture_stem(photo.path)
        group = latest.get(key, [])
        suffix_is_new = all(photos[other].path.suffix.lower() != photo.path.suffix.lower() for other in group)
        if group and suffix_is_new and _together(photos[group[0]], photo):
            group.append(index)
        else:
            groups.append([index])
            latest[key] = groups[-1]
    given = numbers([next(filter(None, (before[index] for index in group)), None) for group in groups])
    number_of = {index: number for group, number in zip(groups, given, strict=True) for index in group}
    return [number_of[index] for index in range(len(photos))]


def _together(a: Photo, b: Photo) -> bool:
    pairs = (a.time, b.time), (a.recorded_time, b.recorded_time)
    return any(one and other and abs(to_seconds(one) - to_seconds(other)) <= _ONE_CAPTURE_S for one, other in pairs)


def numbers(before: Sequence[int | None]) -> list[int]:
    """Rising numbers, with gaps for late uploads, that keep as many of the old ones as they can."""
    kept = _longest_rise(before)
    result: list[int] = []
    for index in [*kept, len(before)]:
        low, count = result[-1] if result else 0, index - len(result)
        high = before[index] if index < len(before) else min(low + _STEP * (count + 1), 10**_DIGITS)
        assert high is not None
        if high - low <= count:
            if not kept:
                raise OSError(f"an album holds at most {10**_DIGITS - 1:,} files")
            return numbers([None] * len(before))
        result += [low + (high - low) * (step + 1) // (count + 1) for step in range(count)] + [high]
    return result[: len(before)]


def _longest_rise(values: Sequence[int | None]) -> list[int]:
    """The indices of a longest strictly rising subsequence."""
    ends: list[tuple[int, int]] = []  # for each length, the smallest last value and its index
    previous: dict[int, int | None] = {}
    for index, value in enumerate(values):
        if value:
            length = bisect_left(ends, (value, -1))
            previous[index] = ends[length - 1][1] if length else None
            ends[length : length + 1] = [(value, index)]
    rise, at = [], ends[-1][1] if ends else None
    while at is not None:
        rise.append(at)
        at = previous[at]
    return rise[::-1]
