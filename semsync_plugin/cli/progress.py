"""Progress bars, on standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..pipeline.settings import Progress
from ..text import printable


@contextmanager
def bars() -> Iterator[Progress]:
    """A bar for the current stage on a terminal; elsewhere, one line as each stage starts."""
    from rich import progress as rich  # not above: every command loads this module
    from rich.console import Console

    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    columns = rich.TextColumn("{task.description}", markup=False), rich.BarColumn(), rich.MofNCompleteColumn()
    display = rich.Progress(
        *columns, rich.TimeElapsedColumn(), console=console, transient=True, disable=not console.is_terminal
    )
    task = display.add_task("Looking for photos", total=None)

    def advance(event: str, stage: str, done: int, total: int) -> None:
        description = printable(f"{event}: {stage}")
        if done == 0 and not console.is_terminal:
            console.print(description)
        elif done == 0:
            display.reset(task, total=total, description=description)
        display.update(task, completed=done)

    with display:
        yield advance
