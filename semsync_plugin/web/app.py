"""The routes."""

import secrets
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path

from starlette.applications import Starlette
from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from ..catalog import database, notices
from ..errors import SemsyncError, UnreadableFile
from ..language.words import QueryError
from . import reading
from .deciding import Deciding
from .media import Media

_STATIC = Path(__file__).with_name("static")
# Not the system's table of types: on Windows, it may call a script plain text.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class _Id(IntegerConvertor):
    regex = "[0-9]{1,18}"  # what SQLite can hold


register_url_convertor("id", _Id())


def create(catalog: Path, media: Media, deciding: Deciding) -> Starlette:
    # From memory: a FileResponse hands each of the page's forty files to a thread four times.
    shipped = {
        path.relative_to(_STATIC).as_posix(): (path.read_bytes(), _TYPES[path.suffix])
        for path in _STATIC.rglob("*")
        if path.suffix in _TYPES
    }

    async def static(request: Request) -> Response:
        if not (found := shipped.get(request.path_params.get("name", "index.html"))):
            raise HTTPException(404)
        return Response(found[0], media_type=found[1])

    async def version(request: Request) -> Response:
        """Changes whenever any process commits. The page polls it, which unlike a stream ties up no connection."""
        if "drawn" in request.query_params:
            deciding.warm()
        return reading.json_response(f"{app.state.run}-{notices.others_commits(app.state.db)}")

    app = Starlette(
        routes=[
            Route("/", static),
            Route("/static/{name:path}", static),
            Route("/api/version", version),
            Route("/api/events", reading.events),
            Route("/api/events/{id:id}", reading.event),
            Route("/api/search", reading.search),
            Route("/api/galleries/{id:id}", deciding.explain),
            Route("/api/decisions", deciding.decide, methods=["POST"]),
            Route("/api/decisions/{id:id}", deciding.take_back, methods=["DELETE"]),
            Route("/media/{id:id}/video", media.video),
            Route("/media/{id:id}/original", media.original),
            Route("/media/{id:id}/{size}", media.preview),
        ],
        exception_handlers=dict.fromkeys((HTTPException, SemsyncError, sqlite3.OperationalError), _explained),
        lifespan=_watching,
    )
    app.state.catalog = catalog
    return app


@asynccontextmanager
async def _watching(app: Starlette) -> AsyncIterator[None]:
    with closing(database.connect(app.state.catalog)) as app.state.db:
        app.state.run = secrets.token_hex(4)
        yield


def _explained(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return reading.json_response({"error": error.detail}, error.status_code)
        case QueryError(query=query, start=start, end=end):
            parts = query[:start], query[start:end], query[end:]
            return reading.json_response({"error": str(error), "parts": parts}, 400)
        case UnreadableFile():
            return reading.json_response({"error": f"This file is not available: {error}."}, 409)
        case SemsyncError():
            return reading.json_response({"error": str(error)}, 400)
    return reading.json_response({"error": f"The catalog cannot be used just now: {error}."}, 503)
