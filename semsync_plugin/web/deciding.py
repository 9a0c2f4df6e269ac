"""Decisions from the page, and the evidence for them."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import fields
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from .. import choices, wording
from ..api import Catalog
from ..api.listing import time_of
from ..errors import SemsyncError
from ..language.typed import parse_offset
from .reading import json_response

_R = TypeVar("_R")
MAX_BODY_BYTES = 1 << 16
_KINDS: dict[str, type[choices.Choice]] = {
    "reference": choices.Reference,
    "same": choices.SameMoment,
    "taken": choices.TakenAt,
    "offset": choices.SetOffset,
    "confirm": choices.Confirm,
    "lock": choices.Lock,
    "reject": choices.RejectMatch,
    "rename": choices.Rename,
    "merge": choices.Merge,
    "split": choices.Split,
}
_TYPED = ("time", "offset_s", "name")  # these fields come as a person typed them; the others are ids


class _Desk:
    """A Catalog that stays open, with the one thread that may use it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.thread = ThreadPoolExecutor(1, "semsync-desk")

    @cached_property
    def _catalog(self) -> Catalog:
        return Catalog(self._path)

    async def run(self, task: Callable[[Catalog], _R]) -> _R:
        return await asyncio.wrap_future(self.thread.submit(lambda: task(self._catalog)))

    def close(self) -> Future[None]:
        closed = self.thread.submit(self._catalog.close if "_catalog" in vars(self) else lambda: None)
        self.thread.shutdown(wait=False)
        return closed


class Deciding:
    def __init__(self, catalog: Path) -> None:
        self._writer = _Desk(catalog)
        self._reader = _Desk(catalog)  # evidence is shown while a decision waits for a running sync

    def warm(self) -> None:
        """Load torch, so that the first decision does not wait for it. The import would hold up a page's loading."""
        for module in ("..deciding.explaining", "..pipeline.solving"):
            self._reader.thread.submit(import_module, module, __package__)

    def close(self, patience_s: float) -> None:
        wait([self._writer.close(), self._reader.close()], patience_s)

    async def decide(self, request: Request) -> Response:
        said = await _body(request)
        return json_response(await self._writer.run(lambda catalog: catalog.decide(_choice(catalog, said))))

    async def take_back(self, request: Request) -> Response:
        await self._writer.run(lambda catalog: catalog.take_back(request.path_params["id"]))
        return json_response({})

    async def explain(self, request: Request) -> Response:
        found = await self._reader.run(lambda catalog: catalog.explain(request.path_params["id"]))
        pairs, candidates = (
            [vars(pair) | {"error": wording.clock_error(pair.offset_s)} for pair in own]
            for own in (found.pairs, found.candidates)
        )
        return json_response({"curve": found.curve, "pairs": pairs, "candidates": candidates})


async def _body(request: Request) -> dict[str, Any]:
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":  # which no form can send
        raise HTTPException(415, "A decision must be sent as application/json.")
    body = b""
    async for part in request.stream():
        if len(body := body + part) > MAX_BODY_BYTES:
            raise HTTPException(413, f"This is longer than the limit of {MAX_BODY_BYTES >> 10} KiB for a decision.")
    with suppress(ValueError, RecursionError):
        if isinstance(said := json.loads(body), dict):
            return said
    raise SemsyncError("A decision must be a JSON object.")


def _choice(catalog: Catalog, said: dict[str, Any]) -> choices.Choice:
    if not (kind := _KINDS.get(str(said.get("kind")))):
        raise SemsyncError(f"A decision's kind is one of: {', '.join(_KINDS)}.")
    values: dict[str, Any] = {field.name: said.get(field.name) for field in fields(kind)}
    for name, value in values.items():
        if not (isinstance(value, str) if name in _TYPED else type(value) is int and 0 < value < 10**18):
            raise SemsyncError(f'This decision needs "{name}", as {"text" if name in _TYPED else "an id"}.')
    if "offset_s" in values:
        values["offset_s"] = parse_offset(values["offset_s"])
    if "time" in values:
        values["time"] = time_of(catalog, values["file"], values["time"])
    return kind(**values)
