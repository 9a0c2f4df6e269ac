"""semsync status and wake"""

from collections import Counter
from pathlib import Path

import click

from ..errors import SemsyncError
from ..text import printable
from . import formats, options, reports


@click.command()
@click.argument("event", required=False)
@options.as_json
@options.catalog
def status(event: str | None, as_json: bool, catalog_path: Path | None) -> None:
    """Show what is pending, skipped, offline or failing, and why.

    EVENT is a name or a folder; without one, all events are shown.
    """
    with options.existing_catalog(catalog_path) as catalog:
        notices = catalog.status(event)
        if as_json:
            return formats.as_json(notices)
        click.echo("A watcher is running." if catalog.watched else "No watcher is running.")
        for notice in notices:
            click.echo(printable(reports.trouble(notice)))
        counts = ", ".join(f"{count:,} {state}" for state, count in Counter(n.state for n in notices).items())
        click.echo(f"In all: {counts}." if notices else "Nothing is waiting, and nothing has gone wrong.")


@click.command()
@options.catalog
def wake(catalog_path: Path | None) -> None:
    """Make the running watcher scan its folders now.

    It is for uploads to a network mount, which give no change events. With no watcher, the exit status is 1.
    """
    with options.existing_catalog(catalog_path) as catalog:
        if not catalog.wake():
            raise SemsyncError(f"No watcher is running on the catalog {catalog.path}.")


COMMANDS = [status, wake]
