"""Album folders, `DIR/<event>/<sub-event>/`, regrouped in place."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..catalog.ledger import Row
from ..errors import SemsyncError
from ..hookspecs import hookimpl
from ..records import Album, Publication, State
from ..subevents.identity import inherit_ids
from ..subevents.naming import is_dated
from . import entries, folders, names, placing, sidecars
from .entries import Entry
from .folders import Folder
from .writer import Writer, digest

NAME = "albums"
HOME = "home"  # the ledger's key for DIR/<event>


class Albums:
    def __init__(self, root: Path, copies: bool = False) -> None:
        self._root, self._place, self._copies = root, str(root), copies

    @hookimpl(tryfirst=True)  # so that the names which people gave to albums reach the other plugins
    def publish(self, event: Publication, writer: Writer) -> None:
        with writer.attempt(self._root):
            try:
                self._regroup(event, writer, leaving=False)
            except SemsyncError as error:
                writer.problems.append((State.FAILED, self._root, str(error)))

    def withdraw(self, event_path: Path, writer: Writer) -> None:
        with writer.attempt(self._root):
            self._regroup(Publication(event_path.name, event_path, True, [], [], []), writer, leaving=True)
            folders.release_root(writer, self._root)

    def _regroup(self, event: Publication, writer: Writer, leaving: bool) -> None:
        photos = [photo for album in event.albums for photo in album.photos]
        rows = writer.rows(self._place, photos)
        home_row = rows.pop(HOME, None) or Row(self._place, HOME, self._root)
        home = self._home(event, writer, home_row)
        if home is None:
            for row in [*rows.values(), home_row] if home_row.state else []:
                writer.drop(row)
            return
        existing, paths = folders.walk(home.path)
        for folder in [home, *existing]:
            writer.sweep(folder.path)
        found = entries.locate(rows, existing, paths)
        if strangers := [photo for photo in names.credited(photos) if str(photo.id) not in found]:
            unclaimed = sorted(set(paths) - {entry.path for entry in found.values()})
            for key, entry in entries.adopt(self._place, strangers, existing, unclaimed).items():
                found[key] = entry
                writer.note(entry.row)
        self._clear_away(writer, rows, found, existing, {str(photo.id) for photo in photos})

        for photo in photos:
            if own := found.get(str(photo.id)):
                sidecars.inherit(event, photo, own.row, own.labelled)
        inherited = any(entry.row.state.get("inherited") for entry in found.values())

        kept = []
        for album, old in zip(event.albums, _inherit(event.albums, existing, found), strict=True):
            folder = old or folders.make(writer, home.path, names.safe(album.name))
            name, folder_name = _named(writer, album, folder, inherited)
            self._arrange(event, writer, album, name, folder, found)
            kept.append((folder, folder_name))
        for folder in reversed(existing):
            if not any(folder is own for own, _ in kept):
                folders.remove_if_empty(writer, folder, disown=leaving)
        for folder, name in kept * 2:  # a name may come free only as another album gives it up
            folders.rename(writer, folder, name)
        if kept:
            self._record_paths(event, writer, home, home_row, found)
        elif not writer.problems and folders.remove_if_empty(writer, home, disown=leaving):
            writer.drop(home_row)

    def _home(self, event: Publication, writer: Writer, row: Row) -> Folder | None:
        token = digest(os.fsencode(os.path.relpath(event.path, self._root)))[:16]  # the same in any catalog
        tokens = (row.state.get("token"), token)
        home = folders.read(row.path)
        if not home or home.token not in tokens:
            home = next((folder for folder in folders.within(self._root) if folder.token in tokens), None)
        if not home and event.albums:
            writer.note(row, token=token)
            folders.claim_root(writer, self._root)
            home = folders.make(writer, self._root, names.safe(event.name), token)
        if home and home.token != token:  # the event's own folder has moved
            home.token = token
            folders.mark(writer, home)
        if home and (row.path, row.state.get("token")) != (home.path, token):
            row.path = home.path
            writer.note(row, token=token)
        return home

    def _clear_away(
        self, writer: Writer, rows: Mapping[str, Row], found: dict[str, Entry], albums: list[Folder], wanted: set[str]
    ) -> None:
        for entry in found.values():
            with writer.attempt(entry.path):
                placing.fetch_sidecar(writer, entry, [] if self._copies and not entry.plain else albums)
        for key, row in rows.items():
            with writer.attempt(row.path):
                if key not in found:  # a person deleted the link, and perhaps not its sidecar
                    for path in entries.places(row, albums):
                        sidecars.clear(writer, row, sidecars.beside(path))
                    writer.drop(row)
                elif key not in wanted:
                    placing.remove(writer, found.pop(key))
                    writer.drop(row)

    def _arrange(
        self, event: Publication, writer: Writer, album: Album, name: str, folder: Folder, found: dict[str, Entry]
    ) -> None:
        own = [found.get(str(photo.id)) for photo in album.photos]
        before = [
            names.number_in(e.path.name) if e and e.album is folder and not (e.renamed or e.moved) else None
            for e in own
        ]
        photos = names.credited(album.photos)
        for photo, entry, number in zip(photos, own, names.shared_numbers(photos, before), strict=True):
            path = folder.path / names.entry(number, photo)
            with writer.attempt(path):
                if entry is None:
                    new = placing.free(writer, path)
                    state = {"names": [new.name], "albums": [folder.token], "prints": [], "inherited": None}
                    entry = Entry(Row(self._place, str(photo.id), new, state), new, folder)
                label = sidecars.label(event, photo, entry.row, name)
                placing.fill(writer, entry, photo, label, self._copies)
                found[entry.row.key] = entry
                depth = len(entry.path.parts)
                placing.move(writer, entry, folder, path.name)
                if len(entry.path.parts) != depth:  # a relative link must be made again
                    placing.fill(writer, entry, photo, label, self._copies)

    def _record_paths(
        self, event: Publication, writer: Writer, home: Folder, home_row: Row, found: Mapping[str, Entry]
    ) -> None:
        """Once the folders have their final names."""
        folders.rename(writer, home, names.safe(event.name))
        for entry in found.values():
            inside = entry.album.path / entry.path.name if entry.album else entry.path
            path = inside if home.path == home_row.path else home.path / inside.relative_to(home_row.path)
            if path != entry.row.path:
                entry.row.path = path
                writer.note(entry.row)
        if home.path != home_row.path:
            home_row.path = home.path
            writer.note(home_row)


def _named(writer: Writer, album: Album, folder: Folder, inherited: bool) -> tuple[str, str]:
    """The album's name, and its folder's. Of a decision and a renamed folder, the later holds."""
    found = names.plain(folder.path.name)
    stays = folder.renamed or (inherited and is_dated(found) and album.name in (album.default_name, found))
    name = writer.name_album(album.id, found if stays and found != album.default_name else None) or album.default_name
    if stays and name == found:
        return name, folder.path.name
    if folder.renamed:
        folder.given = [folder.path.name]  # it is Semsync's to name again
    return name, names.safe(name)


def _inherit(albums: Sequence[Album], existing: Sequence[Folder], found: Mapping[str, Entry]) -> list[Folder | None]:
    """A folder goes to the album that holds most of its files. Where albums merge, one that a person named wins."""
    number_of = {id(folder): number for number, folder in enumerate(existing, start=1)}
    heirs: list[Folder | None] = [None] * len(albums)
    for named in (True, False):
        before = {
            int(key): number_of[id(entry.album)]
            for key, entry in found.items()
            if entry.album and entry.album.renamed == named and not entry.moved
        }
        groups = [[] if heir else [photo.id for photo in a.photos] for a, heir in zip(albums, heirs, strict=True)]
        for index, number in enumerate(inherit_ids(groups, before)):
            heirs[index] = existing[number - 1] if number else heirs[index]
    spare = {folder.path.name: folder for folder in existing if not any(folder is heir for heir in heirs)}
    return [heir or spare.pop(album.name, None) for album, heir in zip(albums, heirs, strict=True)]
