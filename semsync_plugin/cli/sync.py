"""semsync sync"""

from pathlib import Path
from typing import Any

import click

from ..api import Catalog
from ..pipeline.settings import Settings
from . import options, progress, reports
from .printing import warn


@click.command()
@options.folders
@options.each
@options.settings
@options.outputs
@options.catalog
def sync(folders: tuple[Path, ...], each: bool, catalog_path: Path | None, **settings: Any) -> None:
    """Find each camera's offset and the sub-events.

    Each FOLDER is an event, with a sub-folder for each contributor. The photos are never changed.
    """
    outputs = options.take_outputs(settings)
    chosen = Settings(**settings)
    with Catalog(catalog_path) as catalog:
        with progress.bars() as advance:
            done = catalog.sync(*folders, each=each, settings=chosen, outputs=outputs, progress=advance)
        if not done:
            warn("No sub-folders, so no events.")
        for report in done:
            reports.show_report(report, catalog)
            reports.show_changes(report.changes, outputs.dry_run)
    reports.stop_if_failed(notice for report in done for notice in report.notices)


COMMANDS = [sync]
