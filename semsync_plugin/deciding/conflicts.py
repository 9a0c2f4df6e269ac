"""Refusing a decision that others contradict, or that could have no effect.

Each statement about times ties two clocks together, or one to the true time. A new one conflicts where the others
already connect its ends, and disagree with it by more than people's slack along the way.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from statistics import median

from sqlite_utils import Database

from .. import wording
from ..catalog import clocks, features, files, sidecars
from ..catalog.decisions import Row
from ..catalog.events import Event
from ..clocks.vouching import usual_zone_s
from ..errors import SemsyncError
from ..media.metadata import Kind
from ..pipeline import evidence, hand
from ..times import to_seconds, zone_of
from . import standing
from .anchors import Present
from .describing import cited
from .refusing import PIN_SLACK_S, TIME_SLACK_S, check_confirmed, check_seams, refusal

_ROUNDING_S = 1.0
_TRUE_TIME = ("true time", 0)
Node = tuple[str, int]


@dataclass(frozen=True)
class _Tie:
    """The offset of `a` is that of `b`, plus `by_s`."""

    a: Node
    b: Node
    by_s: float
    slack_s: float
    source: str


def check(db: Database, event: Event, extractor: str, present: Present, rows: Sequence[Row], new: Row) -> None:
    """`rows` are the decisions that stay."""
    if new.kind in ("merge", "split"):
        check_seams(present, rows, new)
    elif new.kind != "rename":
        said = standing.said(rows, present, sidecars.corrections(db, event))
        moments = files.moments(db, present.entries)
        looks = features.load(db, extractor, {entry.picture_id for entry in moments})
        usable, moments = ([e for e in own if e.picture_id in looks] for own in (present.entries, moments))
        found = evidence.gather(usable, moments, looks, replace(said, taken={}, same_moment=()))
        _Clocks(found, present, rows, new).check()
    if new.kind == "reference":
        check_confirmed(clocks.clocks(db, event), present, rows, new)


class _Clocks:
    """The event's clocks as the settings part them, before any time or pair has moved one."""

    def __init__(self, found: evidence.Evidence, present: Present, rows: Sequence[Row], new: Row) -> None:
        self._found, self._present, self._rows, self._new = found, present, rows, new
        self._usual_s = usual_zone_s(self._found.clocks)

    def check(self) -> None:
        new = self._new
        if new.kind in ("same", "reject"):
            self._check_pair()
        ties = list(self._ties(new))
        if not ties and new.kind != "reject":
            raise SemsyncError("That gallery has no clock of its own: its files are copies, or carry no time of day.")
        known: dict[Node, list[_Tie]] = defaultdict(list)
        for tie in self._known():
            known[tie.a].append(tie)
            known[tie.b].append(replace(tie, a=tie.b, b=tie.a, by_s=-tie.by_s))
        for tie in ties:
            if (path := _path(known, tie.a, tie.b)) is None:
                continue
            apart_s = abs(sum(step.by_s for step in path) - tie.by_s)
            if apart_s <= sum(step.slack_s for step in (tie, *path)) + _ROUNDING_S:
                continue
            if not path:
                raise SemsyncError(f"One clock timed both, and says that they are {wording.duration(apart_s)} apart.")
            raise refusal(list(dict.fromkeys(step.source for step in path)), apart_s)

    def _check_pair(self) -> None:
        pair = self._leads(self._new)
        if len(pair) < 2:
            raise SemsyncError("These are one photo, or copies of one. Name two different ones.")
        for row in self._rows:
            if {row.kind, self._new.kind} == {"same", "reject"} and self._leads(row) == pair:
                raise refusal([cited(row, self._present)])
        if self._new.kind == "reject":
            return
        nodes = [self._end(file)[0] for file in pair]
        told = {file for row in self._rows if row.kind in ("taken", "same") for file in self._leads(row)}
        if all(kind == "file" for kind, _ in nodes) and not pair & (told | self._found.said.corrections.keys()):
            raise SemsyncError("Neither has a time of its own. Say when one of them was taken.")
        timed = {number for kind, number in nodes if kind == "clock"}
        for number in timed if len(timed) == 2 else ():
            if hand.is_held(self._found.clocks[number]):  # its recorded times are no basis for another clock's
                raise refusal([self._setter(number)])

    def _known(self) -> Iterator[_Tie]:
        for number, clock in enumerate(self._found.clocks):
            if clock.manual_s is not None or hand.is_held(clock):
                slack_s = 0.0 if hand.setting_of(clock) else TIME_SLACK_S
                yield _Tie(("clock", number), _TRUE_TIME, 0.0, slack_s, self._setter(number))
        for row in self._rows:
            if row.kind not in standing.SETTING:
                yield from self._ties(row)

    def _setter(self, clock: int) -> str:
        setting = hand.setting_of(self._found.clocks[clock])
        for row in reversed(self._rows):
            if setting and row.kind == setting.kind and self._present.gallery(row) == setting.gallery_id:
                return cited(row, self._present)
        return "the times that were corrected in its sidecars or on its server"

    def _ties(self, row: Row) -> Iterator[_Tie]:
        """Offsets are counted from what the settings already add."""
        source, ids = cited(row, self._present), self._present.ids(row)
        if row.kind == "same" and all(ids):
            (a, a_s), (b, b_s) = map(self._end, ids)
            length_s = sum(self._present.by_id[file].metadata.duration_s or 0 for file in ids)
            yield _Tie(a, b, b_s - a_s, PIN_SLACK_S + length_s, source)
        elif row.kind == "taken" and all(ids):
            (node, own_s), time = self._end(ids[0]), datetime.fromisoformat(row.value["time"])
            yield _Tie(node, _TRUE_TIME, to_seconds(time) - self._zone_s(zone_of(time)) - own_s, TIME_SLACK_S, source)
        elif row.kind == "reference":
            own = self._by_clock(standing.galleries_of(row, self._present))
            if (main := max(own, key=lambda clock: len(own[clock]), default=None)) is not None:
                yield _Tie(("clock", main), _TRUE_TIME, -(self._found.clocks[main].manual_s or 0.0), 0.0, source)
        elif row.kind in standing.SETTING:
            yield from self._set(row, source)

    def _set(self, row: Row, source: str) -> Iterator[_Tie]:
        setting, *others = standing.settings(row, self._present)
        for number, ids in self._by_clock([setting.gallery_id]).items():
            own = [self._found.readings[file] for file in ids]
            if setting.offset_s is None or (row.kind != "offset" and others):
                # It only keeps what the other decisions have led to.
                yield _Tie(("kept", number), _TRUE_TIME, 0.0, 0.0, source)
            elif not (others and all(reading.entry.metadata.kind == Kind.VIDEO for reading in own)):
                clock = self._found.clocks[number]
                true_s = setting.offset_s - self._zone_s(setting.zone_s)
                by_s = median(
                    (r.entry.metadata.recorded_s or 0) + r.shift_s + true_s - hand.instant_s(r, clock, self._usual_s)
                    for r in own
                )
                yield _Tie(("clock", number), _TRUE_TIME, by_s, 0.0, source)

    def _by_clock(self, galleries: Sequence[int]) -> dict[int, list[int]]:
        found = defaultdict(list)
        for file, reading in self._found.readings.items():
            if reading.entry.gallery_id in galleries:
                found[reading.clock].append(file)
        return found

    def _end(self, file: int) -> tuple[Node, float]:
        """What times the file, and the instant that it gives."""
        reading = self._found.readings.get(file := self._lead(file))
        if reading is None or (clock := self._found.clocks[reading.clock]).restarts:
            return ("file", file), 0.0
        return ("clock", reading.clock), hand.instant_s(reading, clock, self._usual_s)

    def _zone_s(self, zone_s: int | None) -> int:
        return (self._usual_s or 0) if zone_s is None else zone_s

    def _lead(self, file: int) -> int:
        return self._found.follows.get(file, (file,))[0]

    def _leads(self, row: Row) -> set[int]:
        return set(map(self._lead, self._present.ids(row)))


def _path(ties: Mapping[Node, Sequence[_Tie]], start: Node, end: Node) -> list[_Tie] | None:
    paths, waiting = {start: list[_Tie]()}, deque([start])
    while waiting and end not in paths:
        for tie in ties.get(waiting.popleft(), ()):
            if tie.b not in paths:
                paths[tie.b] = [*paths[tie.a], tie]
                waiting.append(tie.b)
    return paths.get(end)
