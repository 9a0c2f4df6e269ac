"""From a choice to the row that stands for it, and to the rows that it replaces."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from functools import cached_property

from sqlite_utils import Database

from .. import choices, wording
from ..catalog import clocks, decisions, events, placements, summaries
from ..catalog.decisions import Row
from ..catalog.events import Event
from ..clocks.status import ClockStatus
from ..errors import SemsyncError
from ..hosts import names
from ..pipeline import notes
from ..pipeline.galleries import label
from ..records import GalleryClock, PlacedBy
from ..times import YEAR, to_seconds
from . import anchors, freezing
from .anchors import Present

MAX_NAME = 200
_YEARS = 1800, 2200
_MAX_OFFSET_S = 200 * YEAR
_NOUNS = {"files": "file", "galleries": "gallery", "subevents": "sub-event", "decisions": "decision"}
_TABLES = dict.fromkeys(("a", "b", "file"), "files") | dict.fromkeys(("subevent", "other"), "subevents")
_TABLES["gallery"] = "galleries"
_REPLACES = {"offset": ("offset", "confirm"), "confirm": ("offset", "confirm")}  # else only its own kind
_SURENESS = [ClockStatus(status) for status in ("unsynced", "likely", "synced", "trusted", "manual", "reference")]


def event_with(db: Database, table: str, number: int) -> Event:
    if not isinstance(number, int) or not (event_id := decisions.event_of(db, table, number)):
        raise SemsyncError(f"The catalog has no {_NOUNS[table]} {number}.")
    return events.get(db, event_id)


def event_of(db: Database, choice: choices.Choice) -> Event:
    first, *others = (event_with(db, _TABLES[name], value) for name, value in vars(choice).items() if name in _TABLES)
    if others and others[0].id != first.id:
        raise SemsyncError(f'One is in "{first.name}" and the other in "{others[0].name}". Both must be in one event.')
    return first


class Recorder:
    def __init__(self, db: Database, event: Event, present: Present) -> None:
        self._db, self._event, self._present = db, event, present

    def row(self, choice: choices.Choice) -> Row:
        match choice:
            case choices.Reference(gallery):
                if (clock := self._clocks.get(gallery)) and clock.note == notes.RESTARTS:
                    who = wording.gallery(clock.contributor, clock.camera)
                    raise SemsyncError(f"{who} cannot be the reference: its clock restarts whenever it is switched on.")
                return Row("reference", label(self._present.galleries[gallery][0]), self._gallery(gallery))
            case choices.SameMoment(a, b):
                return Row("same", None, self._files(*sorted((a, b), key=self._sureness)))
            case choices.RejectMatch(a, b):
                return Row("reject", None, self._files(a, b))
            case choices.TakenAt(file, time):
                return Row("taken", {"time": self._local(time).isoformat(), "zone_s": self._zone_s}, self._files(file))
            case choices.SetOffset(gallery, offset_s):
                if not (math.isfinite(offset_s) and abs(offset_s) <= _MAX_OFFSET_S):
                    raise SemsyncError(f"An offset can be at most {wording.duration(_MAX_OFFSET_S)}.")
                value = {"settings": freezing.moved_to(self._clocks[gallery], offset_s), "zone_s": self._zone_s}
                return Row("offset", value, self._gallery(gallery))
            case choices.Confirm(gallery):
                return self._frozen("confirm", self._clocks[gallery])
            case choices.Lock(gallery):
                return self._frozen("lock", self._clocks[gallery])
            case choices.Rename(subevent, name):
                if not 0 < len(name := " ".join(names.plain(name).split())) <= MAX_NAME:
                    raise SemsyncError(f"A name must have between 1 and {MAX_NAME} characters.")
                return Row("rename", name, self._files(*self._sample(subevent)))
            case choices.Merge(subevent, other):
                return self._merge(subevent, other)
            case choices.Split(file):
                if file not in self._placed or self._placed[file].subevent is None:
                    raise SemsyncError(f"{self._present.by_id[file].path} is in no sub-event, as its time is unknown.")
                return Row("split", None, self._files(file))

    def replaced(self, choice: choices.Choice, new: Row, rows: Sequence[Row]) -> list[int]:
        """The ids of those that said the same thing about the same gallery, files or sub-event."""
        if isinstance(choice, choices.Rename):
            return decisions.naming(self._db, choice.subevent)

        def about(row: Row) -> object:
            return None if row.kind == "reference" else self._present.gallery(row) or set(self._present.ids(row))

        return [row.id for row in rows if row.kind in _REPLACES.get(new.kind, [new.kind]) and about(row) == about(new)]

    def _frozen(self, kind: str, clock: GalleryClock) -> Row:
        settings = freezing.as_they_are(clock, self._present.galleries[clock.id], self._placed)
        if kind == "confirm" and settings[0]["offset_s"] is None:
            if clock.guess_s is None:
                who = wording.gallery(clock.contributor, clock.camera)
                raise SemsyncError(f"{who} has no estimate to confirm. Set its offset, or lock it as recorded.")
            settings[0]["offset_s"] = clock.guess_s
        value: dict[str, object] = {"settings": settings, "zone_s": self._zone_s}
        # An estimate is relative to the reference, so whoever accepts it accepts that clock too.
        for other in self._clocks.values() if settings[0]["offset_s"] is not None else ():
            if other.clock_status is ClockStatus.REFERENCE and other is not clock and not other.stretches:
                value["against"] = self._gallery(other.id)
        return Row(kind, value, self._gallery(clock.id))

    def _merge(self, one: int, other: int) -> Row:
        every = summaries.subevents(self._db, self._event)
        ends = [index for index, subevent in enumerate(every) if subevent.id in (one, other)]
        span = every[ends[0] : ends[-1] + 1] if ends else []
        if len(span) < 2:
            raise SemsyncError("Name two different sub-events that have files.")
        files = [[self._members(s.id)[0], *self._sample(s.id)] for s in span]
        value = {"sizes": list(map(len, files)), "names": [s.name for s in span], "newest": max(self._present.by_id)}
        return Row("merge", value, self._files(*(file for part in files for file in part)))

    def _members(self, subevent: int) -> list[int]:
        if not (found := [number for number, place in self._placed.items() if place.subevent == subevent]):
            raise SemsyncError(f"The sub-event {subevent} has no files any more.")
        return found

    def _sample(self, subevent: int) -> list[int]:
        """Of the files that are least likely to move."""
        members = self._members(subevent)
        return anchors.sample([number for number in members if self._placed[number].settled] or members)

    def _local(self, time: datetime) -> datetime:
        if not _YEARS[0] <= time.year <= _YEARS[1]:
            raise SemsyncError("A time must lie between the years {} and {}.".format(*_YEARS))
        zoned = [p for p in self._placed.values() if p.utc_offset_s is not None and p.settled]
        if time.tzinfo or self._zone_s is None or not zoned:
            return time
        wall_s = to_seconds(time)
        nearest = min(zoned, key=lambda place: abs(place.time_s - wall_s))
        return time.replace(tzinfo=timezone(timedelta(seconds=nearest.utc_offset_s or 0)))

    def _sureness(self, file: int) -> int:
        place = self._placed.get(file)
        return _SURENESS.index(place.status) if place and place.by is not PlacedBy.LOOK else -1

    def _files(self, *numbers: int) -> anchors.Anchor:
        return anchors.of_files([self._present.by_id[number] for number in numbers])

    def _gallery(self, gallery: int) -> anchors.Anchor:
        return anchors.of_gallery(self._present.galleries[gallery])

    @cached_property
    def _placed(self) -> dict[int, placements.Placed]:
        return placements.load(self._db, self._event)

    @cached_property
    def _zone_s(self) -> int | None:
        return placements.main_zone_s(self._placed)

    @cached_property
    def _clocks(self) -> dict[int, GalleryClock]:
        return {clock.id: clock for clock in clocks.clocks(self._db, self._event)}
