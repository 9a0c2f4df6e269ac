"""semsync forget"""

from pathlib import Path

import click

from . import options


@click.command()
@click.argument("event")
@options.catalog
def forget(event: str, catalog_path: Path | None) -> None:
    """Take an event out of the catalog.

    EVENT is its name or its folder. The photos are not touched, and what Semsync wrote can still be undone.
    """
    with options.existing_catalog(catalog_path) as catalog:
        catalog.forget(event)


COMMANDS = [forget]
