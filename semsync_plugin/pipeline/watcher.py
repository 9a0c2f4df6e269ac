"""Running the stages of `sync` again whenever an event's folder has changed and come to rest."""

import logging
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from sqlite_utils import Database

from ..catalog import decisions, events, files, ledger, notices
from ..hosts import albums
from ..hosts.plugins import described
from ..records import EventReport, State
from . import folders, scan
from .hints import Hints
from .settings import MAX_RETRY_S, TICK_S, Timing
from .settling import Settling

log = logging.getLogger("semsync")
Update = Callable[[Path, Mapping[str, str]], list[EventReport]]  # from an event's folder and its whole files' stamps
_IDLE_SHARE = 0.005  # of a core, for the timed scans: a large archive is scanned less often


class Watcher:
    def __init__(
        self, db: Database, roots: Sequence[Path], each: bool, albums_root: Path | None, timing: Timing, update: Update
    ) -> None:
        self._db, self._roots, self._each, self._albums = db, roots, each, albums_root
        self._timing, self._update = timing, update
        self._settling: dict[Path, Settling] = {}
        self._done: dict[Path, tuple] = {}  # what each event looked like at its last update
        self._retries: dict[Path, tuple[float, float]] = {}  # when, and after how long a pause
        self._next_scan_s, self._commits = 0.0, -1

    def run(self, stop: threading.Event) -> None:
        with closing(Hints(self._roots if self._timing.events else [], self._albums)) as hints:
            log.info("Watching %s.", ", ".join(map(str, self._roots)))
            self._stop_waiting()  # for what a killed watcher left
            try:
                while not stop.is_set():
                    try:
                        self._tick(hints, stop)
                    except (sqlite3.Error, OSError) as error:
                        log.warning("Cannot go on for now: %s", error)
                        self._next_scan_s = 0.0
                        stop.wait(self._timing.settle_s)
                    stop.wait(min(TICK_S, self._timing.settle_s / 2))
            finally:
                self._stop_waiting()

    def _stop_waiting(self) -> None:
        with suppress(sqlite3.Error):
            notices.clear(self._db, source="waiting")
            for folder in self._retries:
                if not events.at(self._db, folder):  # with no event to forget, its notice would stay for good
                    notices.clear(self._db, folder)

    def _tick(self, hints: Hints, stop: threading.Event) -> None:
        commits, places = notices.others_commits(self._db), hints.take()
        everywhere = time.monotonic() >= self._next_scan_s or commits != self._commits
        if everywhere or places:
            started_s = time.thread_time()
            hints.renew()
            self._look(None if everywhere else places)
            if everywhere:
                pause_s = self._timing.scan_every_s or max(30.0, (time.thread_time() - started_s) / _IDLE_SHARE)
                self._next_scan_s, self._commits = time.monotonic() + pause_s, commits
        for folder, (at_s, _) in self._retries.items():
            if time.monotonic() >= at_s:
                self._settling.setdefault(folder, Settling(time.monotonic()))
        # A folder that exists comes first: it may be the new name of one that has gone.
        for folder in sorted(self._settling, key=lambda folder: (not os.path.isdir(folder), folder)):  # noqa: PTH112
            if not stop.is_set():
                self._attend(folder)

    def _look(self, places: set[Path] | None) -> None:
        """Start on the events that have changed: among all, or where the hints point."""
        present = folders.watched(self._db, self._roots, self._each, self._albums)
        for folder in present:
            near = places is None or any(p.is_relative_to(folder) or folder.is_relative_to(p) for p in places)
            idle = near and folder not in self._settling
            if idle and self._done.get(folder) != (
                self._state(folder, _scan(folder, self._albums)),
                self._decided(folder),
            ):
                self._settling[folder] = Settling(time.monotonic())
        for root in self._roots if self._each else []:
            notices.replace(self._db, root, "waiting", folders.problems(root))
        for folder in {*self._done, *self._settling, *self._retries}.difference(present):
            for table in (self._done, self._settling, self._retries):
                table.pop(folder, None)
            notices.clear(self._db, folder)

    def _attend(self, folder: Path) -> None:
        settling, listing, now_s = self._settling[folder], _scan(folder, self._albums), time.monotonic()
        settling.observe(listing, now_s)
        if not settling.due(self._timing, now_s):
            return self._say_waiting(folder, listing, "it has just arrived, or is still being written")
        self._say_waiting(folder, listing, "it is waiting to be read")
        decided = self._decided(folder)  # before the run: one that is made meanwhile may come too late for it
        self._run(folder, settling.whole(self._timing, now_s))
        self._done[folder] = self._state(folder, listing), decided
        settling.since_s = time.monotonic()
        if settling.quiet(self._timing, now_s):
            del self._settling[folder]
        notices.replace(self._db, folder, "waiting", [])

    def _run(self, folder: Path, whole: Mapping[str, str]) -> None:
        try:
            again = any(report.retry for report in self._update(folder, whole))
            again |= bool(self._unread(folder, whole))  # such as after a network error
        except Exception as error:  # one event's failure does not stop the others
            log.warning("%s: %s", folder, described(error))
            again = True
            with suppress(sqlite3.Error):
                notices.replace(self._db, folder, "folder", [(State.FAILED, folder, described(error))])
        pause_s = min(2 * self._retries.pop(folder, (0, self._timing.settle_s))[1], MAX_RETRY_S)
        if again:
            self._retries[folder] = time.monotonic() + pause_s, pause_s

    def _say_waiting(self, folder: Path, listing: scan.Listing, cause: str) -> None:
        waiting = self._unread(folder, listing.stamps)
        with suppress(sqlite3.Error):  # on a full disk, the update will say so
            notices.replace(self._db, folder, "waiting", [(State.PENDING, path, cause) for path in waiting])

    def _unread(self, folder: Path, stamps: Mapping[str, str]) -> list[Path]:
        read = files.stamps(self._db, event) if (event := events.at(self._db, folder)) else {}
        return [folder / path for path, stamp in stamps.items() if read.get(path) != stamp]

    def _state(self, folder: Path, listing: scan.Listing) -> tuple:
        """Changes with the folder, with its albums, and with what other processes do to the event."""
        event = events.at(self._db, folder)
        home = ledger.path_of(self._db, folder, albums.NAME, str(self._albums), albums.HOME)
        return listing.fingerprint, event, home and scan.outline(home)

    def _decided(self, folder: Path) -> list[int]:
        return decisions.ids(self._db, event.id) if (event := events.at(self._db, folder)) else []


def _scan(folder: Path, albums_root: Path | None) -> scan.Listing:
    try:
        return scan.scan(folder, albums_root)
    except OSError as error:
        return scan.Listing(problems={"": str(error.errno)})
