"""Rendered previews, kept beside the catalog. Losing one costs only the time to render it again."""

import os
import tempfile
import threading
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

MAX_BYTES = 1 << 30
_AFTER_TRIM = 0.8  # of the bound, so that the folder is seldom listed


class PreviewCache:
    """Entries have no suffix, so that no scan takes them for photos."""

    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES) -> None:
        self._folder, self._max_bytes = folder, max_bytes
        self._lock = threading.Lock()
        self._bytes = 0

    def get(self, sha256: str, side_px: int) -> bytes | None:
        try:
            data = (path := self._folder / f"{sha256}-{side_px}").read_bytes()
            os.utime(path)
        except OSError:
            return None
        return data if data.endswith(b"\xff\xd9") else None  # a power cut may have left it short

    def put(self, sha256: str, side_px: int, data: bytes) -> None:
        with self._lock, suppress(OSError):  # on a full disk, previews are rendered each time
            self._folder.mkdir(0o700, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:  # private, like the catalog
                file.write(data)
            Path(file.name).replace(self._folder / f"{sha256}-{side_px}")
            self._bytes += len(data)
        if self._bytes > self._max_bytes:
            self.trim()

    def trim(self, catalogued: Container[str] | None = None) -> None:
        """Drop the previews of files that have left the catalog, and those least recently used if over the bound."""
        with self._lock, suppress(OSError):
            kept = []
            for path in self._folder.iterdir():
                if catalogued is None or path.name.partition("-")[0] in catalogued:
                    kept.append(((status := path.stat()).st_mtime_ns, status.st_size, path))
                else:
                    path.unlink(missing_ok=True)
            self._bytes = sum(size for _, size, _ in kept)
            for _, size, path in sorted(kept) if self._bytes > self._max_bytes else []:
                if self._bytes <= self._max_bytes * _AFTER_TRIM:
                    break
                path.unlink(missing_ok=True)
                self._bytes -= size
