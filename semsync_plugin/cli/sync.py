"""semsync sync"""

from pathlib import Path
from typing import Any

import click

from ..api import Catalog
from ..pipeline.settings import Settings
from . import options


@click.command()
@click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.each
@options.settings
@options.catalog
def sync(folders: tuple[Path, ...], each: bool, catalog_path: Path | None, **settings: Any) -> None:
    """Find each camera's offset and the sub-events.

    Each FOLDER is an event, with a sub-folder for each contributor. The photos are never changed.
    """
    from . import progress, tables

    chosen = Settings(**settings)
    with Catalog(catalog_path) as catalog:
        with progress.bars() as advance:
            reports = catalog.sync(*folders, each=each, settings=chosen, progress=advance)
        if not reports:
            tables.warn("No sub-folders, so no events.")
        for report in reports:
            tables.show_report(report, catalog.clocks(report.path), catalog.subevents(report.path))
