"""The operating system's change events. They only say where to look sooner; the scans decide."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from os import fsdecode
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from . import scan

log = logging.getLogger("semsync")
_KINDS: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.EventsLostEvent),
]


class Hints(events.FileSystemEventHandler):
    def __init__(self, roots: Sequence[Path], albums: Path | None) -> None:
        self._roots, self._albums = roots, albums
        self._lock = threading.Lock()
        self._places: set[Path] = set()
        self._watches: dict[Path, tuple[tuple[int, int] | None, ObservedWatch | None]] = {}
        self._deleted: set[Path] = set()  # a new folder may get the old one's inode, but not its watch
        self._observer = Observer()

    def renew(self) -> None:
        """Watch each root afresh if it has come back, or is another folder than before."""
        for root in self._roots:
            identity = None
            with suppress(OSError):
                identity = root.stat().st_dev, root.stat().st_ino
            known, watch = self._watches.get(root, (None, None))
            if identity == known and root not in self._deleted:
                continue
            self._deleted.discard(root)
            self._watches[root] = identity, None
            try:
                if watch:
                    with suppress(KeyError):
                        self._observer.unschedule(watch)
                if identity:
                    if not self._observer.is_alive():
                        self._observer.start()
                    watch = self._observer.schedule(self, str(root), recursive=True, event_filter=_KINDS)
                    self._watches[root] = identity, watch
            except OSError as error:
                log.warning("No change events from %s (%s), so only the timed scan covers it.", root, error)

    def take(self) -> set[Path]:
        """Where something happened since the last call: a root, or a name directly inside one."""
        with self._lock:
            places, self._places = self._places, set()
        return places

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = [Path(fsdecode(path)) for path in (event.src_path, event.dest_path) if path]
        if any(path.match(scan.SCRATCH) for path in paths):
            return
        if isinstance(event, events.DirDeletedEvent) and paths[0] in self._roots:
            self._deleted.add(paths[0])
        for path in paths:
            for root in self._roots:
                if path.is_relative_to(root) and not (self._albums and path.is_relative_to(self._albums)):
                    parts = path.relative_to(root).parts
                    if not any(map(scan.ignored, parts)):
                        with self._lock:
                            self._places.add(root.joinpath(*parts[:1]))

    def close(self) -> None:
        if self._observer.is_alive():
            self._observer.stop()
            self._observer.join(5)
