"""semsync undo"""

from pathlib import Path

import click

from . import options, reports
from .printing import warn


@click.command()
@click.argument("event", required=False)
@options.dry_run
@options.catalog
def undo(event: str | None, dry_run: bool, catalog_path: Path | None) -> None:
    """Take back everything written outside the catalog.

    Albums go, and sidecars and Immich's times return to what they were. What people added or edited stays. EVENT is a
    name or a folder; without one, it is done for all events.
    """
    with options.existing_catalog(catalog_path) as catalog:
        report = catalog.undo(event, dry_run)
    for line in reports.trouble_lines(report.notices):
        warn(line)
    reports.show_changes(report.changes, dry_run)
    if not (report.changes or report.notices or dry_run):
        click.echo("Nothing to undo.")
    reports.stop_if_failed(report.notices)


COMMANDS = [undo]
