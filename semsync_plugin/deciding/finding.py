"""Files, galleries and sub-events by the names that people type."""

from sqlite_utils import Database

from ..catalog import events, files, summaries
from ..catalog.events import Event
from ..catalog.scope import ID, Scope, matcher
from ..errors import SemsyncError
from ..language.words import Mistake
from ..pipeline import galleries
from ..text import capitalised, folded

_SHOWN = 12


def file(db: Database, event: Event | None, text: str) -> int:
    try:
        return Scope(db, _among(db, event)).photo(text)
    except Mistake as mistake:
        raise SemsyncError(capitalised(f"{mistake}.")) from None


def gallery(db: Database, event: Event | None, text: str) -> int:
    known: dict[int, tuple[str, str]] = {}
    found = set()
    for each in _among(db, event):
        entries = files.entries(db, each)
        known |= {entry.gallery_id: (each.name, galleries.label(entry)) for entry in entries}
        found |= galleries.named(entries, text.strip().rstrip("/")) if text.strip("/ ") else set()
    return _only("gallery", text, found or _by_id(text, known), known)


def subevent(db: Database, event: Event | None, text: str) -> int:
    every, fits = summaries.subevents(db, event), matcher(text.strip())
    known = {own.id: (own.event, own.name) for own in every}
    found = _by_id(text, known) if ID.fullmatch(text) else {own.id for own in every if text == f"#{own.position}"}
    if not ID.fullmatch(text.removeprefix("#")) and text.strip():
        found = {own.id for own in every if folded(own.name) == folded(text)} or {o.id for o in every if fits(o.name)}
    return _only("sub-event", text, found, known)


def _among(db: Database, event: Event | None) -> list[Event]:
    return [event] if event else events.every(db)


def _by_id(text: str, known: dict[int, tuple[str, str]]) -> set[int]:
    return {int(text)} & known.keys() if ID.fullmatch(text) else set()


def _only(noun: str, text: str, found: set[int], known: dict[int, tuple[str, str]]) -> int:
    if len(found) == 1:
        return found.pop()
    shown = {number: own for number, own in known.items() if number in found or not found}
    several = len({event for event, _ in shown.values()}) > 1
    listed = [f'"{name}"{f" in {event}" * several} (id {number})' for number, (event, name) in shown.items()]
    choices = ", ".join(listed[:_SHOWN]) + " and more" * (len(listed) > _SHOWN) or "none"
    if found:
        raise SemsyncError(f'"{text}" could be {choices}. Give more of its name, its id, or --event.')
    raise SemsyncError(f'No {noun} fits "{text}". There are: {choices}.')
