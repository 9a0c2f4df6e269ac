"""semsync events, subevents, clocks, connections and query: the commands that only read."""

import gc
from collections.abc import Sequence
from pathlib import Path

import click

from ..catalog import spelling
from ..language.words import QueryError, given
from ..records import EventSummary, File, GalleryClock, GalleryConnection, SubEvent
from ..text import printable
from . import formats, options, tables
from .printing import warn

_CONTEXT = 60  # characters of a query that are shown on each side of a mistake


@click.command()
@options.formats("json", "csv", "paths", "null")
@options.catalog
def events(catalog_path: Path | None, **flags: bool) -> None:
    """List the catalog's events."""
    with options.existing_catalog(catalog_path) as catalog:
        _list(catalog.events(), EventSummary, options.chosen_format(flags))


@click.command()
@click.argument("event", required=False)
@options.formats("json", "csv")
@options.catalog
def subevents(event: str | None, catalog_path: Path | None, **flags: bool) -> None:
    """List sub-events in order of time.

    EVENT is a name or a folder; without one, all events are shown.
    """
    with options.existing_catalog(catalog_path) as catalog:
        _list(catalog.subevents(event), SubEvent, options.chosen_format(flags))


@click.command()
@click.argument("event", required=False)
@options.formats("json", "csv")
@options.catalog
def clocks(event: str | None, catalog_path: Path | None, **flags: bool) -> None:
    """Show each camera's offset.

    EVENT is a name or a folder; without one, all events are shown.
    """
    with options.existing_catalog(catalog_path) as catalog:
        _list(catalog.clocks(event), GalleryClock, options.chosen_format(flags))


@click.command()
@click.argument("event", required=False)
@options.formats("json", "csv")
@options.catalog
def connections(event: str | None, catalog_path: Path | None, **flags: bool) -> None:
    """Show how strongly galleries are connected.

    EVENT is a name or a folder; without one, all events are shown.
    """
    with options.existing_catalog(catalog_path) as catalog:
        _list(catalog.connections(event), GalleryConnection, options.chosen_format(flags))


# Unknown options pass, so that -kind:video arrives whole. A one-letter option would take its letter out of such a term.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("terms", metavar="[TERM]...", nargs=-1)
@options.formats("json", "csv", "paths", "null")
@options.catalog
def query(terms: tuple[str, ...], catalog_path: Path | None, **flags: bool) -> None:
    """List files in corrected order.

    A TERM is field:value, and all must hold. "not" before a term turns it round, and "or" between terms takes either.
    A range is a..b, with either end optional.

    \b
      event:Wedding  contributor:anna  camera:d750  name:IMG_12*  id:17
      subevent:12  subevent:#3  subevent:ceremony  subevent: (in no album)
      kind:video  clock_status:likely  time_source:name  placed_by:look
      time:"14 June 2025 13:00..15:00"  recorded_time:..1999
      time_of_day:22:00..02:00
      near:48.858,2.294,500m  near:IMG_0042.jpg,2km
      around:IMG_0042.jpg,30s (what everyone else shot meanwhile)
      sort:contributor,-time  limit:20
    """
    for term in terms:
        if term.startswith("-") and (term.startswith("--") or ":" not in term):
            raise click.NoSuchOption(printable(term), ctx=click.get_current_context())
    chosen = options.chosen_format(flags)
    gc.disable()  # records form no cycles, and searching a long list for them takes a tenth of the time
    click.get_current_context().call_on_close(gc.enable)
    with options.existing_catalog(catalog_path) as catalog:
        try:
            files = catalog.query(*terms)
        except QueryError as error:
            raise click.ClickException(_pointed(error)) from error
        advice = None if files or chosen else spelling.advice(given(terms), catalog.clocks())
    _list(files, File, chosen)
    if advice:
        warn(advice)


def _list(records: Sequence, kind: type, chosen: str | None) -> None:
    if chosen == "csv":
        formats.as_csv(records, kind)
    elif chosen in ("paths", "null"):
        formats.as_paths([record.path for record in records], "\0" if chosen == "null" else "\n")
    elif chosen == "json":
        formats.as_json(records)
    else:
        tables.show_records(records)


def _pointed(error: QueryError) -> str:
    from rich.cells import cell_len

    before, culprit, after = map(
        printable,
        (
            error.query[: error.start][-_CONTEXT:],
            error.query[error.start : error.end][: 2 * _CONTEXT],
            error.query[error.end :][:_CONTEXT],
        ),
    )
    return f"{printable(error)}\n  {before}{culprit}{after}\n  {' ' * cell_len(before)}{'^' * (cell_len(culprit) or 1)}"


COMMANDS = [events, subevents, clocks, connections, query]
