"""semsync learn-mrf"""

from pathlib import Path
from typing import Any

import click

from ..pipeline.settings import Settings
from . import options, progress
from .method_options import format_weights


@click.command("learn-mrf")
@click.argument("lessons", metavar="EVENT TRUTH [EVENT TRUTH]...", nargs=-1, required=True)
@options.device
@options.model
@options.catalog
def learn_mrf(lessons: tuple[str, ...], catalog_path: Path | None, **settings: Any) -> None:
    """Learn weights for --mrf-weights from known offsets.

    Each EVENT, a name or a folder in the catalog, is followed by its TRUTH file, as for `semsync evaluate`.
    """
    if len(lessons) % 2:
        raise click.UsageError("Each event must be followed by its truth file.")
    pairs = zip(lessons[::2], lessons[1::2], strict=True)
    with options.existing_catalog(catalog_path) as catalog, progress.bars() as advance:
        weights = catalog.learn_mrf_weights(*pairs, settings=Settings(**settings), progress=advance)
    click.echo(format_weights(weights))


COMMANDS = [learn_mrf]
