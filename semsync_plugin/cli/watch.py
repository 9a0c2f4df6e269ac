"""semsync watch"""

from pathlib import Path
from typing import Any

import click

from ..api import Catalog
from ..pipeline.settings import Settings, Timing
from . import options
from .running import Reporter, until_stopped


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


COMMANDS = [watch]
