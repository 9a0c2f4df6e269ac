"""semsync serve"""

import os
import re
import signal
from contextlib import suppress
from pathlib import Path

import click

from ..errors import SemsyncError
from . import options

_TOKEN = re.compile(r"[A-Za-z0-9._~-]{16,200}")


def _names(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    for name in names:
        if not re.fullmatch(r"[A-Za-z0-9._-]+", name):
            raise click.BadParameter("give a bare name, such as photos.example.org, with no scheme, port or path.")
    return names


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes any free one.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on. Others need a token.")
@click.option(
    "--allow-host",
    "names",
    metavar="NAME",
    multiple=True,
    callback=_names,
    help="Also answer to this host name, as behind a proxy. The page then needs a token.",
)
@options.catalog
def serve(port: int, host: str, names: tuple[str, ...], catalog_path: Path | None) -> None:
    """Serve the review page, until Ctrl-C.

    Where a token is needed, it is SEMSYNC_TOKEN, or else a new one, and is part of the printed address.
    """
    from ..web.server import Server

    token = os.environ.get("SEMSYNC_TOKEN", "").strip() or None  # not an option: all users can see command lines
    if token and not _TOKEN.fullmatch(token):
        raise SemsyncError("SEMSYNC_TOKEN must be 16 to 200 letters, digits, or any of . _ ~ -")
    with options.existing_catalog(catalog_path) as catalog:
        path = catalog.path
    server = Server(path, host.strip(" []") or "127.0.0.1", port, token, names)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server.start()
        click.echo(f"The review page is at {server.url}")
        click.echo("Press Ctrl-C to stop.", err=True)
        server.wait()
        raise SemsyncError("The server stopped by itself.")
    with suppress(KeyboardInterrupt):
        server.stop()
    os._exit(0)  # a thread may be waiting for another run, or importing torch; every write is a transaction


COMMANDS = [serve]
