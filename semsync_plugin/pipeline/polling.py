"""Following a host's albums by asking again and again. An unchanged album costs a few calls, and no commit."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sqlite_utils import Database

from ..catalog import notices
from ..errors import HostOffline, SemsyncError
from ..hosts.plugins import described
from ..records import EventReport, State
from ..times import DAY
from .settings import MAX_RETRY_S, TICK_S

log = logging.getLogger("semsync")


def poll(
    db: Database,
    update: Callable[[], list[EventReport]],
    every_s: float,
    report: Callable[[EventReport], None] | None,
    stop: threading.Event,
) -> None:
    """Until `stop` is set. What is wrong from the start is raised, unless it is only that the host is offline."""
    if not 0.01 <= every_s <= DAY:
        raise SemsyncError(f"The time between two looks must lie between 0.01 and {DAY} seconds.")
    paths: list[Path] | None = None
    pause_s, said = every_s, ""
    while not stop.is_set():
        commits = notices.others_commits(db)
        try:
            reports = update()
            paths, said = [own.path for own in reports], ""
            for own in reports:
                if report:
                    report(own)
        except Exception as error:
            if paths is None and isinstance(error, SemsyncError) and not isinstance(error, HostOffline):
                raise
            if said != (said := described(error)):
                log.warning("%s", said)
            state = State.OFFLINE if isinstance(error, HostOffline) else State.FAILED
            with suppress(sqlite3.Error):
                for path in paths or []:
                    notices.replace(db, path, "folder", [(state, path, said)])
        pause_s = min(2 * pause_s, max(every_s, MAX_RETRY_S)) if said else every_s
        until_s = time.monotonic() + pause_s
        while time.monotonic() < until_s and not stop.wait(min(TICK_S, every_s)):
            if notices.others_commits(db) != commits:  # a wake-up, or a decision
                break
