"""semsync decide, decisions and take-back"""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from .. import choices, wording
from ..api import Catalog
from ..api.listing import time_of
from ..language.typed import parse_offset
from ..text import printable
from . import formats, options
from .printing import show_table, warn
from .progress import bars


@click.group()
def decide() -> None:
    """Overrule an estimate by hand.

    A FILE is a path, the end of one, or an id. A GALLERY is CONTRIBUTOR[/CAMERA] or an id. A SUBEVENT is #NUMBER, part
    of its name, or an id.
    """


def _verb(*arguments: str, **command: Any) -> Callable[[Callable[..., choices.Choice]], click.Command]:
    """The function gets the catalog and its arguments, those that name something as ids, and returns the choice."""

    def register(choose: Callable[..., choices.Choice]) -> click.Command:
        @wraps(choose)
        def run(event: str | None, catalog_path: Path | None, **given: Any) -> None:
            with options.existing_catalog(catalog_path) as catalog, bars() as advance:
                finders = {
                    "file": catalog.find_file,
                    "gallery": catalog.find_gallery,
                    "subevent": catalog.find_subevent,
                }
                values = [
                    find(given[name], event) if (find := finders.get(name.rstrip("12"))) else " ".join(given[name])
                    for name in arguments
                ]
                decision = catalog.decide(choose(catalog, *values), advance)
                clocks = [clock for clock in catalog.clocks(decision.event) if clock.id in decision.galleries]
                alone = [file for n in decision.files for file in catalog.query(f"id:{n}", "placed_by:hand")]
                watched = catalog.watched
            click.secho(printable(f"Decision {decision.id}: {decision.text}"), bold=True)
            for clock in clocks:
                click.echo(printable(wording.sentence(clock)))
            for file in alone if decision.kind in ("same", "taken") else ():
                click.echo(printable(f"{file.path.name} alone is placed at {file.time:%Y-%m-%d %H:%M:%S}."))
            _say_who_publishes(watched)

        made = click.option("--event", metavar="EVENT", help="Where to look for the names.")(options.catalog(run))
        for name in reversed(arguments):
            made = click.argument(name, nargs=-1 if name in ("time", "offset", "name") else 1, required=True)(made)
        return decide.command(**command)(made)

    return register


@_verb("gallery")
def reference(_: Catalog, gallery: int) -> choices.Choice:
    """This gallery's clock is right."""
    return choices.Reference(gallery)


@_verb("file1", "file2")
def same(_: Catalog, a: int, b: int) -> choices.Choice:
    """These two files are the same moment."""
    return choices.SameMoment(a, b)


@_verb("file", "time")
def taken(catalog: Catalog, file_id: int, time: str) -> choices.Choice:
    """This file was taken at TIME, such as 15:02 or 14 June 2025 15:02. Its whole clock is set."""
    return choices.TakenAt(file_id, time_of(catalog, file_id, time))


@_verb("gallery", "offset", context_settings={"ignore_unknown_options": True})  # so that -45s is no option
def offset(_: Catalog, gallery: int, offset: str) -> choices.Choice:
    """Add OFFSET to a gallery's recorded times: +1h30m, -45s, or 12 min fast."""
    return choices.SetOffset(gallery, parse_offset(offset))


@_verb("gallery")
def confirm(_: Catalog, gallery: int) -> choices.Choice:
    """Accept a gallery's estimate, or its guess."""
    return choices.Confirm(gallery)


@_verb("gallery")
def lock(_: Catalog, gallery: int) -> choices.Choice:
    """Keep a gallery's times as they are now."""
    return choices.Lock(gallery)


@_verb("file1", "file2")
def reject(_: Catalog, a: int, b: int) -> choices.Choice:
    """These two files are not the same moment."""
    return choices.RejectMatch(a, b)


@_verb("subevent", "name")
def rename(_: Catalog, subevent: int, name: str) -> choices.Choice:
    """Name a sub-event."""
    return choices.Rename(subevent, name)


@_verb("subevent1", "subevent2")
def merge(_: Catalog, subevent: int, other: int) -> choices.Choice:
    """Make one of two sub-events, and of any between them."""
    return choices.Merge(subevent, other)


@_verb("file")
def split(_: Catalog, file: int) -> choices.Choice:
    """Start a new sub-event at this file."""
    return choices.Split(file)


@click.command()
@click.argument("event", required=False)
@options.as_json
@options.catalog
def decisions(event: str | None, as_json: bool, catalog_path: Path | None) -> None:
    """List the decisions that stand.

    EVENT is a name or a folder; without one, all events are shown.
    """
    with options.existing_catalog(catalog_path) as catalog:
        found = catalog.decisions(event)
    if as_json:
        return formats.as_json(found)
    if not found:
        return warn("Nothing has been decided by hand.")
    show_table(("Id", "Event", "Decision"), [(own.id, own.event, own.text) for own in found])


@click.command("take-back")
@click.argument("decision", type=int)
@options.catalog
def take_back(decision: int, catalog_path: Path | None) -> None:
    """Take back a decision.

    DECISION is its id in "semsync decisions".
    """
    with options.existing_catalog(catalog_path) as catalog, bars() as advance:
        texts = {own.id: own.text for own in catalog.decisions()}
        catalog.take_back(decision, advance)
        watched = catalog.watched
    click.echo(printable(f"Taken back: {texts.get(decision, decision)}"))
    _say_who_publishes(watched)


def _say_who_publishes(watched: bool) -> None:
    follow = "with the running watcher" if watched else "at the next sync"
    click.echo(f"The catalog is up to date. Albums, sidecars and servers follow {follow}.")


COMMANDS = [decide, decisions, take_back]
