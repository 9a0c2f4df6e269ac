"""An event's previews, kept beside the catalog so that later work needs neither the server nor a key."""

import os
import shutil
from collections.abc import Set
from contextlib import suppress
from pathlib import Path

from ...errors import SemsyncError


class Previews:
    def __init__(self, catalog: Path, album_id: str) -> None:
        self.folder = Path(f"{catalog}.previews", album_id)

    def names(self) -> set[str]:
        return {path.name for path in self.folder.iterdir()} if self.folder.is_dir() else set()

    def store(self, name: str, data: bytes) -> None:
        try:
            self.folder.parent.mkdir(0o700, exist_ok=True)  # they are other people's photos
            self.folder.mkdir(exist_ok=True)
            scratch = self.folder / f"{name}.tmp"
            with scratch.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave an empty one, which is never fetched again
            scratch.replace(self.folder / name)
        except OSError as error:
            raise SemsyncError(f"Cannot store a preview in {self.folder}: {error.strerror}.") from error

    def keep_only(self, names: Set[str]) -> None:
        for name in self.names() - names:
            (self.folder / name).unlink(missing_ok=True)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        with suppress(OSError):
            self.folder.parent.rmdir()
