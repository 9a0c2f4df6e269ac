"""What the commands that keep running share: their log, and how they stop."""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..records import EventReport
from ..text import counted, printable
from . import reports

log = logging.getLogger("semsync")


@contextmanager
def until_stopped() -> Iterator[threading.Event]:
    """Logs with times, and ends quietly at SIGINT or SIGTERM."""
    stop = threading.Event()

    def leave(*_: object) -> None:
        # Every stage may be cut off at any point, so nothing waits for a long update to end.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        stop.set()
        raise KeyboardInterrupt

    handler = logging.StreamHandler()
    handler.setFormatter(_Lines("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    with suppress(KeyboardInterrupt):
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, leave)
        yield stop
    log.info("Stopped.")


class _Lines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


class Reporter:
    """A line for each update that did something, and each trouble once for as long as it lasts."""

    def __init__(self, dry_run: bool) -> None:
        self._dry_run = dry_run
        self._said: dict[Path, set[str]] = {}

    def __call__(self, report: EventReport) -> None:
        lasting = reports.troubles(report) + (reports.change_lines(report.changes, True) if self._dry_run else [])
        said, self._said[report.path] = self._said.get(report.path), set(lasting)
        for line in lasting:
            if line not in (said or ()):
                log.warning("%s", line)
        written = [] if self._dry_run else reports.change_lines(report.changes, False)
        if report.work.solved or written or said is None:
            done = f"{counted(report.files, 'photo')}, {report.work.read:,} read, {report.work.removed:,} removed."
            log.info("%s", " ".join([f"{report.event}: {done}", *written]))
