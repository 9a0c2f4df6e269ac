"""What the page shows, as JSON. Each request opens the catalog in its own thread."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from sqlite_utils import Database
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from .. import wording
from ..api import Catalog
from ..catalog import database, queries, review, spelling, summaries
from ..catalog.events import every as every_event
from ..choices import Decision
from ..language import words
from ..pipeline import notes
from ..records import DOUBTED, EventSummary, GalleryClock
from ..text import to_json

_COVERS = 3
_NOTICES = 200  # the rest are counted
_RESULTS = 1000  # unless more are asked for


def json_response(value: object, status: int = 200) -> Response:
    """The page redraws only when the ETag changes."""
    body = to_json(value).encode()
    return Response(body, status, {"ETag": f'"{hashlib.sha256(body).hexdigest()[:20]}"'}, "application/json")


def events(request: Request) -> Response:
    with _opened(request) as (catalog, db):
        listed = [
            vars(each) | {"doubts": _doubts(catalog, db, each), "covers": review.covers(db, each.id, _COVERS)}
            for each in catalog.events()
        ]
        return json_response({"columns": review.COLUMNS, "events": listed})


def event(request: Request) -> Response:
    with _opened(request) as (catalog, db):
        if not (found := next((each for each in every_event(db) if each.id == request.path_params["id"]), None)):
            raise HTTPException(404, "This event is not in the catalog. It may have been forgotten.")
        summary = summaries.summary(db, found)
        notices, clocks = catalog.status(summary.event), catalog.clocks(summary.event)
        decisions = catalog.decisions(summary.event)
        clockless = review.clockless(db, summary.id)
        doubted = _doubted(clocks, decisions) - clockless
        return json_response(
            {
                "summary": summary,
                "cameras": [_camera(own, found.id, clockless) | {"doubted": own.id in doubted} for own in clocks],
                "connections": review.connections(db, summary.id),
                "albums": catalog.subevents(summary.event),
                "decisions": decisions,
                "notices": notices[:_NOTICES],
                "notice_counts": Counter(notice.state for notice in notices),
                "columns": review.COLUMNS,
                "files": review.tiles(db, summary.id),
            }
        )


def search(request: Request) -> Response:
    asked = request.query_params.get("n", "")
    most = int(asked) if asked.isdecimal() and len(asked) < 10 else _RESULTS
    with _opened(request) as (catalog, db):
        found = queries.ids(db, terms := words.typed(request.query_params.get("q", "")))
        cameras = []
        for name, number in review.events_of(db, found[:most]):
            clockless = review.clockless(db, number)
            cameras += [_camera(clock, number, clockless) for clock in catalog.clocks(name)]
        return json_response(
            {
                "count": len(found),
                "advice": None if found else spelling.advice(terms, catalog.clocks()),
                "cameras": cameras,
                "columns": review.COLUMNS,
                "files": review.chosen_tiles(db, found[:most]),
            }
        )


def _doubted(clocks: list[GalleryClock], decisions: list[Decision]) -> set[int]:
    """The galleries to ask a person about. A lock says to leave one as it is."""
    locked = {gallery for decision in decisions if decision.kind == "lock" for gallery in decision.galleries}
    return {clock.id for clock in clocks if clock.clock_status in DOUBTED} - locked


def _doubts(catalog: Catalog, db: Database, summary: EventSummary) -> int:
    clockless = review.clockless(db, summary.id)
    clocks = [clock for clock in catalog.clocks(summary.event) if clock.id not in clockless]
    return len(_doubted(clocks, []) and _doubted(clocks, catalog.decisions(summary.event)))  # those cost more to read


def _camera(clock: GalleryClock, event_id: int, clockless: set[int]) -> dict[str, Any]:
    return vars(clock) | {
        "event_id": event_id,
        "label": wording.gallery(clock.contributor, clock.camera),
        "verdict": wording.verdict(clock),
        "restarts": clock.note == notes.RESTARTS,
        "clockless": clock.id in clockless,
        "error": wording.clock_error(clock.offset_s),
        "guess": None if clock.guess_s is None else wording.clock_error(clock.guess_s),
        "stretches": [vars(own) | {"error": wording.clock_error(own.offset_s)} for own in clock.stretches],
    }


@contextmanager
def _opened(request: Request) -> Iterator[tuple[Catalog, Database]]:
    with Catalog(request.app.state.catalog) as catalog, closing(database.connect(catalog.path)) as db:
        yield catalog, db
