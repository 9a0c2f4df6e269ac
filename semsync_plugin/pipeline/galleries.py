"""Galleries by the names that people give them."""

from collections.abc import Sequence

from ..catalog.files import Entry
from ..text import folded

_UNNAMED = "unnamed camera"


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
