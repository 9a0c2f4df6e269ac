"""The folders that Semsync makes. Each holds a hidden marker: it is known by that when renamed, and never ingested."""

import json
import os
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ..pipeline.scan import MARKER, ROOT_TOKEN, ignored
from .writer import Writer

_CACHES = frozenset({MARKER, ".DS_Store", "Thumbs.db", "@eaDir"})  # they alone do not keep a folder alive


@dataclass
class Folder:
    path: Path
    token: str
    given: list[str]  # our name for it; two while it is being renamed

    @property
    def renamed(self) -> bool:
        return self.path.name not in self.given


def read(path: Path) -> Folder | None:
    try:
        marker = json.loads((path / MARKER).read_bytes())
        return None if path.is_symlink() else Folder(path, str(marker["token"]), list(marker["given"]))
    except (FileNotFoundError, NotADirectoryError, PermissionError, ValueError, KeyError, TypeError):
        return None


def within(path: Path) -> list[Folder]:
    return [folder for child in sorted(path.glob("*")) if not ignored(child.name) and (folder := read(child))]


def walk(home: Path) -> tuple[list[Folder], list[Path]]:
    """The albums and the files below an event's folder, at any depth."""
    albums, paths = [], []
    for parent, inside, names in os.walk(home, onerror=_raise) if home.is_dir() else ():
        inside[:] = sorted(name for name in inside if not ignored(name))
        if MARKER in names and Path(parent) != home and (album := read(Path(parent))):
            albums.append(album)
        paths += [Path(parent, name) for name in sorted(names) if not ignored(name)]
    return albums, paths


def make(writer: Writer, parent: Path, name: str, token: str | None = None) -> Folder:
    """Under this name or, if it is taken, a numbered one."""
    path = _free(writer, parent / name)
    folder = Folder(path, token or os.urandom(8).hex(), [path.name])
    writer.make_folder(path, MARKER, _marker(folder))
    return folder


def mark(writer: Writer, folder: Folder) -> None:
    path = folder.path / MARKER
    if not writer.dry_run:  # bookkeeping, and not worth a line in the list of changes
        writer.put(path, _marker(folder), path.read_bytes() if path.exists() else None)
        writer.changes.pop()


def rename(writer: Writer, folder: Folder, name: str) -> None:
    """Unless a person has named it."""
    if not folder.renamed and (path := _free(writer, folder.path.with_name(name), folder.path)) != folder.path:
        folder.given = [folder.path.name, path.name]
        mark(writer, folder)
        writer.move(folder.path, path)
        folder.path, folder.given = path, [path.name]
        mark(writer, folder)


def remove_if_empty(writer: Writer, folder: Folder, disown: bool) -> bool:
    """With `disown`, a folder that people's files keep alive becomes theirs."""
    if all(child.name in _CACHES for child in writer.children(folder.path)):
        writer.delete(folder.path)
        return True
    if disown:
        writer.delete(folder.path / MARKER)
    return disown


def claim_root(writer: Writer, root: Path) -> None:
    """The albums folder is marked only if all that it holds will be ours."""
    writer.sweep(root.parent)
    writer.sweep(root)
    if not writer.exists(root):
        make(writer, root.parent, root.name, ROOT_TOKEN)
    elif not writer.children(root) and not writer.dry_run:
        mark(writer, Folder(root, ROOT_TOKEN, []))


def release_root(writer: Writer, root: Path) -> None:
    if (folder := read(root)) and not any(
        writer.exists(inner.path / MARKER) and writer.exists(inner.path) for inner in within(root)
    ):
        if folder.given:
            remove_if_empty(writer, folder, disown=True)
        else:
            writer.delete(root / MARKER)


def _free(writer: Writer, path: Path, own: Path | None = None) -> Path:
    numbered = (path.with_name(f"{path.name} ({number})") if number > 1 else path for number in count(1))
    return next(candidate for candidate in numbered if candidate == own or not writer.exists(candidate))


def _marker(folder: Folder) -> bytes:
    return json.dumps({"token": folder.token, "given": folder.given}).encode()


def _raise(error: OSError) -> None:
    raise error
