"""The times that a video states, from a few small reads and with no decoder. For a file that lies on a server."""

import re

from ..times import DAY
from . import formats, video_makers
from .metadata import Metadata
from .video_files import Bytes

_FROM_1904_S = 24107 * DAY
_TAG_BYTES = 1 << 16
_ISO_TIME = re.compile(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:?\d\d)?")


def read(data: Bytes) -> list[Metadata]:
    """Of MP4, MOV and AVCHD: those in tags or, with none, the header's. They may mark the start or the end."""
    head = data.part(0, formats.HEAD_BYTES)
    if formats.identify(head) != formats.VIDEO:
        return []
    if b"G" in (head[:1], head[4:5]):
        return [said for said in [video_makers.in_avchd(data)] if said.timed]
    if not (movie := next(((start, end) for kind, start, end in data.boxes() if kind == b"moov"), None)):
        return []
    header, stated = [], []
    for kind, (start, end) in {kind: rest for kind, *rest in data.boxes(*movie)}.items():
        if kind == b"mvhd":
            body = data.part(start, 12)
            count_s = int.from_bytes(body[4:12] if body[:1] == b"\1" else body[4:8])
            # Some writers count from 1970.
            header = [Metadata(count_s - _FROM_1904_S * (count_s >= _FROM_1904_S))] if count_s else []
        elif kind in (b"meta", b"udta"):
            texts = _ISO_TIME.finditer(data.part(start, min(end - start, _TAG_BYTES)))
            stated += [video_makers.stamp(text[0].decode()) for text in texts]
    return [said for said in [*stated, *video_makers.in_boxes(data)] if said.timed] or header
