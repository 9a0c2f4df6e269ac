"""From the stored decisions to what the solver takes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import islice

from sqlite_utils import Database

from ..catalog import decisions, sidecars
from ..catalog.decisions import Row
from ..catalog.events import Event
from ..pipeline import galleries
from ..pipeline.said import FilePair, Joining, Said, Setting
from .anchors import Present

SETTING = ("offset", "confirm", "lock")


def rows(db: Database, event: Event, present: Present) -> list[Row]:
    return [present.renewed(row) for row in decisions.rows(db, event.id)]


def renew(db: Database, event: Event, present: Present) -> Said:
    """Store today's ids and names of what the decisions are about, and return all that people said."""
    found = []
    for row in decisions.rows(db, event.id):
        found.append(present.renewed(row))
        if found[-1] != row:
            decisions.update(db, found[-1])
    return said(found, present, sidecars.corrections(db, event))


def said(rows: Sequence[Row], present: Present, corrections: Mapping[int, datetime]) -> Said:
    def of(*kinds: str) -> list[tuple[Row, list[int]]]:
        return [(row, present.ids(row)) for row in rows if row.kind in kinds]

    def pairs(kind: str) -> list[FilePair]:
        return [(a, b) for _, (a, b) in of(kind) if a and b]

    latest = {row.kind: row.value for row in rows}
    setting = {gallery: row for row, _ in of(*SETTING) if (gallery := present.gallery(row))}
    relied_on = (present.gallery(Row("", anchors=row.value.get("against", {}))) for row in setting.values())
    return Said(
        reference=latest.get("reference"),
        granularity=latest.get("granularity", 1.0),
        corrections=dict(sorted(corrections.items())),
        taken={file: datetime.fromisoformat(row.value["time"]) for row, (file,) in of("taken") if file},
        settings=[own for row in setting.values() for own in settings(row, present)],
        same_moment=pairs("same"),
        rejected=pairs("reject"),
        zone_s=latest.get("taken", {}).get("zone_s"),
        relied_on=sorted(set(filter(None, relied_on))),
        merges=[Joining(parts(row, files), row.value["newest"]) for row, files in of("merge")],
        splits=[file for _, (file,) in of("split") if file],
        names=[(files, row.value) for row, files in of("rename")],
    )


def settings(row: Row, present: Present) -> list[Setting]:
    """The main one first. A shift that was since written into the files is not made again."""
    gallery, edited_s = present.gallery(row) or 0, present.edited_s(row)
    found = [Setting(gallery, **own, zone_s=row.value["zone_s"], kind=row.kind) for own in row.value["settings"]]
    return [
        replace(
            own,
            offset_s=None if own.offset_s is None else own.offset_s - edited_s,
            recorded_s=own.recorded_s and (own.recorded_s[0] + edited_s, own.recorded_s[1] + edited_s),
            pivot_s=own.pivot_s + edited_s,
            files=tuple(own.files),
        )
        for own in found
    ]


def parts(row: Row, files: Sequence[int]) -> list[list[int]]:
    """A merge's files by the sub-event that they were in. Each part begins with that one's first file."""
    left = iter(files)
    return [list(islice(left, size)) for size in row.value["sizes"]]


def galleries_of(row: Row, present: Present) -> list[int]:
    """Those that a decision about clocks names."""
    if row.kind == "reference":
        return sorted(galleries.named(present.entries, row.value))
    if row.kind in SETTING:
        return [gallery] if (gallery := present.gallery(row)) else []
    own = present.files(row) if row.kind in ("same", "taken", "reject") else []
    return list(dict.fromkeys(entry.gallery_id for entry in own if entry))
