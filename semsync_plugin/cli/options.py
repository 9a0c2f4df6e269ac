"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click

from ..api import Catalog
from ..catalog.database import default_path
from ..errors import SemsyncError
from ..pipeline.settings import DEVICES, METHODS, Outputs
from . import method_options, settings_file

_F = TypeVar("_F", bound=Callable)


def together(*decorators: Callable) -> Callable[[_F], _F]:
    """One decorator for several options, which --help lists in this order."""
    return lambda command: reduce(lambda made, decorator: decorator(made), reversed(decorators), command)


_CATALOG = click.option(
    "--catalog",
    "catalog_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The catalog file.  [default: SEMSYNC_CATALOG, else in your data folder]",
)
_CONFIG = click.option(
    "--config",
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="SEMSYNC_CONFIG",
    is_eager=True,
    expose_value=False,
    callback=settings_file.use,
    help="A TOML file with folders and options.  [default: SEMSYNC_CONFIG]",
)
catalog = together(_CATALOG, _CONFIG)  # the settings file may name the catalog
folders = click.argument("folders", metavar="FOLDER...", nargs=-1, required=True, type=click.Path(path_type=Path))
dry_run = click.option(
    "--dry-run", is_flag=True, help="List what would be written outside the catalog, and write none of it."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
each = click.option("--each/--no-each", help="Each sub-folder of FOLDER is an event.")
device = click.option(
    "--device", type=click.Choice(DEVICES), default="auto", help="auto takes the GPU if there is one."
)
model = click.option(
    "--model",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="SEMSYNC_MODEL",
    help="A folder with a DINOv2 model.  [default: SEMSYNC_MODEL, else Hugging Face's dinov2-small]",
)
hooks = click.option(
    "--hooks", metavar="DIR", type=click.Path(file_okay=False, path_type=Path), help="Load the plugins in DIR."
)

# One for each field of Settings.
settings = together(
    click.option(
        "--reference",
        metavar="CONTRIBUTOR[/CAMERA]",
        help='Whose clock is right. The event remembers it; "" lets Semsync choose again.',
    ),
    click.option(
        "--granularity", type=float, help="Above 1 for more sub-events, below 1 for fewer. The event remembers it."
    ),
    click.option("--method", type=click.Choice(METHODS), default="auto", help="How offsets and sub-events are found."),
    *method_options.OPTIONS,
    device,
    model,
    click.option("--scheduler", metavar="ADDRESS", help="Compute on this Dask cluster, such as tcp://10.0.0.1:8786."),
)
outputs = together(
    click.option(
        "--albums",
        metavar="DIR",
        type=click.Path(file_okay=False, path_type=Path),
        help="Keep DIR/<event>/<sub-event>/ up to date.",
    ),
    click.option("--copies/--links", help="Fill the albums with corrected copies, or with links.  [default: links]"),
    click.option("--sidecars/--no-sidecars", help="Keep <file>.xmp beside each original up to date."),
    hooks,
    dry_run,
)

_FORMATS = {
    "json": "Print one JSON array.",
    "csv": "Print CSV that is safe to open in a spreadsheet.",
    "paths": "Print one path a line.",
    "null": "Print paths that end in NUL, for xargs -0.",
}


def formats(*names: str) -> Callable[[_F], _F]:
    """A flag for each of these output formats."""
    return together(*(click.option(f"--{name}", is_flag=True, help=_FORMATS[name]) for name in names))


def chosen_format(flags: dict[str, bool]) -> str | None:
    """None for a table."""
    chosen = [name for name, given in flags.items() if given and not (name == "paths" and flags["null"])]
    if len(chosen) > 1:
        raise click.UsageError(f"Choose one of {' and '.join(f'--{name}' for name in chosen)}.")
    return chosen[0] if chosen else None


def take_outputs(given: dict[str, Any]) -> Outputs:
    """Removes the values of the `outputs` options from `given`."""
    own = {field.name: given.pop(field.name) for field in fields(Outputs) if field.name in given}
    return Outputs(**own, plugins=click.get_current_context().meta.get(settings_file.PLUGINS, {}))


def existing_catalog(path: Path | None) -> Catalog:
    """For commands that only read: a mistyped path must not look like an empty catalog."""
    path = (path or default_path()).expanduser()
    if not path.exists():
        raise SemsyncError(f"There is no catalog at {path}. Make one with: semsync sync FOLDER")
    return Catalog(path)
