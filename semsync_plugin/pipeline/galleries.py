"""Galleries by the names that people give them, and two that are one camera's."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ..catalog.files import Entry
from ..media.metadata import Kind, capture_stem
from ..text import folded

_UNNAMED = "unnamed camera"
_ONE_CAPTURE_S = 2.0


def label(entry: Entry) -> str:
    return f"{entry.contributor}/{entry.camera or _UNNAMED}" if entry.contributor else entry.camera or "loose files"


def named(entries: Sequence[Entry], reference: str) -> set[int]:
    """The ids of the galleries that CONTRIBUTOR[/CAMERA] fits. Part of a camera's name will do."""
    galleries = {entry.gallery_id: entry for entry in entries if entry.metadata.recorded_s is not None}
    contributor, _, camera = folded(reference).partition("/")
    exact = {number for number, entry in galleries.items() if folded(label(entry)) == folded(reference)}
    return exact or {
        number
        for number, entry in galleries.items()
        if (folded(entry.contributor) == contributor and _fits(camera, entry.camera))
        or (not entry.contributor and folded(reference) in folded(entry.camera))
    }


def _fits(typed: str, camera: str | None) -> bool:
    return typed in folded(camera) if camera else _UNNAMED.startswith(typed)


def united(entries: Sequence[Entry], reference: str | None) -> tuple[list[Entry], set[int]]:
    """The entries, with a camera's RAW files under the contributor that has its JPEGs; and what `named` gives."""
    halves, chosen = _halves(entries), named(entries, reference) if reference else set()
    chosen |= {halves[number].gallery_id for number in chosen & halves.keys()}
    moved = [replace(e, contributor=halves[e.gallery_id].contributor) if e.gallery_id in halves else e for e in entries]
    return moved, chosen


def _halves(entries: Sequence[Entry]) -> dict[int, Entry]:
    """By the id of a gallery of RAW files, one of the JPEGs that lie in another contributor's folder.

    Half of the smaller gallery must pair up. A few may have been passed on to somebody with the same model.
    """
    timed = [entry for entry in entries if entry.metadata.timed and entry.metadata.model]
    if not (raws := [entry for entry in timed if entry.metadata.kind == Kind.RAW]):
        return {}
    jpegs: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in timed:
        if entry.metadata.kind == Kind.PHOTO:
            jpegs[entry.metadata.model, capture_stem(entry.parsed)].append(entry)
    paired: dict[tuple[int, int], list[Entry]] = defaultdict(list)
    for raw in raws:
        own = [jpeg for jpeg in jpegs[raw.metadata.model, capture_stem(raw.parsed)] if _one_capture(raw, jpeg)]
        if all(jpeg.contributor != raw.contributor for jpeg in own):
            for jpeg in own:
                paired[raw.gallery_id, jpeg.gallery_id].append(jpeg)
    sizes = Counter(entry.gallery_id for entry in timed if entry.metadata.kind != Kind.VIDEO)
    best_last = sorted(paired.items(), key=lambda item: (len(item[1]), item[1][0].path))
    return {raw: own[0] for (raw, jpeg), own in best_last if 2 * len(own) >= min(sizes[raw], sizes[jpeg])}


def _one_capture(raw: Entry, jpeg: Entry) -> bool:
    a, b = raw.metadata, jpeg.metadata
    return len({a.serial, b.serial} - {""}) < 2 and abs((a.recorded_s or 0) - (b.recorded_s or 0)) <= _ONE_CAPTURE_S
