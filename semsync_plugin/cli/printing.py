"""Laying text out for a terminal. Every name goes out as plain text, never as markup."""

from collections.abc import Iterable, Mapping, Sequence

import click

from ..text import printable

_STYLES = {"reference": "bold", "trusted": "green", "synced": "green", "likely": "yellow", "unsynced": "red"}
_NUMBERS = {"Files", "Cameras", "People", "Sub-events", "No.", "Id"}


def warn(message: str) -> None:
    click.secho(printable(message), fg="yellow", err=True)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box  # slow to load, and a query's list does without it
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(name, justify="right" if name in _NUMBERS else "left", overflow="fold") for name in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
    status = headings.index("Status") if "Status" in headings else None
    for row in rows:
        table.add_row(*(Text(printable(v), _STYLES.get(str(v), "") if i == status else "") for i, v in enumerate(row)))
    console = Console()
    if not console.is_terminal:
        console.width = 400  # a pipe or a log gets each row on one line
    console.print(table)


def show_columns(columns: Mapping[str, Sequence[str]], right: Sequence[str] = ()) -> None:
    """By heading, for lists that can be very long: rich takes half a millisecond a row. No line is folded."""
    *padded, (name, last) = columns.items()
    shown = [_padded([heading, *cells], heading in right) for heading, cells in padded]
    shown.append(_padded([name, *last], True) if name in right else [name, *map(printable, last)])
    click.echo("\n".join(map("  ".join, zip(*shown, strict=True))))


def _padded(column: Sequence[str], right: bool) -> list[str]:
    shown = {text: printable(text) for text in set(column)}
    widths = {text: _width(safe) for text, safe in shown.items()}
    widest = max(widths.values())
    for text, safe in shown.items():
        gap = " " * (widest - widths[text])
        shown[text] = gap + safe if right else safe + gap
    return [shown[text] for text in column]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
