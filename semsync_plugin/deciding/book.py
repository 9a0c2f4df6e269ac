"""Making, listing and taking back decisions. Each change is one short transaction, whoever else is at work."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlite_utils import Database

from ..catalog import decisions, events, files
from ..catalog.database import writing
from ..catalog.events import Event
from ..choices import Choice, Decision
from ..errors import SemsyncError
from ..pipeline.workers import Workers
from . import describing, recording, standing
from .anchors import Present


def add(db: Database, choice: Choice, extractor: Callable[[Event], str]) -> tuple[Event, Decision]:
    """`extractor` names an event's stored looks."""
    from . import conflicts

    looks = extractor(recording.event_of(db, choice))
    with _writing(db):
        event = recording.event_of(db, choice)
        present = Present(files.entries(db, event))
        recorder, rows = recording.Recorder(db, event, present), standing.rows(db, event, present)
        row = recorder.row(choice)
        replaced = recorder.replaced(choice, row, rows)
        conflicts.check(db, event, looks, present, [old for old in rows if old.id not in replaced], row)
        decisions.remove(db, replaced)
        return event, describing.record(decisions.add(db, event.id, row), event.name, present)


def objection(db: Database, event: Event, reference: str, workers: Workers) -> str | None:
    """Why the decisions that stand do not allow this reference."""
    stored = decisions.rows(db, event.id)
    if not any(row.kind in ("same", "taken", *standing.SETTING) for row in stored):
        return None
    if events.decisions(db, event).get("reference") == reference:
        return None
    from . import conflicts

    present = Present(files.entries(db, event))
    rows = [present.renewed(row) for row in stored if row.kind != "reference"]
    try:
        conflicts.check(db, event, workers.extractor, present, rows, decisions.Row("reference", reference))
    except SemsyncError as error:
        return f'"{reference}" cannot be the reference of {event.name}. {error}'
    return None


def remove(db: Database, number: int) -> Event:
    with _writing(db):
        event = recording.event_with(db, "decisions", number)
        decisions.remove(db, [number])
    return event


def every(db: Database, event: Event | None) -> list[Decision]:
    found = []
    for each in [event] if event else events.every(db):
        if decisions.ids(db, each.id):
            present = Present(files.entries(db, each))
            found += [describing.record(row, each.name, present) for row in standing.rows(db, each, present)]
    return found


@contextmanager
def _writing(db: Database) -> Iterator[None]:
    try:
        with writing(db):
            yield
    except sqlite3.OperationalError as error:
        raise SemsyncError(f"Cannot write to the catalog: {error}. Nothing was changed.") from error
