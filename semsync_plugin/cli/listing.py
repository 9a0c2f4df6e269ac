"""semsync clocks, connections and query: the commands that only read."""

from collections.abc import Sequence
from pathlib import Path

import click

from ..text import to_json
from . import options


@click.command()
@click.argument("event", required=False)
@options.as_json
@options.catalog
def clocks(event: str | None, as_json: bool, catalog_path: Path | None) -> None:
    """Show each camera's offset.

    EVENT is a name or a folder; without one, all events are shown.
    """
    with options.existing_catalog(catalog_path) as catalog:
        show(catalog.clocks(event), as_json)


@click.command()
@click.argument("event", required=False)
@options.as_json
@options.catalog
def connections(event: str | None, as_json: bool, catalog_path: Path | None) -> None:
    """Show how strongly galleries are connected.

    EVENT is a name or a folder; without one, all events are shown.
    """
    with options.existing_catalog(catalog_path) as catalog:
        show(catalog.connections(event), as_json)


@click.command()
@click.argument("terms", metavar="[TERM]...", nargs=-1)
@options.as_json
@options.catalog
def query(terms: tuple[str, ...], as_json: bool, catalog_path: Path | None) -> None:
    """List files in corrected order.

    A TERM is field:value, and all must hold. The fields are event, contributor, camera, subevent, clock_status, time,
    time_of_day and recorded_time. Times take ranges, with either end optional:

    \b
      semsync query contributor:anna time:2025-06-14T13:00..2025-06-14T15:00
    """
    with options.existing_catalog(catalog_path) as catalog:
        show(catalog.query(*terms), as_json)


def show(records: Sequence, as_json: bool) -> None:
    if as_json:
        click.echo("[" + ",\n ".join(map(to_json, records)) + "]")
    else:
        from . import tables

        tables.show_records(records)


COMMANDS = [clocks, connections, query]
