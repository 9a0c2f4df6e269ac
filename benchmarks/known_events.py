"""Real events whose true times are known, as arrays for the fitting scripts.

A folder of known events holds each event, with a sub-folder for each camera, and beside it a truth file of the same
name (see docs/evaluating.md). That may have one more column, `within_s`: how far a camera's true offset may be off.
"""

import csv
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch

from semsync_plugin import Catalog
from semsync_plugin.catalog import database, events, features, files
from semsync_plugin.evaluation import truth
from semsync_plugin.matching import looks, model, shortlist, sift
from semsync_plugin.matching.connections import connect
from semsync_plugin.pipeline import tasks
from semsync_plugin.shots import Matches, Shots


@dataclass(frozen=True)
class Photo:
    event: str
    camera: str
    true_s: float
    within_s: float
    label: str | None
    entry: files.Entry = field(repr=False)
    look: bytes = field(repr=False)
    keypoints: bytes = field(repr=False)


def load(folder: Path, catalog_path: Path) -> dict[str, list[Photo]]:
    """Each event's photos in true order. The catalog keeps the features for the next time."""
    known, extractor = {}, model.extractor(model.locate(None))
    for table in sorted(folder.resolve().glob("*.csv")):
        with Catalog(catalog_path) as catalog:
            catalog.sync(table.with_suffix(""))
        db = database.connect(catalog_path)
        event = events.find(db, table.with_suffix(""))
        entries = [entry for entry in files.entries(db, event) if entry.metadata.recorded_s is not None]
        by_picture = {entry.picture_id: entry for entry in entries}
        for picture in features.missing(db, sift.EXTRACTOR, by_picture):
            data = (event.path / by_picture[picture].path).read_bytes()
            features.save(db, sift.EXTRACTOR, {picture: tasks.keypoints(data)})
        stored = [features.load(db, name, by_picture) for name in (extractor, sift.EXTRACTOR)]
        said = truth.read(table, [entry.path for entry in entries])
        with table.open(encoding="utf-8-sig", newline="") as rows:
            within_s = {row["path"]: float(row.get("within_s") or 0) for row in csv.DictReader(rows)}
        photos = [
            Photo(
                table.stem,
                entry.contributor,
                entry.metadata.recorded_s + said.offsets_s[entry.path],
                within_s.get(entry.contributor, 0),
                said.subevents.get(entry.path),
                entry,
                *(each[entry.picture_id] for each in stored),
            )
            for entry in entries
            if entry.path in said.offsets_s
        ]
        known[table.stem] = sorted(photos, key=lambda photo: photo.true_s)
    return known


_cells: dict[tuple[int, int], int] = {}


def arrays(galleries: Sequence[Sequence[Photo]], errors_s: Sequence[float]) -> tuple[Shots, Matches]:
    """What the pipeline would hand to the estimator if these were the galleries, with clocks this far ahead."""
    photos = [photo for gallery in galleries for photo in gallery]
    clock = np.repeat(np.arange(len(galleries)), list(map(len, galleries)))
    shots = Shots.of_photos(
        clock,
        np.array([photo.true_s for photo in photos]) + np.array(errors_s)[clock],
        looks.centred([photo.look for photo in photos]),
        np.array([photo.entry.metadata.light_ev for photo in photos], float),
    )
    matches = shortlist.look_alikes(shots)
    for index in shortlist.closer_look(shots, matches, connect(shots, matches, shots.clock)):
        a, b = sorted((photos[matches.first[index]], photos[matches.second[index]]), key=lambda p: p.entry.picture)
        if (pair := (a.entry.picture_id, b.entry.picture_id)) not in _cells:
            ((_, _cells[pair]),) = tasks.verify(torch.device("cpu"), [(a.keypoints, b.keypoints)])
        matches.cells[index] = _cells[pair]
    return shots, matches
