"""The record of the albums that Semsync keeps on a server, and which sub-event inherits each."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from ...catalog.ledger import Row
from ...subevents.identity import inherit_ids
from ..writer import Writer
from .answers import RemoteAlbum

PLACE = "albums"  # in the ledger
MARK = "semsync:"


class Held(StrEnum):
    ADDING = "adding"  # the call may or may not have arrived
    OURS = "ours"  # if somebody has taken it out since, it stays out
    THEIRS = "theirs"  # it was there already


@dataclass
class Kept:
    """It is stored before each write."""

    owner_id: str
    owner: str  # the name
    names: list[str]  # the last that Semsync gave it or saw, and the one before
    token: str = field(default_factory=lambda: os.urandom(4).hex())  # in its description, to find it by
    id: str | None = None
    renamed: bool = False  # by a person
    deleted: bool = False  # by a person, so it is not made again
    assets: dict[str, Held] = field(default_factory=dict)
    roles: dict[str, str] = field(default_factory=dict)  # the source's, as last passed on


def load(writer: Writer) -> list[Kept]:
    return [Kept(**row.state) for _, row in sorted(writer.rows(PLACE).items())]


def path(kept: Kept, writer: Writer) -> Path:
    """To name it by: directly below the event, where no file lies."""
    return writer.event_path / (kept.names[-1].replace("/", "-").strip(". ") or "Untitled")


def row(kept: Kept, writer: Writer) -> Row:
    return Row(PLACE, kept.token, path(kept, writer), asdict(kept))


def description(source_id: str, token: str) -> str:
    return f"Kept by Semsync. {MARK}{source_id}:{token}"


def token_in(album: RemoteAlbum, source_id: str) -> str | None:
    found = re.search(rf"{MARK}{source_id}:([0-9a-f]{{8}})", album.description)
    return found[1] if found else None


def heirs(groups: Sequence[Sequence[str]], albums: Sequence[Kept]) -> list[Kept | None]:
    """An album goes to the group that holds most of its assets. Where groups merge, one that a person named wins."""
    number_of: Mapping[str, int] = {asset: n for n, asset in enumerate(a for group in groups for a in group)}
    found: list[Kept | None] = [None] * len(groups)
    for rank in ((False, True), (False, False), (True, True), (True, False)):
        rivals = [(n, kept) for n, kept in enumerate(albums, start=1) if (kept.deleted, kept.renamed) == rank]
        before = {number_of[asset]: n for n, kept in rivals for asset in kept.assets if asset in number_of}
        free = [
            [] if heir else [number_of[asset] for asset in group] for group, heir in zip(groups, found, strict=True)
        ]
        for index, number in enumerate(inherit_ids(free, before)):
            found[index] = albums[number - 1] if number else found[index]
    spare = [kept for kept in albums if not kept.assets and not kept.deleted]  # made just before a kill
    return [heir or (spare.pop(0) if spare and group else None) for group, heir in zip(groups, found, strict=True)]
