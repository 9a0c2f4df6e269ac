"""Running the stages, once or for good, and taking back what they did."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from ..catalog import events, notices
from ..errors import SemsyncError
from ..pipeline.settings import EVERY_S, Outputs, Progress, Settings, Timing
from ..records import EventReport, UndoReport, Work
from . import locks
from .opened import Opened, StrPath, quietly

if TYPE_CHECKING:
    from ..pipeline.run import Run
    from ..pipeline.sources import Host


class Syncing(Opened):
    def sync(
        self,
        *folders: StrPath,
        each: bool = False,
        settings: Settings | None = None,
        outputs: Outputs | None = None,
        progress: Progress | None = None,
    ) -> list[EventReport]:
        """Bring these events up to date. With `each`, every sub-folder of them is an event."""
        from ..pipeline import folders as event_folders
        from ..pipeline.folder_source import Folder

        roots, outputs = event_folders.roots([Path(folder) for folder in folders]), outputs or Outputs()
        paths = event_folders.resolve(self._db, roots, each, outputs.albums)
        run = self._run(roots, each, settings, outputs, progress)
        run.workers.check(run.settings)
        sources = [Folder(self._db, path, outputs.albums, roots if each else []) for path in paths]
        with self._alone(run.progress):
            for source in [] if each else sources:
                if cause := source.overlap(paths):
                    raise SemsyncError(cause)
            return run.sync(sources)

    def watch(
        self,
        *folders: StrPath,
        each: bool = False,
        settings: Settings | None = None,
        outputs: Outputs | None = None,
        timing: Timing | None = None,
        progress: Progress | None = None,
        report: Callable[[EventReport], None] | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        """Like `sync`, and again after every change until `stop` is set. `report` hears of each update."""
        from ..pipeline import folders as event_folders
        from ..pipeline.folder_source import Folder
        from ..pipeline.watcher import Watcher

        known, outputs = [event.path for event in events.every(self._db)], outputs or Outputs()
        roots = event_folders.roots([Path(folder) for folder in folders], known)
        run = self._run(roots, each, settings, outputs, progress)

        def update(folder: Path, whole: Mapping[str, str]) -> list[EventReport]:
            with self._alone(run.progress):
                reports = run.sync([Folder(self._db, folder, outputs.albums, roots if each else [], whole)], True)
            if report and reports:
                report(reports[0])
            return reports

        with locks.watching(self.path):
            run.workers.stand_by(run.settings)
            Watcher(self._db, roots, each, outputs.albums, timing or Timing(), update).run(stop or threading.Event())

    def sync_host(
        self,
        host: "Host",
        settings: Settings | None = None,
        outputs: Outputs | None = None,
        progress: Progress | None = None,
    ) -> list[EventReport]:
        """Like `sync`, for albums on a server: `Immich(["Wedding"], write=True)`."""
        return self._host_pass(host, settings, outputs, progress, patient=False)()

    def watch_host(
        self,
        host: "Host",
        settings: Settings | None = None,
        outputs: Outputs | None = None,
        every_s: float = EVERY_S,
        progress: Progress | None = None,
        report: Callable[[EventReport], None] | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        """Like `sync_host`, again and again until `stop` is set. `report` hears of each pass."""
        from ..pipeline.polling import poll

        update = self._host_pass(host, settings, outputs, progress, patient=True)
        with locks.watching(self.path, host.name):
            poll(self._db, update, every_s, report, stop or threading.Event())

    def solve(self, event: StrPath, settings: Settings | None = None, progress: Progress | None = None) -> Work:
        """Bring an event's results in line with its decisions, from stored work. Nothing is listed or published."""
        run = self._run([], False, settings, Outputs(dry_run=True), progress)
        with self._alone(run.progress):
            return run.solve(events.find(self._db, event))

    @property
    def watched(self) -> bool:
        """Whether a watcher is running on this catalog."""
        return locks.is_watched(self.path)

    def wake(self) -> bool:
        """Make the watcher scan now. False if there is none."""
        notices.wake(self._db)
        return self.watched

    def undo(self, event: StrPath | None = None, dry_run: bool = False) -> UndoReport:
        """Take back what was written outside the catalog, for one event or for all."""
        from ..hosts.undo import undo

        if self.watched and not dry_run:
            raise SemsyncError("A watcher is running on this catalog, and would write it all again. Stop it first.")
        with self._alone(quietly):
            return undo(self._db, event, dry_run)

    def forget(self, event: StrPath) -> None:
        """Take an event out of the catalog. Its files are not touched."""
        from ..pipeline import sources

        with self._alone(quietly):
            events.remove(self._db, found := events.find(self._db, event))
            sources.at(self._db, found.path).forget()

    def _run(
        self, roots: list[Path], each: bool, settings: Settings | None, outputs: Outputs, progress: Progress | None
    ) -> "Run":
        from ..catalog import files
        from ..hosts.plugins import Plugins
        from ..pipeline import folders as event_folders
        from ..pipeline.run import Run

        settings = settings or Settings()
        filled = [event.path for event in events.every(self._db) if files.count(self._db, event)]
        plugins = Plugins(outputs, [*roots, *event_folders.watched(self._db, roots, each, outputs.albums), *filled])
        return Run(self._db, settings, self._warm_workers(settings), plugins, progress or quietly)

    def _host_pass(
        self, host: "Host", settings: Settings | None, outputs: Outputs | None, progress: Progress | None, patient: bool
    ) -> Callable[[], list[EventReport]]:
        if outputs and (outputs.albums or outputs.sidecars):
            raise SemsyncError("Album folders and sidecars need the originals, which a host's server keeps.")
        run = self._run([], False, settings, outputs or Outputs(), progress)

        (run.workers.stand_by if patient else run.workers.check)(run.settings)

        def update() -> list[EventReport]:
            with self._alone(run.progress), host.sources(self._db) as sources:
                return run.sync(sources, patient)

        return update
