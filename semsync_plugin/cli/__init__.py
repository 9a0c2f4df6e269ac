"""The `semsync` command: one small module a verb, which lists its commands in COMMANDS."""

import gc
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from ..errors import SemsyncError
from ..text import printable

_NEW_OBJECTS = 50_000  # between two searches for cycles. At Python's own pace, they take half a second of a sync


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(_NEW_OBJECTS)
        try:
            return super().invoke(ctx)
        except SemsyncError as error:
            raise click.ClickException(printable(error)) from error
        finally:
            gc.freeze()  # searching torch's objects for cycles at the exit takes half a second


def _commands() -> list[click.Command]:
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    return [command for module in modules for command in getattr(module, "COMMANDS", ())]


@click.group(cls=_Commands, commands=_commands())
@click.version_option(package_name="semsync")
def main() -> None:
    """Put several people's photos of one event in the right order, whatever their cameras' clocks said."""
