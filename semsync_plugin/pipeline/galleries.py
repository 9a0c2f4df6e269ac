"""Galleries by the names that people give them."""

from collections.abc import Sequence

from ..catalog.files import Entry
from ..text import folded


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
