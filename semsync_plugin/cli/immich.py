"""semsync immich"""

from contextlib import closing
from pathlib import Path
from typing import Any

import click

from ..api import Catalog
from ..errors import SemsyncError
from ..hosts.immich import Immich
from ..pipeline.settings import EVERY_S, Settings
from ..records import EventReport
from ..text import capitalised, printable
from . import options, progress, reports
from .printing import show_table, warn
from .running import Reporter, log, until_stopped
from .undo import undo

_KEYS = click.option(
    "--keys",
    "keys_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A private TOML file with the server's address and API keys.  "
    "[default: SEMSYNC_IMMICH_URL and SEMSYNC_IMMICH_KEYS, else immich.toml in your settings folder]",
)
_shared = options.together(
    click.argument("names", metavar="ALBUM...", nargs=-1, required=True),
    click.option("--write", is_flag=True, help="Make the changes on the server. Without this they are only listed."),
    click.option("--times/--no-times", default=True, help="Correct the times.  [default: times]"),
    click.option("--albums/--no-albums", "subevents", default=True, help="Keep the albums.  [default: albums]"),
    _KEYS,
    options.settings,
    options.hooks,
    options.catalog,
)


def _take_host(given: dict[str, Any]) -> Immich:
    own = {name: given.pop(name) for name in ("write", "times", "subevents", "retry", "keys_file") if name in given}
    return Immich(given.pop("names"), **own)


@click.group()
def immich() -> None:
    """Do the same work on an Immich server's albums.

    Each album is an event. Its times are corrected, and its sub-events become albums.
    """


@immich.command()
@_KEYS
@options.catalog
def check(keys_file: Path | None, catalog_path: Path | None) -> None:
    """Check the server and the keys, and list the albums."""
    from ..hosts.immich import finding, keys
    from ..hosts.immich.server import Server

    with closing(Server(keys.load(keys_file))) as server:
        owners = ", ".join(account.user.name for account in server.accounts)
        click.echo(printable(f"{server.url} runs Immich {server.version}. Keys: {owners}."))
        albums, keyed = finding.visible(server), {account.user.id for account in server.accounts}
        rows = [
            (
                a.name,
                a.users[a.owner_id].name,
                a.count,
                ", ".join(u.name for u in a.users.values() if u.id not in keyed),
            )
            for a in albums
        ]
        show_table(("Album", "Owner", "Files", "Members with no key"), rows)
        for problem in (problems := server.refusals + finding.shortcomings(server, None)):
            warn(capitalised(f"{problem}."))
    if problems:
        raise SemsyncError("The keys are not all in order. Rights are set under Account Settings → API Keys in Immich.")


@immich.command()
@_shared
@click.option("--retry", is_flag=True, help="Send again the times that Immich has dropped, as in a read-only library.")
def sync(catalog_path: Path | None, **given: Any) -> None:
    """Show what would change or, with --write, change it.

    ALBUM is a name, an id, or the album's address in the browser.
    """
    host, outputs = _take_host(given), options.take_outputs(given)
    settings = Settings(**given)
    with Catalog(catalog_path) as catalog:
        with progress.bars() as advance:
            done = catalog.sync_host(host, settings, outputs, advance)
        for report in done:
            reports.show_report(report, catalog)
            _show_changes(report, host.write)
    reports.stop_if_failed(notice for report in done for notice in report.notices)


def _show_changes(report: EventReport, written: bool) -> None:
    """Hooks write files of their own, with or without --write."""
    there = [change for change in report.changes if not change.path.is_absolute()]
    reports.show_changes([change for change in report.changes if written or change.path.is_absolute()], False)
    if there and not written:
        for line in reports.change_lines(there, dry_run=True):
            click.echo(printable(line.replace(str(report.path), report.event)))
        counts = " ".join(reports.change_lines(there, dry_run=False))
        click.echo(f"Nothing was written to Immich. If you add --write: {counts}")
    elif not there:
        click.echo("Nothing was changed in Immich." if written else "Nothing would be changed in Immich.")


@immich.command()
@_shared
@click.option("--every", default=EVERY_S, metavar="SECONDS", show_default=True, help="Ask the server this often.")
def watch(every: float, catalog_path: Path | None, **given: Any) -> None:
    """Like sync, and again whenever an album changes, until SIGINT or SIGTERM."""
    host, outputs = _take_host(given), options.take_outputs(given)
    settings = Settings(**given)
    with until_stopped() as stop, Catalog(catalog_path) as catalog:
        log.info(
            "Watching %s.%s", ", ".join(host.albums), "" if host.write else " Without --write, nothing is written."
        )
        catalog.watch_host(host, settings, outputs, every, report=Reporter(not host.write), stop=stop)


@immich.command("undo")
@click.argument("event")
@options.dry_run
@options.catalog
@click.pass_context
def undo_album(context: click.Context, **given: Any) -> None:
    """Put an event's times back, and remove its albums. This is semsync undo."""
    context.invoke(undo, **given)


COMMANDS = [immich]
