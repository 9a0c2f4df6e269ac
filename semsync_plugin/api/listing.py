"""Reading what the catalog holds. Nothing here waits for a run."""

from datetime import datetime
from pathlib import Path

from ..catalog import clocks, notices, queries, summaries
from ..errors import SemsyncError
from ..language import words
from ..language.typed import parse_time
from ..records import EventSummary, File, GalleryClock, GalleryConnection, Notice, SubEvent
from .opened import Opened, StrPath


class Listing(Opened):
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

    def status(self, event: StrPath | None = None) -> list[Notice]:
        """What is pending, skipped, offline or failing, and why."""
        return notices.every(self._db, found.path if (found := self._event(event)) else None)

    def local_file(self, file_id: int) -> Path:
        """Where a file's picture can be read with no key and no network: the original, or a host's stored preview."""
        from ..catalog import files
        from ..pipeline import sources

        if not (found := files.locate(self._db, file_id)):
            raise SemsyncError(f"The catalog has no file {file_id}.")
        return sources.at(self._db, found[0]).file(found[1])


def time_of(catalog: Listing, file_id: int, text: str) -> datetime:
    """The time that a person typed for this file."""
    if not (found := catalog.query(f"id:{file_id}")):
        raise SemsyncError("This file is no longer in the catalog.")
    return parse_time(text, found[0], next(each for each in catalog.events() if each.event == found[0].event))
