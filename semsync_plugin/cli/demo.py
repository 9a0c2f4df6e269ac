"""semsync demo"""

import shlex
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from .. import wording
from ..api import Catalog
from ..errors import SemsyncError
from ..pipeline.settings import Settings
from ..text import printable
from . import options, progress, reports
from .printing import show_table

_EVENT = "Demo party"


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path))
@options.settings
@click.option(
    "--catalog",
    "catalog_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The catalog file.  [default: one of the demo's own, in DIR]",
)
def demo(folder: Path | None, catalog_path: Path | None, **settings: Any) -> None:
    """Make a sample event, synchronise it, and show the result.

    The pictures are generated, and the cameras' errors planted. With DIR they are kept there, to try other commands on.
    """
    from ..evaluation import simulator

    with ExitStack() as stack:
        home = folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        try:
            simulator.simulate(home / _EVENT)
        except OSError as error:
            raise SemsyncError(f"Cannot write the demo's photos to {home}: {error.strerror}.") from error
        catalog = stack.enter_context(Catalog(catalog_path or home / "demo.db"))
        with progress.bars() as advance:
            (report,) = catalog.sync(home / _EVENT, settings=Settings(**settings), progress=advance)
        reports.show_report(report, catalog)
        planted_s = {camera.contributor: camera.offset_s for camera in simulator.DEMO_CAMERAS}
        rows = [
            (c.contributor, *map(wording.clock_error, (true_s, c.offset_s)), wording.duration(c.offset_s - true_s))
            for c in catalog.clocks(report.path)
            if (true_s := planted_s.get(c.contributor or "")) is not None
        ]
        show_table(("Contributor", "Planted", "Found", "Difference"), rows)
        if folder or catalog_path:
            where = printable(f"--catalog {shlex.quote(str(catalog.path))}")
            click.echo(f"Next: semsync serve {where}\n  or: semsync query contributor:traveller {where}")
        else:
            click.echo("Next, with your own photos in a sub-folder for each person: semsync sync FOLDER")
            click.echo("Then see the result, and correct it, in your browser: semsync serve")


COMMANDS = [demo]
