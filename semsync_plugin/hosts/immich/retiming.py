"""Writing times: each with its owner's key, on the record first, and read back afterwards."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlite_utils import Database

from ...catalog import immich
from ...catalog.immich import History, Outcome
from ...clocks.status import ClockStatus
from ...pipeline.settings import Progress
from ...records import Change, Photo, State
from ...times import HOUR
from ..writer import Writer
from . import histories
from .answers import Asset, same, same_instant
from .server import RETIME, Account, Server
from .transport import Refused

READ_BACK_S = 15.0  # how long to wait while Immich finishes none of the writes
_REMEMBERED = 16
_LOST = (
    "Immich accepted the time and then dropped it, as it does in a read-only external library. "
    "Make that writable, and run again with --retry"
)
_BUSY = "Immich has yet to store its new time. The next run checks again"


@dataclass(frozen=True)
class Wish:
    history: History
    path: str  # within the event
    time: datetime


def wanted(photo: Photo, history: History) -> datetime:
    """The time that Immich should show. It is the one from before, unless there is a better one fit to be written."""
    dated = history.recorded.get("recorded_s") is not None or photo.clock_status is ClockStatus.MANUAL
    if photo.time is None or not dated:
        return history.before
    # Immich keeps a time that has no zone as UTC, so that offset puts a photo among the others that have none.
    # But where Immich holds on to a zone, only a time in that zone shows the right wall clock.
    placed = history.before.utcoffset() and history.recorded.get("utc_offset_s") is None
    held = placed or any(same(history.seen, sent) for sent in history.sent)
    zoned = photo.time if photo.time.tzinfo else photo.time.replace(tzinfo=history.seen.tzinfo if held else UTC)
    right = same(zoned, history.before if photo.time.tzinfo else history.before.replace(tzinfo=zoned.tzinfo))
    return history.before if right else zoned


@dataclass(frozen=True)
class Retimer:
    db: Database
    server: Server
    event_name: str
    writer: Writer
    progress: Progress
    retry: bool = False  # send again what Immich has dropped before

    def grant(self, wishes: Callable[[], Sequence[Wish]], elsewhere: Mapping[str, str]) -> None:
        """`elsewhere` names, by asset id, the other events that keep an asset's time.

        A write can show that Immich holds on to a zone, so the wishes are asked for once more.
        """
        self._write(first := wishes(), elsewhere)
        again = [new for old, new in zip(first, wishes(), strict=True) if not same(old.time, new.time)]
        paths = {self.writer.event_path / wish.path for wish in again if not same(wish.history.seen, wish.time)}
        self.writer.changes[:] = [change for change in self.writer.changes if change.path not in paths]
        self._write(again, elsewhere)

    def _write(self, wishes: Sequence[Wish], elsewhere: Mapping[str, str]) -> None:
        due = [(wish, account) for wish in wishes if (account := self._due(wish, elsewhere))]
        sent = []
        for done, (wish, account) in enumerate(due):
            if self.writer.dry_run:
                self._report(wish, wish.history.seen)
                continue
            self.progress(self.event_name, "Writing times", done, len(due))
            with self._attempt(wish):
                if self._send(wish, account):
                    sent.append((wish, account, wish.history.seen))
        waiting, until_s = sent, time.monotonic() + READ_BACK_S
        if sent:
            self.progress(self.event_name, "Reading them back", 0, len(sent))
        while waiting and time.monotonic() < until_s:
            left = [item for item in waiting if not self._read_back(*item)]
            if len(left) < len(waiting):
                until_s = time.monotonic() + READ_BACK_S
                self.progress(self.event_name, "Reading them back", len(sent) - len(left), len(sent))
            waiting = left
            time.sleep(READ_BACK_S / 30 if waiting else 0)
        for wish, _, _ in waiting:
            self._say(State.PENDING, wish, _BUSY)

    def _due(self, wish: Wish, elsewhere: Mapping[str, str]) -> Account | None:
        history = wish.history
        under_way = history.outcome in (Outcome.SENDING, Outcome.ACCEPTED)
        taken = same_instant(history.seen, wish.time) and any(same(sent, wish.time) for sent in history.sent)
        shown = same(history.seen, wish.time) or (taken and history.outcome is Outcome.SETTLED)
        if history.corrected or (shown and not under_way):
            return None
        if history.asset_id in elsewhere:
            if not same(wish.time, history.before):
                self._say(State.SKIPPED, wish, f'its time is kept by the event "{elsewhere[history.asset_id]}"')
        elif not (account := self.server.account([history.owner_id], RETIME)):
            why = self.server.why_not(history.owner_id, wish.path.partition("/")[0], RETIME)
            self._say(State.SKIPPED, wish, f"the time stays as it is, because {why}")
        elif history.outcome is Outcome.LOST and same(history.sent[-1], wish.time) and not self.retry:
            self._say(State.SKIPPED, wish, _LOST)
        else:
            return account
        return None

    def _send(self, wish: Wish, account: Account) -> bool:
        """Whether there is something to read back. Somebody may have edited the asset since it was listed."""
        history = wish.history
        asset = self._look(history, account)
        busy = not same_instant(asset.tagged, asset.shown)
        if history.corrected:
            return False
        if same(history.seen, wish.time) and not busy:
            history.outcome = Outcome.SETTLED
            immich.save(self.db, history)
            return False
        if history.outcome is Outcome.ACCEPTED and same(history.sent[-1], wish.time):
            return True
        if busy and not any(same_instant(asset.tagged, sent) for sent in history.sent):
            self._say(State.PENDING, wish, "somebody has just changed its time, and Immich has yet to store that")
            return False
        history.sent = [*(sent for sent in history.sent if not same(sent, wish.time)), wish.time][-_REMEMBERED:]
        history.outcome, history.event_path, history.path = Outcome.SENDING, str(self.writer.event_path), wish.path
        immich.save(self.db, history)
        self.server.set_time(account, history.asset_id, wish.time)
        history.outcome, history.sent_s = Outcome.ACCEPTED, time.time()
        immich.save(self.db, history)
        return True

    def _read_back(self, wish: Wish, account: Account, old: datetime) -> bool:
        """Whether the write has come to an end, good or bad."""
        history = wish.history
        with self._attempt(wish):
            asset = self._look(history, account)
            taken = history.outcome is Outcome.SETTLED and same_instant(history.seen, wish.time)
            if (same(history.seen, wish.time) or taken) and same_instant(asset.tagged, asset.shown):
                history.outcome = Outcome.SETTLED
                self._report(wish, old)
            elif history.corrected:
                return True
            # A change of the zone alone leaves no sign of having been dropped.
            elif not same_instant(asset.tagged, wish.time) or time.time() - (history.sent_s or 0) > HOUR:
                history.outcome = Outcome.LOST
                self._say(State.SKIPPED, wish, _LOST)
            else:
                return False
            immich.save(self.db, history)
        return True

    def _look(self, history: History, account: Account) -> Asset:
        asset = self.server.asset(account, history.asset_id)
        if histories.observe(history, asset):
            immich.save(self.db, history)
        return asset

    @contextmanager
    def _attempt(self, wish: Wish) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            # Deleted, or locked away, from where it may come back: so its history stays.
            state = State.SKIPPED if error.absent else State.FAILED
            why = ", as it may be deleted or locked away" if error.absent else ""
            self._say(state, wish, f"its time could not be changed{why}. {error}")

    def _report(self, wish: Wish, old: datetime) -> None:
        detail = " → ".join(time.isoformat(" ", "seconds") for time in (old, wish.time))
        self.writer.changes.append(Change("update", self.writer.event_path / wish.path, detail=detail))

    def _say(self, state: State, wish: Wish, cause: str) -> None:
        self.writer.problems.append((state, self.writer.event_path / wish.path, cause))
