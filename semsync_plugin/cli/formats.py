"""Results for other programs: JSON, CSV and paths."""

import csv
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import fields
from datetime import datetime
from functools import cache, partial
from operator import attrgetter
from pathlib import Path

from ..errors import SemsyncError
from ..text import printable, to_json

# Where a spreadsheet would start a formula. In many countries it splits lines at semicolons.
_FORMULA = re.compile(r"""(?:^|(?<=[;\r\n]))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])|^(?=[\t\r\n])""")


def as_json(records: Sequence) -> None:
    _write(("[" + ",\n ".join(map(to_json, records)) + "]\n").encode())


def as_csv(records: Sequence, kind: type) -> None:
    """UTF-8 with a byte order mark, without which Excel garbles accents."""
    names, text = [field.name for field in fields(kind)], io.StringIO()
    writer = csv.writer(text)
    writer.writerow(names)
    safe = cache(partial(_safe, printable if sys.stdout.isatty() else str))
    writer.writerows([_cell(value, safe) for value in row] for row in map(attrgetter(*names), records))
    _write(text.getvalue().encode("utf-8-sig", "backslashreplace"))


def as_paths(paths: Sequence[Path], end: str) -> None:
    lines = list(map(printable if sys.stdout.isatty() else str, paths))
    if broken := next((line for line in lines if end in line), None):
        raise SemsyncError(f"The path {broken} holds a line break, and would be read as two. Use --null.")
    _write(os.fsencode("".join(line + end for line in lines)))


def _cell(value: object, safe: Callable[[str], str]) -> object:
    if value is None or type(value) in (int, float):
        return value
    if isinstance(value, str | Path):
        return safe(str(value))
    return value.isoformat() if isinstance(value, datetime) else safe(to_json(value))


def _safe(shown: Callable[[str], str], text: str) -> str:
    return shown(text) if text[:1] == "/" and text.isprintable() and ";" not in text else _FORMULA.sub("'", shown(text))


def _write(data: bytes) -> None:
    """Click ends quietly if the reader has gone, provided that this shows before the command returns."""
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
