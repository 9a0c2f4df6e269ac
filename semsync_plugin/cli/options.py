"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from ..api import Catalog
from ..catalog.database import default_path
from ..errors import SemsyncError
from ..pipeline.settings import DEVICES, METHODS

_F = TypeVar("_F", bound=Callable)

catalog = click.option(
    "--catalog",
    "catalog_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The catalog file.  [default: SEMSYNC_CATALOG, else in your data folder]",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
each = click.option("--each", is_flag=True, help="Each sub-folder of FOLDER is an event.")

_SETTINGS = (
    click.option(
        "--reference",
        metavar="CONTRIBUTOR[/CAMERA]",
        help='Whose clock is right. The event remembers it; "" lets Semsync choose again.',
    ),
    click.option(
        "--granularity", type=float, help="Above 1 for more sub-events, below 1 for fewer. The event remembers it."
    ),
    click.option("--method", type=click.Choice(METHODS), default="auto", help="How offsets and sub-events are found."),
    click.option("--device", type=click.Choice(DEVICES), default="auto", help="auto takes the GPU if there is one."),
    click.option(
        "--model",
        type=click.Path(file_okay=False, path_type=Path),
        envvar="SEMSYNC_MODEL",
        help="A folder with a DINOv2 model.  [default: SEMSYNC_MODEL, else Hugging Face's dinov2-small]",
    ),
)


def settings(command: _F) -> _F:
    """One option for each field of Settings."""
    for option in reversed(_SETTINGS):
        command = option(command)
    return command


def existing_catalog(path: Path | None) -> Catalog:
    """For commands that only read: a mistyped path must not look like an empty catalog."""
    path = (path or default_path()).expanduser()
    if not path.exists():
        raise SemsyncError(f"There is no catalog at {path}. Make one with: semsync sync FOLDER")
    return Catalog(path)
