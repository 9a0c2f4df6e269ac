"""Immich's JSON as records that are the same for servers 2.x and 3.x."""

import hashlib
import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from fractions import Fraction
from functools import wraps
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from ...errors import HostOffline
from ...media.metadata import Kind
from ...times import HOUR, MINUTE
from ..names import plain

_P = ParamSpec("_P")
_R = TypeVar("_R")
Json = Mapping[str, Any]


@dataclass(frozen=True)
class User:
    id: str
    name: str
    email: str


@dataclass(frozen=True)
class RemoteAlbum:
    id: str
    name: str
    description: str
    owner_id: str
    users: Mapping[str, User]  # the owner too
    roles: Mapping[str, str]  # editor or viewer, by user id; the owner counts as an editor
    count: int
    members_at: str  # changes when assets come or go
    assets_at: str  # changes when one of them does


@dataclass(frozen=True)
class Asset:
    id: str
    owner_id: str
    name: str
    visible: bool  # not in the waste bin, locked away, or a Live Photo's hidden half
    external: bool
    preview: str  # a name for this state of its picture; "" until Immich has read the file
    shown: datetime  # the wall clock, with the offset by which Immich orders it
    tagged: datetime  # an edit arrives here first, and in `shown` once Immich's background job has stored it
    zone_tag: bool  # `shown` came with a zone, so it is no file's time
    zone_by_place: bool  # Immich has looked the zone up from the position
    file_time: bool  # `shown` may be only the file's own time
    metadata: Json  # fields of Metadata, other than the time


def understood(parse: Callable[_P, _R]) -> Callable[_P, _R]:
    @wraps(parse)
    def checked(*arguments: _P.args, **options: _P.kwargs) -> _R:
        try:
            return parse(*arguments, **options)
        except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
            raise HostOffline("The server's answer is not one that Immich 2 or 3 gives.") from error

    return checked


def user(said: Json) -> User:
    return User(_id(said["id"]), plain(said["name"]), plain(said["email"]))


def album(said: Json) -> RemoteAlbum:
    shares = [(user(share["user"]), share["role"]) for share in said["albumUsers"]]
    owner = user(said["owner"]) if "owner" in said else shares[0][0]  # 3.x lists the owner first
    return RemoteAlbum(
        _id(said["id"]),
        said["albumName"],
        said["description"],
        owner.id,
        {who.id: who for who, _ in shares} | {owner.id: owner},
        {who.id: role for who, role in shares} | {owner.id: "editor"},
        said["assetCount"],
        f"{said['updatedAt']} {said['assetCount']}",
        said.get("lastModifiedAssetTimestamp", ""),
    )


def asset(said: Json) -> Asset:
    exif, video = said.get("exifInfo") or {}, said["type"] == "VIDEO"
    shown = _shown(_time(said["localDateTime"]), _time(said["fileCreatedAt"]))
    make, model = (" ".join(plain(exif.get(name) or "").split()) for name in ("make", "model"))
    # With no date in a file, Immich takes the earliest of the file's own times, as UTC, and does not say so.
    zone_tag = bool(shown.utcoffset()) or exif.get("timeZone") == "UTC+0"
    file_time = not zone_tag and (not (make or model) or same_instant(shown, _time(said["fileModifiedAt"])))
    # The thumbnails are made after the tags are read. Until then, the time is whatever the uploader said.
    state = hashlib.sha256(f"{said['checksum']} {said['thumbhash']}".encode()).hexdigest()[:8]
    return Asset(
        _id(said["id"]),
        _id(said["ownerId"]),
        said["originalFileName"],
        said["visibility"] in ("timeline", "archive") and not said["isTrashed"],
        bool(said.get("libraryId")),
        f"{_id(said['id'])}-{state}.jpg" if said["thumbhash"] and exif else "",
        shown,
        _time(exif["dateTimeOriginal"]) if exif.get("dateTimeOriginal") else shown,
        zone_tag,
        exif.get("latitude") is not None and "/" in (exif.get("timeZone") or ""),
        file_time,
        {
            "make": make,
            "model": model,
            "latitude": exif.get("latitude"),
            "longitude": exif.get("longitude"),
            "light_ev": _light(exif),
            "kind": str(Kind.VIDEO if video else Kind.PHOTO),  # as it comes back from the catalog
            "duration_s": _duration_s(said["duration"]) if video else None,
        },
    )


def same_instant(a: datetime, b: datetime) -> bool:
    return abs((a - b).total_seconds()) < 1


def same(a: datetime, b: datetime) -> bool:
    """Whether Immich would both show and order them alike."""
    return same_instant(a, b) and a.utcoffset() == b.utcoffset()


def _id(text: str) -> str:
    """Ids go into addresses and file names."""
    return str(UUID(text))


def _time(text: str) -> datetime:
    """A damaged tag can give a year that Python does not have. One asset must not stop the album."""
    with suppress(ValueError, OverflowError):
        return datetime.fromisoformat(text).astimezone(UTC)
    return datetime(2, 1, 1, tzinfo=UTC)


def _shown(local: datetime, instant: datetime) -> datetime:
    """`local` is the wall clock, falsely marked as UTC."""
    ahead_s = round((local - instant).total_seconds() / MINUTE) * MINUTE
    return local.replace(tzinfo=timezone(timedelta(seconds=ahead_s if abs(ahead_s) <= 18 * HOUR else 0)))


def _light(exif: Json) -> float | None:
    with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
        return math.log2(exif["fNumber"] ** 2 / Fraction(exif["exposureTime"]) * 100 / exif["iso"])
    return None


def _duration_s(said: str | int | None) -> float | None:
    """Milliseconds in 3.x, and H:MM:SS.mmm before."""
    if not isinstance(said, str):
        return None if said is None else said / 1000
    with suppress(ValueError):
        return sum(float(part) * 60**place for place, part in enumerate(reversed(said.split(":"))))
    return None
