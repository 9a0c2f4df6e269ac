"""The `semsync` command: one small module a verb."""

from typing import Any

import click

from ..errors import SemsyncError
from ..text import printable
from .demo import demo
from .evaluate import evaluate
from .forget import forget
from .learn import learn_mrf
from .listing import clocks, connections, query
from .status import status, wake
from .sync import sync
from .undo import undo
from .watch import watch


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SemsyncError as error:
            raise click.ClickException(printable(error)) from error


@click.group(
    cls=_Commands,
    commands=[demo, sync, watch, status, wake, undo, clocks, connections, query, evaluate, learn_mrf, forget],
)
@click.version_option(package_name="semsync")
def main() -> None:
    """Put several people's photos of one event in the right order, whatever their cameras' clocks said."""
