"""Reading just enough of an original to learn the time that its camera gave it."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import BinaryIO, cast

from ...media import video_stamps
from ...media.metadata import Kind, Metadata
from ...media.video_files import Bytes
from .answers import Asset
from .server import Account, Server
from .transport import Refused

HEAD_BYTES = 1 << 17  # enough for an EXIF block, which a JPEG limits to half of this
_MAX_CALLS = 12  # for one video
_PAST_THE_END = 416


@dataclass(frozen=True)
class Original:
    head: bytes = b""  # of a photo
    stamps: list[Metadata] = field(default_factory=list)  # of a video


def fetch(server: Server, account: Account, asset: Asset) -> Original:
    part = partial(_part, server, account, asset.id)
    if asset.metadata["kind"] != Kind.VIDEO:
        return Original(head=part(0, HEAD_BYTES))
    return Original(stamps=video_stamps.read(Bytes(cast(BinaryIO, _Remote(part)))))


def _part(server: Server, account: Account, asset_id: str, start: int, length: int) -> bytes:
    try:
        return server.original(account, asset_id, range(start, start + length))
    except Refused as error:
        if error.absent or error.status == _PAST_THE_END:  # absent: such as on a library's drive that is offline
            return b""
        raise


class _Remote:
    """A file of unknown length. A video's index may lie at its end, beyond gigabytes."""

    def __init__(self, part: Callable[[int, int], bytes]) -> None:
        self._part, self._at = part, 0
        self._fetched: list[tuple[int, int, bytes]] = []  # the start, the length asked for, and what came

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = offset + (1 << 50) * (whence == io.SEEK_END)
        return self._at

    def read(self, length: int) -> bytes:
        for start, asked, data in self._fetched:
            if start <= self._at and (self._at + length <= start + asked or 0 < len(data) < asked):
                return data[self._at - start :][:length]
        if len(self._fetched) >= _MAX_CALLS:
            return b""
        asked = max(length, HEAD_BYTES)
        self._fetched.append((self._at, asked, data := self._part(self._at, asked)))
        return data[:length]
