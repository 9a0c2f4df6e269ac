"""Semsync's part of an XMP packet: a time, keywords, and a mark that says which of them it wrote.

The mark is enough to tell its times from a person's, and to take everything out again, with no catalog.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime

from ..errors import UnreadableFile
from ..times import DAY, MINUTE, to_seconds
from .exif import YEARS
from .xmp import Packet

HISTORY = 16  # a manager may write back a time or keyword that it read several updates ago
TIMES = ("exif:DateTimeOriginal", "photoshop:DateCreated")
_CREATED = "xmp:CreateDate"  # set only where it exists, and with no zone: digiKam would convert it to the computer's
LISTS = {"dc:subject": ("Bag", ""), "lr:hierarchicalSubject": ("Bag", "|"), "digiKam:TagsList": ("Seq", "/")}
_MARK = "semsync:Mark"
Keyword = tuple[str, ...]  # its levels, from the top


@dataclass(frozen=True)
class Label:
    recorded: datetime | None
    time: datetime | None  # None leaves the photo with its recorded time
    event: str
    album: str | None
    by_hand: bool = False  # the time is a person's


@dataclass
class Mark:
    label: list[str | None] = field(default_factory=list)  # the last one applied
    source: str | None = None  # in a copy: the original's SHA-256
    times: dict[str, list[str]] = field(default_factory=dict)  # by property, all that were written, the latest last
    replaced: dict[str, str | None] = field(default_factory=dict)  # by property, what it held before
    keywords: dict[str, list[str]] = field(default_factory=dict)  # by property, ours
    carried: dict[str, list[str]] = field(default_factory=dict)  # by property, the photo's own that we repeated
    by_hand: bool = False  # of the last label


def mark_of(packet: Packet) -> Mark | None:
    if not (text := packet.get(_MARK)):
        return None
    try:
        mark = Mark(**json.loads(text))
        label_of(mark)
        lists = [*mark.times.values(), *mark.keywords.values(), *mark.carried.values()]
        texts = [*mark.label, mark.source, *mark.replaced.values(), *(item for own in lists for item in list.copy(own))]
        texts += [*mark.times, *mark.replaced, *mark.keywords, *mark.carried]
        if re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]", "".join("" if t is None else t for t in texts)):
            raise ValueError("not text that XML can hold")
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        raise UnreadableFile(f"its {_MARK} property is damaged") from error
    return mark


def label_of(mark: Mark) -> Label:
    recorded, time, event, album = mark.label
    first, second = (datetime.fromisoformat(text) if text else None for text in (recorded, time))
    return Label(first, second, event or "", album, mark.by_hand is True)


def spelt(label: Label) -> list[str | None]:
    return [_iso(label.recorded), _iso(label.time), label.event, label.album]


def remembering(times: Sequence[str], label: Label) -> list[str]:
    """The times that the catalog is to know as ours once this label is written."""
    time = _iso(label.time)
    return [*times, time][-HISTORY:] if time and time not in times else list(times)


def correction(packet: Packet, recorded: datetime | None, remembered: Sequence[str] = ()) -> datetime | None:
    """A time that is neither the recorded one nor ours. `remembered` are ours too, by the catalog's record."""
    mark = mark_of(packet)
    for name in TIMES:
        text = packet.get(name) or ""
        if not re.search("[1-9]", text) or (_iso(recorded) or "").startswith(text):  # blank, or only less exact
            continue
        if (time := _parsed(text)) is None:
            raise UnreadableFile(f'its {name}, "{text[:40]}", is not a time like 2025-06-14T15:02:00')
        ours = [*(mark.times.get(name, []) if mark else []), *remembered]
        if time.year in YEARS and not any(_same(text, other) for other in [_iso(recorded), *ours]):
            return time
    return None


def apply(
    packet: Packet, label: Label, own: Callable[[], list[Keyword]], keep: datetime | None, source: str = ""
) -> None:
    """`own` gives the keywords inside the photo. `keep` is a person's time, which the packet holds."""
    first = (mark := mark_of(packet)) is None
    mark = mark or Mark()
    if first:
        _carry(packet, mark, keywords(packet) or own())
    _set_times(packet, mark, keep or label.time, _iso(keep))
    levels = [re.sub(r"[|/]", "-", name) for name in (label.event, label.album) if name]
    for name, (kind, separator) in LISTS.items():
        wanted = [separator.join(["Events", *levels])] if separator else levels
        earlier = mark.keywords.get(name, [])
        theirs = [item for item in packet.items(name) if item not in earlier]
        added = [item for item in dict.fromkeys(wanted) if item not in theirs]
        packet.set_items(name, kind, theirs + added)
        mark.keywords[name] = ([item for item in earlier if item not in added] + added)[-HISTORY:]
    mark.label, mark.by_hand, mark.source = spelt(label), label.by_hand, source or mark.source
    packet.set(_MARK, json.dumps(asdict(mark), ensure_ascii=False))


def strip(packet: Packet) -> None:
    """Take out all that `apply` put in, and leave what others have added or changed since."""
    if mark := mark_of(packet):
        _set_times(packet, mark, None, None)
        for name, (kind, _) in LISTS.items():
            ours = mark.keywords.get(name, []) + mark.carried.get(name, [])
            packet.set_items(name, kind, [item for item in packet.items(name) if item not in ours])
        packet.set(_MARK, None)


def keywords(packet: Packet) -> list[Keyword]:
    nested = [tuple(item.split(by)) for name, (_, by) in LISTS.items() if by for item in packet.items(name)]
    levels = {level for keyword in nested for level in keyword}
    return list(dict.fromkeys(nested + [(item,) for item in packet.items("dc:subject") if item not in levels]))


def _carry(packet: Packet, mark: Mark, own: Sequence[Keyword]) -> None:
    """Some managers read only one of the lists, and a sidecar's hides the photo's: so a new list repeats them all."""
    for name, (kind, separator) in LISTS.items():
        if own and not packet.items(name):
            mark.carried[name] = list(dict.fromkeys(separator.join(k) if separator else k[-1] for k in own))
            packet.set_items(name, kind, mark.carried[name])


def _set_times(packet: Packet, mark: Mark, time: datetime | None, kept: str | None) -> None:
    for name in (*TIMES, _CREATED):
        now, written = packet.get(name), mark.times.get(name, [])
        ours = any(_same(now, earlier) for earlier in written)
        wanted = _iso(time.replace(tzinfo=None) if time and name == _CREATED else time)
        if wanted is None:
            if ours:
                packet.set(name, mark.replaced.get(name))
        elif (now is not None or name in TIMES) and not _same(now, kept):
            # darktable drops the zone when it saves. That is no reason to write again.
            if written[-1:] != [wanted] or not _same(now, wanted):
                packet.set(name, wanted)
            if not ours:
                mark.replaced[name] = now
            mark.times[name] = [*(earlier for earlier in written if earlier != wanted), wanted][-HISTORY:]


def _iso(time: datetime | None) -> str | None:
    return time.isoformat(timespec="milliseconds" if time.microsecond else "seconds") if time else None


def _parsed(text: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(re.sub(r"^(\d{4})[:/](\d\d)[:/]", r"\1-\2-", text or ""))  # EXIF's spelling too
    except ValueError:
        return None


def _same(text: str | None, other: str | None) -> bool:
    """Whether `text` can be `other` after a program dropped its zone or its last digits, or converted its zone."""
    a, b = _parsed(text), _parsed(other)
    if not text or not a or not b:
        return False
    apart_s = [to_seconds(b) - to_seconds(a)] + ([(b - a).total_seconds()] if a.tzinfo and b.tzinfo else [])
    exact_s = DAY if len(text) <= len("2025-06-14") else 1 if re.search(r"[T ]\d\d:\d\d:", text) else MINUTE
    return any(-1 < seconds < exact_s for seconds in apart_s)
