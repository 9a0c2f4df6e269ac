"""A catalogued file's previews and bytes. Only an id is ever taken from the request."""

import asyncio
import os
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from ..catalog import database, review
from ..errors import UnreadableFile
from ..media import photos
from ..pipeline import decoding, scan, sources
from ..pipeline.workers import Workers
from . import rendering
from .cache import PreviewCache

SIDES_PX = {"small": 400, "medium": 960, "large": 2400}
_VIDEO_TYPES = {".webm": "video/webm", ".mkv": "video/webm", ".ogv": "video/ogg"}  # browsers look inside the rest
_INERT = {"Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'"}
_GONE = "it is no longer in its folder, or its drive is offline"
_CHANGED = "it has changed since the last sync"


@dataclass(frozen=True)
class Found:
    stored: review.Stored
    path: Path
    original: bool  # False for a host's preview


class Media:
    def __init__(self, catalog: Path) -> None:
        self._catalog = catalog
        self._cache = PreviewCache(Path(f"{catalog}.thumbnails"))
        self._workers = Workers("cpu", None)
        self._turns = asyncio.Semaphore(os.cpu_count() or 1)  # so that waiting tiles hold no threads
        self._broken: dict[str, str] = {}  # the cause, by content
        self._sha256 = lru_cache(1024)(lambda path, _stamp: decoding.sha256_of(path))

    def trim(self) -> None:
        with closing(database.connect(self._catalog)) as db:
            self._cache.trim(review.hashes(db))

    def close(self) -> None:
        self._workers.close()

    async def preview(self, request: Request) -> Response:
        if not (side_px := SIDES_PX.get(request.path_params["size"])):
            raise HTTPException(404)
        stored = await run_in_threadpool(self._stored, request)
        if not (data := await run_in_threadpool(self._cache.get, stored.sha256, side_px)):
            async with self._turns:
                data = await run_in_threadpool(self._render, stored, side_px)
        lasting = request.query_params.get("v") == stored.sha256[:12]
        caching = {"Cache-Control": "private, max-age=604800, immutable"} if lasting else {}
        return Response(data, headers=caching, media_type="image/jpeg")

    def video(self, request: Request) -> Response:
        found = self._find(self._stored(request))
        self._verify(found)
        if not photos.is_video(found.path):
            raise UnreadableFile("it is not a video" if found.original else "the video itself stays on its server")
        kind = _VIDEO_TYPES.get(found.path.suffix.lower(), "video/mp4")
        return FileResponse(found.path, headers=_INERT, media_type=kind)

    def original(self, request: Request) -> Response:
        """Always a download, whatever its bytes look like."""
        found = self._find(self._stored(request))
        if not found.original:
            raise UnreadableFile("the original stays on its server")
        self._verify(found)
        return FileResponse(found.path, 200, _INERT, "application/octet-stream", filename=found.path.name)

    def _stored(self, request: Request) -> review.Stored:
        with closing(database.connect(self._catalog)) as db:
            if not (stored := review.stored(db, request.path_params["id"])):
                raise HTTPException(404, "The catalog has no such file.")
            return stored

    def _find(self, stored: review.Stored) -> Found:
        with closing(database.connect(self._catalog)) as db:
            source = sources.at(db, stored.event_path)
            return Found(stored, source.file(stored.path), source.host is None)

    def _verify(self, found: Found) -> None:
        """Whatever has taken the file's place, such as a link to something else, is not catalogued."""
        if not (stamp := scan.stamp_at(found.path)) or not found.path.is_file():
            raise UnreadableFile(_GONE, passing=True)
        if found.original and stamp != found.stored.stamp:
            resized = scan.size_in(stamp) != scan.size_in(found.stored.stamp)
            if resized or self._sha256(found.path, stamp) != found.stored.sha256:
                raise UnreadableFile(_CHANGED, passing=True)

    def _render(self, stored: review.Stored, side_px: int) -> bytes:
        found, sha256 = self._find(stored), stored.sha256
        if cause := self._broken.get(sha256):
            raise UnreadableFile(cause)
        self._verify(found)
        try:
            data = self._workers.isolated(rendering.jpeg, found.path, stored.at_s, side_px)
        except UnreadableFile as problem:
            self._verify(found)
            if not problem.passing:
                self._broken[sha256] = str(problem)
            raise
        self._verify(found)
        self._cache.put(sha256, side_px, data)
        return data
