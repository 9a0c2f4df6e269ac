"""semsync watch"""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from ..api import Catalog
from ..pipeline.settings import Settings, Timing
from ..records import EventReport
from ..text import counted, printable
from . import options

log = logging.getLogger("semsync")


@click.command()
@options.folders
@options.each
@options.settings
@options.outputs
@click.option(
    "--settle",
    default=Timing.settle_s,
    metavar="SECONDS",
    show_default=True,
    help="Read a file once it has not changed for this long.",
)
@click.option(
    "--max-wait",
    default=Timing.max_wait_s,
    metavar="SECONDS",
    show_default=True,
    help="Update this often under a steady stream of uploads.",
)
@click.option(
    "--scan-every",
    type=float,
    metavar="SECONDS",
    help="Scan for what gave no event.  [default: 30, longer for large archives]",
)
@click.option(
    "--events/--no-events", default=True, help="Use the system's change events as well as scans.  [default: events]"
)
@options.catalog
def watch(
    folders: tuple[Path, ...],
    each: bool,
    settle: float,
    max_wait: float,
    scan_every: float | None,
    events: bool,
    catalog_path: Path | None,
    **settings: Any,
) -> None:
    """Like sync, and again whenever photos arrive, until SIGINT or SIGTERM."""
    outputs, timing = options.take_outputs(settings), Timing(settle, max_wait, scan_every, events)
    chosen = Settings(**settings)
    with until_stopped() as stop, Catalog(catalog_path) as catalog:
        report = Reporter(outputs.dry_run)
        catalog.watch(*folders, each=each, settings=chosen, outputs=outputs, timing=timing, report=report, stop=stop)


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
        from . import tables

        lasting = tables.troubles(report) + (tables.change_lines(report.changes, True) if self._dry_run else [])
        said, self._said[report.path] = self._said.get(report.path), set(lasting)
        for line in lasting:
            if line not in (said or ()):
                log.warning("%s", line)
        written = [] if self._dry_run else tables.change_lines(report.changes, False)
        if report.work.solved or written or said is None:
            done = f"{counted(report.files, 'photo')}, {report.work.read:,} read, {report.work.removed:,} removed."
            log.info("%s", " ".join([f"{report.event}: {done}", *written]))


COMMANDS = [watch]
