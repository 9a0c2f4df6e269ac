"""Knowing a decision's files and gallery again.

A file's id survives a rename and an edit, but not its being away for a run; a gallery's does not survive the renaming
of its contributor's folder.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ..catalog.decisions import Row
from ..catalog.files import Entry
from ..pipeline.galleries import label

_T = TypeVar("_T")
_SAMPLE = 15
Anchor = dict[str, Any]


def sample(items: Sequence[_T]) -> list[_T]:
    """Evenly spread."""
    count = min(len(items), _SAMPLE)
    return [items[(2 * index + 1) * len(items) // (2 * count)] for index in range(count)]


def of_files(entries: Sequence[Entry]) -> Anchor:
    return {"files": [_known_by(entry) | {"recorded_s": entry.metadata.recorded_s} for entry in entries]}


def of_gallery(entries: Sequence[Entry]) -> Anchor:
    """`entries` are its files."""
    return of_files(sample(entries)) | {"gallery": _gallery(entries[0])}


class Present:
    """An event's files as they are now."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self.by_id = {entry.id: entry for entry in entries}
        self.galleries: dict[int, list[Entry]] = defaultdict(list)
        for entry in entries:
            self.galleries[entry.gallery_id].append(entry)
        self._by_path = {(entry.path, entry.picture): entry for entry in entries}

    def files(self, row: Row) -> list[Entry | None]:
        """None for one that has gone."""
        anchors = row.anchors.get("files", [])
        return [self.by_id.get(file["id"]) or self._by_path.get((file["path"], file["picture"])) for file in anchors]

    def ids(self, row: Row) -> list[int]:
        """0 for one that has gone."""
        return [entry.id if entry else 0 for entry in self.files(row)]

    def gallery(self, row: Row) -> int | None:
        if not (anchor := row.anchors.get("gallery")):
            return None
        if anchor["id"] in self.galleries:
            return int(anchor["id"])
        heirs = Counter(entry.gallery_id for entry in self.files(row) if entry).most_common(1)
        if heirs and 2 * heirs[0][1] > len(row.anchors["files"]):
            return heirs[0][0]
        return next((n for n, own in self.galleries.items() if _gallery(own[0])["key"] == anchor["key"]), None)

    def edited_s(self, row: Row) -> float:
        """How far all the recorded times have since been shifted in the files themselves."""
        shifts_s = [
            entry.metadata.recorded_s - file["recorded_s"]
            for entry, file in zip(self.files(row), row.anchors["files"], strict=True)
            if entry and entry.metadata.recorded_s is not None and file["recorded_s"] is not None
        ]
        shift_s, count = max(Counter(map(round, shifts_s)).items(), key=lambda item: item[1], default=(0, 0))
        return float(shift_s) if 2 * count > len(shifts_s) else 0.0

    def renewed(self, row: Row) -> Row:
        """With today's ids and names."""
        if not row.anchors:
            return row
        pairs = zip(row.anchors["files"], self.files(row), strict=True)
        anchors = row.anchors | {"files": [file | (_known_by(entry) if entry else {}) for file, entry in pairs]}
        if (gallery := self.gallery(row)) is None:
            return replace(row, anchors=anchors)
        own = self.galleries[gallery][0]
        value = label(own) if row.kind == "reference" else row.value
        return replace(row, value=value, anchors=anchors | {"gallery": _gallery(own)})


def _known_by(entry: Entry) -> Anchor:
    return {"id": entry.id, "path": entry.path, "picture": entry.picture}


def _gallery(entry: Entry) -> Anchor:
    key = [entry.contributor, entry.metadata.make, entry.metadata.model, entry.metadata.serial]
    return {"id": entry.gallery_id, "key": key, "camera": entry.camera}
