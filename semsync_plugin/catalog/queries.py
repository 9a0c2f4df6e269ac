"""Finding files."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from sqlite_utils import Database

from ..clocks.status import ClockStatus
from ..language import grammar
from ..language.grammar import Term
from ..language.words import Mistake, Word
from ..media.metadata import Kind, TimeSource
from ..records import File, PlacedBy
from ..times import to_datetime
from . import events
from .scope import FILES, ID, KIND, Condition, Scope
from .terms import FIELDS, choice

CONTROLS = ("sort", "limit")
SORTS = {
    "time": ["+order_s"],  # the + keeps SQLite from walking the whole index for the sake of its order
    "recorded_time": ["+files.recorded_s"],
    "event": ["folded(events.name)"],
    "contributor": ["nullif(folded(contributor), '')"],
    "camera": ["nullif(folded(camera), '')"],
    "subevent": [
        "iif(subevent_id, folded(events.name), NULL)",
        "(SELECT position FROM subevents WHERE id = subevent_id)",
    ],
    "kind": [KIND],
    "clock_status": ["coalesce(clock_status, 'unsynced')"],
    "duration": ["duration_s"],
    "name": ["folded(substr(files.path, length(rtrim(files.path, replace(files.path, '/', ''))) + 1))"],
    "path": ["events.path || '/' || files.path"],
    "id": ["+files.id"],
}
_FILE = f"""events.path, files.path, events.name, nullif(contributor, ''), camera, files.recorded_s,
    recorded_utc_offset_s, time_s, placements.utc_offset_s, coalesce(clock_status, 'unsynced'), subevent_id,
    files.latitude, files.longitude, files.id, {KIND}, duration_s, files.time_source, files.precision_s, placed_by"""


def files(db: Database, words: Sequence[Word]) -> list[File]:
    return _records(_select(db, words, _FILE))


def ids(db: Database, words: Sequence[Word]) -> list[int]:
    """Of the same files, without the cost of a record for each."""
    return [number for (number,) in _select(db, words, "files.id")]


def _select(db: Database, words: Sequence[Word], columns: str) -> Iterable[tuple]:
    groups = grammar.parse(words, [*FIELDS, *CONTROLS])
    order, limit = _controls(groups)
    groups = [group for group in groups if group[0].field not in CONTROLS]
    scope = _scope(db, groups)
    conditions = [_joined("OR", [_condition(scope, term) for term in group]) for group in groups]
    if limit and not conditions and order[0][0] == "time":
        conditions = _only_the_first(db, limit, order[0][1])
    test, values = _joined("AND", conditions)
    keys = ", ".join(f"{column} {direction} NULLS LAST" for key, direction in order for column in SORTS[key])
    return db.execute(
        f"""SELECT {columns} FROM {FILES}
        CROSS JOIN events ON events.id = files.event_id CROSS JOIN galleries ON galleries.id = files.gallery_id
        WHERE {test} ORDER BY {keys}, events.path, files.path LIMIT ?""",
        [*values, -1 if limit is None else limit],
    )


def _controls(groups: list[list[Term]]) -> tuple[list[tuple[str, str]], int | None]:
    """The sort keys, each with its direction, and the limit."""
    order: dict[str, str] = {}
    limit = None
    for term, alone in ((term, len(group) == 1) for group in groups for term in group if term.field in CONTROLS):
        if term.negated or not alone:
            raise term.word.error(f'"{term.word.text}" cannot go with "not" or "or".')
        with term.blamed() as value:
            if term.field == "sort":
                for key in map(str.strip, value.split(",")):
                    order.setdefault(choice(key.strip("+-"), "order", SORTS), "DESC" if "-" in key else "ASC")
            elif limit is not None:
                raise Mistake("there is a limit already")
            elif not ID.fullmatch(value):
                raise Mistake("the limit is a number of files, such as 20")
            else:
                limit = int(value)
    order.setdefault("time", "ASC")
    return list(order.items()), limit


def _scope(db: Database, groups: list[list[Term]]) -> Scope:
    for group in groups:
        if all(term.field == "event" and not term.negated for term in group):
            named = set()
            for term in group:
                with term.blamed() as value:
                    named.add(events.find(db, value))
            return Scope(db, sorted(named, key=lambda event: event.name))
    return Scope(db, events.every(db))


def _condition(scope: Scope, term: Term) -> Condition:
    with term.blamed() as value:
        test, values = FIELDS[term.field](scope, value)
    # Not NOT: a file that has no time is "not in June", though SQL calls that unknown.
    return f"({test}) IS NOT TRUE" if term.negated else test, values


def _joined(operator: str, conditions: list[Condition]) -> Condition:
    test = f" {operator} ".join(f"({test})" for test, _ in conditions)
    return test or "1", [value for _, values in conditions for value in values]


def _only_the_first(db: Database, count: int, direction: str) -> list[Condition]:
    """Spares sorting the whole catalog."""
    last = db.execute(f"SELECT order_s FROM placements ORDER BY order_s {direction} LIMIT 1 OFFSET ?", [count - 1])
    bounds = "-1e18 AND ?" if direction == "ASC" else "? AND 1e18"
    return [(f"order_s BETWEEN {bounds}", [order_s]) for (order_s,) in last]


def _records(rows: Iterable[tuple]) -> list[File]:
    folders, statuses, kinds = cache(Path), cache(ClockStatus), cache(Kind)
    sources, ways = cache(TimeSource), cache(PlacedBy)
    found = []
    for row in rows:
        folder, path, event, contributor, camera, recorded_s, recorded_zone_s, time_s, zone_s, status = row[:10]
        subevent, latitude, longitude, number, kind, duration_s, source, precision_s, placed_by = row[10:]
        found.append(
            File(
                folders(folder) / path,
                event,
                contributor,
                camera,
                None if recorded_s is None else to_datetime(recorded_s, recorded_zone_s),
                None if time_s is None else to_datetime(time_s, zone_s),
                statuses(status),
                subevent,
                latitude,
                longitude,
                number,
                kinds(kind),
                duration_s,
                source and sources(source),
                precision_s,
                placed_by and ways(placed_by),
            )
        )
    return found
