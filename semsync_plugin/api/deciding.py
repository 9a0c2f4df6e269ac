"""Decisions by hand, the evidence for them, and the names that people type into them."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..catalog import events
from ..catalog.events import Event
from ..choices import Choice, Decision, Explanation
from ..deciding import finding
from ..pipeline.settings import Progress, Settings
from .opened import Opened, StrPath, quietly

if TYPE_CHECKING:
    from ..pipeline.workers import Workers


class Deciding(Opened):
    def decide(self, choice: Choice, progress: Progress | None = None) -> Decision:
        """Store a decision at once, and return when the catalog shows its result. `sync` or `watch` publishes that."""
        from ..deciding import book

        event, decision = book.add(self._db, choice, lambda event: self._as_last_solved(event)[1].extractor)
        self._reflect(event, progress or quietly)
        return decision

    def decisions(self, event: StrPath | None = None) -> list[Decision]:
        """Each event's, oldest first."""
        from ..deciding import book

        return book.every(self._db, self._event(event))

    def take_back(self, decision_id: int, progress: Progress | None = None) -> None:
        from ..deciding import book

        self._reflect(book.remove(self._db, decision_id), progress or quietly)

    def explain(self, gallery_id: int) -> Explanation:
        """What the pictures say about a gallery's offset."""
        from ..deciding.explaining import explain
        from ..deciding.recording import event_with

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

    def _as_last_solved(self, event: Event) -> tuple[Settings, "Workers"]:
        from ..pipeline.updating import last_settings

        if (settings := last_settings(self._db, event)).device == "cuda":  # the GPU may have been a cluster's
            settings = replace(settings, device="auto")
        return settings, self._warm_workers(settings)

    def _reflect(self, event: Event, progress: Progress) -> None:
        from ..pipeline.job import Job
        from ..pipeline.updating import from_stored_work

        with self._alone(progress):
            for now in (own for own in events.every(self._db) if own.id == event.id):  # unless it was forgotten
                from_stored_work(Job(self._db, now, *self._as_last_solved(now), progress))
