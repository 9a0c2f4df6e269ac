"""semsync sync"""

from pathlib import Path
from typing import Any

import click

from ..api import Catalog
from ..pipeline.settings import Settings
from . import options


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
    from . import progress, tables

    outputs = options.take_outputs(settings)
    chosen = Settings(**settings)
    with Catalog(catalog_path) as catalog:
        with progress.bars() as advance:
            reports = catalog.sync(*folders, each=each, settings=chosen, outputs=outputs, progress=advance)
        if not reports:
            tables.warn("No sub-folders, so no events.")
        for report in reports:
            if report.files:
                tables.show_report(report, catalog.clocks(report.path), catalog.subevents(report.path))
            else:  # a folder that was refused is not in the catalog
                tables.show_report(report, [], [])
            tables.show_changes(report.changes, outputs.dry_run)
    tables.stop_if_failed(notice for report in reports for notice in report.notices)


COMMANDS = [sync]
