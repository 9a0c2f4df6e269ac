"""Which folders are events."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import SemsyncError
from ..text import printable
from . import scan


def resolve(folders: Sequence[Path], each: bool) -> list[Path]:
    """The events' real paths, once each. With `each`, they are the sub-folders of `folders`."""
    found = []
    for folder in (folder.expanduser() for folder in folders):
        if not folder.is_dir():
            raise SemsyncError(f"{folder} is not a folder." if folder.exists() else f"There is no folder {folder}.")
        try:
            inside = (
                sorted(p for p in folder.iterdir() if p.is_dir() and not scan.ignored(p.name)) if each else [folder]
            )
        except OSError as error:
            raise SemsyncError(f"Cannot read the folder {folder}: {error.strerror}.") from error
        found += [path.resolve() for path in inside]
    for path in found:
        if not scan.is_utf8(str(path)):
            raise SemsyncError(f"The name of the folder {printable(path)} is not valid UTF-8: rename it.")
    return list(dict.fromkeys(found))
