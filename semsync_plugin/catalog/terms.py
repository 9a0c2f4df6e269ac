"""Query terms, `field:value`, as parameterised SQL conditions."""

from collections.abc import Callable, Collection

from ..clocks.status import ClockStatus
from ..language.words import Mistake
from ..media.metadata import Kind, TimeSource
from ..records import PlacedBy
from ..text import folded, unknown
from . import events, summaries, when, where
from .scope import ID, IS_PLACED, Condition, Scope, among, matcher, named

_BY_CONTENT = "SELECT id FROM contents CROSS JOIN files USING (sha256)"
_PLACED = "SELECT file_id FROM placements"
_UNPLACED = "SELECT id FROM files NOT INDEXED WHERE id NOT IN (SELECT file_id FROM placements)"


def choice(value: str, noun: str, known: Collection[str]) -> str:
    """In any case, and also in the plural."""
    for word in (value.lower(), value.lower().removesuffix("s")):
        if word in known:
            return word
    raise Mistake(f"the {noun} must be one of {', '.join(known)}", value)


def _one_of(column: str, word: str, *usual: str) -> Condition:
    """The indexes leave out the usual values. SQLite uses one only if the query repeats its condition."""
    return f"{column} = ?" + "".join(f" AND {column} != '{other}'" for other in usual if word not in usual), [word]


def _files(selection: str, found: Condition, also: str = "") -> Condition:
    """As a list of ids: SQLite joins such lists well, with AND and with OR."""
    return f"files.id IN ({selection} WHERE {found[0]}{also and f' UNION ALL {also}'})", found[1]


def _kind(_: Scope, value: str) -> Condition:
    if (kind := choice(value, "kind", list(Kind))) == Kind.PHOTO:
        return f"files.id NOT IN ({_BY_CONTENT} WHERE kind != 'photo')", []
    return _files(_BY_CONTENT, _one_of("kind", kind, "photo"))


def _status(_: Scope, value: str) -> Condition:
    status, usual = choice(value, "status", list(ClockStatus)), ("reference", "trusted", "synced")
    found = _one_of("clock_status", status, *usual)
    return found if status in usual else _files(_PLACED, found, _UNPLACED * (status == ClockStatus.UNSYNCED))


def _placed_by(_: Scope, value: str) -> Condition:
    if not value:
        return f"files.id IN ({_UNPLACED})", []
    found = _one_of("placed_by", way := choice(value, "way of placing", list(PlacedBy)), "clock")
    return found if way == PlacedBy.CLOCK else _files(_PLACED, found)


def _time_source(_: Scope, value: str) -> Condition:
    if not value:
        return "files.recorded_s IS NULL", []
    return _one_of("files.time_source", choice(value, "source", list(TimeSource)), "exif")


def _subevent(scope: Scope, value: str) -> Condition:
    if not value:
        return _files(_PLACED, ("subevent_id IS NULL", []), _UNPLACED)
    if ID.fullmatch(value):
        return "placements.subevent_id = ?", [int(value)]
    if value[0] == "#" and ID.fullmatch(value[1:]):
        return f"{IS_PLACED} AND subevent_id IN (SELECT id FROM subevents WHERE position = ?)", [int(value[1:])]
    names = {number: name for event in scope.events for number, name in summaries.names(scope.db, event).items()}
    fits = matcher(value)
    if found := [number for number, name in names.items() if fits(name)]:
        return among(f"{IS_PLACED} AND subevent_id", found)
    if len(names) > 12:
        raise Mistake(f'no sub-event has "{value}" in its name. "semsync subevents" lists them')
    raise Mistake(unknown("sub-event", value, names.values()))


def _id(_: Scope, value: str) -> Condition:
    numbers = [part.strip() for part in value.split(",")]
    if wrong := [part for part in numbers if not ID.fullmatch(part)]:
        raise Mistake("an id is a number", wrong[0])
    return among("files.id", map(int, numbers))


def _galleries(test: str, value: str) -> Condition:
    return _files("SELECT id FROM files", (f"gallery_id IN (SELECT id FROM galleries WHERE {test})", [folded(value)]))


FIELDS: dict[str, Callable[[Scope, str], Condition]] = {
    "event": lambda scope, value: ("likelihood(files.event_id = ?, 0.5)", [events.find(scope.db, value).id]),
    "contributor": lambda _, value: _galleries("folded(contributor) = ?", value),
    "camera": lambda _, value: _galleries("instr(folded(camera), ?)" if value else "folded(camera) = ?", value),
    "subevent": _subevent,
    "kind": _kind,
    "clock_status": _status,
    "time": when.corrected,
    "time_of_day": when.time_of_day,
    "recorded_time": when.recorded,
    "near": where.near,
    "around": when.around,
    "name": named,
    "id": _id,
    "time_source": _time_source,
    "placed_by": _placed_by,
}
