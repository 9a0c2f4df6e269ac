"""The catalog object behind every front end."""

import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from .catalog import clocks, database, events, locks, notices, queries, summaries
from .catalog.events import Event
from .choices import Choice, Decision, Explanation
from .deciding import finding
from .errors import SemsyncError
from .language import words
from .pipeline.settings import EVERY_S, Outputs, Progress, Settings, Timing
from .records import (
    EventReport,
    EventSummary,
    File,
    GalleryClock,
    GalleryConnection,
    Notice,
    SubEvent,
    UndoReport,
    Work,
)

if TYPE_CHECKING:
    from .evaluation.scoring import Evaluation
    from .pipeline.run import Run
    from .pipeline.sources import Host
    from .pipeline.workers import Workers

StrPath = str | PathLike[str]


class Catalog:
    """A catalog file, created if need be. Use it from one thread; other threads and processes open their own.

    Wherever a method takes an `event`, that is its name or its folder.
    """

    def __init__(self, path: StrPath | None = None) -> None:
        """With no path: SEMSYNC_CATALOG, or else a file in the user's data folder."""
        self.path = (database.default_path() if path is None else Path(path)).expanduser().resolve()
        self._db = database.connect(self.path)
        self._workers: dict[tuple, Workers] = {}

    def sync(
        self,
        *folders: StrPath,
        each: bool = False,
        settings: Settings | None = None,
        outputs: Outputs | None = None,
        progress: Progress | None = None,
    ) -> list[EventReport]:
        """Bring these events up to date. With `each`, every sub-folder of them is an event."""
        from .pipeline import folders as event_folders
        from .pipeline.folder_source import Folder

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
        from .pipeline import folders as event_folders
        from .pipeline.folder_source import Folder
        from .pipeline.watcher import Watcher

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
        from .pipeline.polling import poll

        update = self._host_pass(host, settings, outputs, progress, patient=True)
        with locks.watching(self.path, host.name):
            poll(self._db, update, every_s, report, stop or threading.Event())

    def solve(self, event: StrPath, settings: Settings | None = None, progress: Progress | None = None) -> Work:
        """Bring an event's results in line with its decisions, from stored work. Nothing is listed or published."""
        run = self._run([], False, settings, Outputs(dry_run=True), progress)
        with self._alone(run.progress):
            return run.solve(events.find(self._db, event))

    def local_file(self, file_id: int) -> Path:
        """Where a file's picture can be read with no key and no network: the original, or a host's stored preview."""
        from .catalog import files
        from .pipeline import sources

        if not (found := files.locate(self._db, file_id)):
            raise SemsyncError(f"The catalog has no file {file_id}.")
        return sources.at(self._db, found[0]).file(found[1])

    @property
    def watched(self) -> bool:
        """Whether a watcher is running on this catalog."""
        return locks.is_watched(self.path)

    def wake(self) -> bool:
        """Make the watcher scan now. False if there is none."""
        notices.wake(self._db)
        return self.watched

    def status(self, event: StrPath | None = None) -> list[Notice]:
        """What is pending, skipped, offline or failing, and why."""
        return notices.every(self._db, None if event is None else events.find(self._db, event).path)

    def undo(self, event: StrPath | None = None, dry_run: bool = False) -> UndoReport:
        """Take back what was written outside the catalog, for one event or for all."""
        from .hosts.undo import undo

        if self.watched and not dry_run:
            raise SemsyncError("A watcher is running on this catalog, and would write it all again. Stop it first.")
        with self._alone(_quietly):
            return undo(self._db, event, dry_run)

    def query(self, *terms: str) -> list[File]:
        """The files for which every `field:value` term holds, in corrected order."""
        return queries.files(self._db, words.given(terms))

    def search(self, text: str) -> list[File]:
        """Like `query`, for the terms in one string, with quotes around values that hold spaces."""
        return queries.files(self._db, words.typed(text))

    def events(self) -> list[EventSummary]:
        """By name."""
        return summaries.overview(self._db)

    def clocks(self, event: StrPath | None = None) -> list[GalleryClock]:
        """One record a gallery."""
        return clocks.clocks(self._db, self._event(event))

    def connections(self, event: StrPath | None = None) -> list[GalleryConnection]:
        """One record for each pair of galleries that have matches, strongest first."""
        return summaries.connections(self._db, self._event(event))

    def subevents(self, event: StrPath | None = None) -> list[SubEvent]:
        """In order of time."""
        return summaries.subevents(self._db, self._event(event))

    def decide(self, choice: Choice, progress: Progress | None = None) -> Decision:
        """Store a decision at once, and return when the catalog shows its result. `sync` or `watch` publishes that."""
        from .deciding import book

        event, decision = book.add(self._db, choice, lambda event: self._as_last_solved(event)[1].extractor)
        self._reflect(event, progress or _quietly)
        return decision

    def decisions(self, event: StrPath | None = None) -> list[Decision]:
        """Each event's, oldest first."""
        from .deciding import book

        return book.every(self._db, self._event(event))

    def take_back(self, decision_id: int, progress: Progress | None = None) -> None:
        from .deciding import book

        self._reflect(book.remove(self._db, decision_id), progress or _quietly)

    def explain(self, gallery_id: int) -> Explanation:
        """What the pictures say about a gallery's offset."""
        from .deciding.explaining import explain
        from .deciding.recording import event_with

        event = event_with(self._db, "galleries", gallery_id)
        return explain(self._db, event, gallery_id, self._as_last_solved(event)[1].extractor)

    def find_file(self, text: str, event: StrPath | None = None) -> int:
        """The id of the one file with this path, end of a path, or id."""
        return finding.file(self._db, self._event(event), text)

    def find_gallery(self, text: str, event: StrPath | None = None) -> int:
        """The id of the one gallery that CONTRIBUTOR[/CAMERA] or an id fits."""
        return finding.gallery(self._db, self._event(event), text)

    def find_subevent(self, text: str, event: StrPath | None = None) -> int:
        """The id of the one sub-event that #NUMBER, part of a name or an id fits."""
        return finding.subevent(self._db, self._event(event), text)

    def evaluate(self, event: StrPath, truth: StrPath) -> "Evaluation":
        """MediaEval's measures of an event's results against a truth file."""
        from .evaluation import scoring

        found = events.find(self._db, event)
        return scoring.evaluate(self.query(f"event:{found.name}"), found.path, Path(truth))

    def learn_mrf_weights(
        self, *lessons: tuple[StrPath, StrPath], settings: Settings | None = None, progress: Progress | None = None
    ) -> tuple[float, ...]:
        """Weights for `MethodOptions`, from pairs of an event and its truth file."""
        from .pipeline import training
        from .pipeline.job import Job

        settings, progress = settings or Settings(), progress or _quietly
        (workers := self._warm_workers(settings)).check(settings)
        with self._alone(progress):
            return training.learn(
                [
                    (Job(self._db, events.find(self._db, event), settings, workers, progress), Path(truth))
                    for event, truth in lessons
                ]
            )

    def forget(self, event: StrPath) -> None:
        """Take an event out of the catalog. Its files are not touched."""
        from .pipeline import sources

        with self._alone(_quietly):
            events.remove(self._db, found := events.find(self._db, event))
            sources.at(self._db, found.path).forget()

    def close(self) -> None:
        for workers in self._workers.values():
            workers.close()
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _event(self, event: StrPath | None) -> Event | None:
        return None if event is None else events.find(self._db, event)

    def _as_last_solved(self, event: Event) -> tuple[Settings, "Workers"]:
        from .pipeline.updating import last_settings

        if (settings := last_settings(self._db, event)).device == "cuda":  # the GPU may have been a cluster's
            settings = replace(settings, device="auto")
        return settings, self._warm_workers(settings)

    def _reflect(self, event: Event, progress: Progress) -> None:
        from .pipeline.job import Job
        from .pipeline.updating import from_stored_work

        with self._alone(progress):
            for now in (own for own in events.every(self._db) if own.id == event.id):  # unless it was forgotten
                from_stored_work(Job(self._db, now, *self._as_last_solved(now), progress))

    def _warm_workers(self, settings: Settings) -> "Workers":
        from .pipeline.workers import Workers

        choice = settings.device, settings.model and Path(settings.model), settings.scheduler
        if choice not in self._workers:
            self._workers[choice] = Workers(*choice)
        return self._workers[choice]

    def _run(
        self, roots: list[Path], each: bool, settings: Settings | None, outputs: Outputs, progress: Progress | None
    ) -> "Run":
        from .catalog import files
        from .hosts.plugins import Plugins
        from .pipeline import folders as event_folders
        from .pipeline.run import Run

        settings = settings or Settings()
        filled = [event.path for event in events.every(self._db) if files.count(self._db, event)]
        plugins = Plugins(outputs, [*roots, *event_folders.watched(self._db, roots, each, outputs.albums), *filled])
        return Run(self._db, settings, self._warm_workers(settings), plugins, progress or _quietly)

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

    def _alone(self, progress: Progress) -> AbstractContextManager[None]:
        return locks.alone(self.path, progress)


def _quietly(event: str, stage: str, done: int, total: int) -> None:
    pass
