"""The truth file: a CSV table of the true offsets and sub-events of an event's folders and files."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import TypeVar

from ..errors import SemsyncError
from ..text import folded, printable
from ..times import HOUR, MINUTE

COLUMNS = ("path", "offset_s", "subevent")
MAX_BYTES = 64 << 20
_T = TypeVar("_T")
_SECONDS = re.compile(r"(\d{1,12}([.,]\d*)?|[.,]\d+)(e[+-]?0?\d)?", re.IGNORECASE)
_CLOCK = re.compile(r"(\d{1,8}):([0-5]\d):([0-5]\d(?:[.,]\d+)?)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d*)?")


@dataclass(frozen=True)
class Truth:
    """By path within the event; a file that the table says nothing about is absent."""

    offsets_s: dict[str, float]
    subevents: dict[str, str]


@dataclass(frozen=True)
class _Row:
    where: str  # file and line, for messages
    path: str
    offset_s: float | None
    subevent: str | None


def read(file: Path, paths: Iterable[str]) -> Truth:
    """What `file` says about the event's files. A folder's row holds for all within it; the nearest row wins."""
    lineage = {path: [_key(path), *_key(path).parents] for path in paths}
    known = {key for keys in lineage.values() for key in keys}
    offsets_s: dict[PurePosixPath, float] = {}
    subevents: dict[PurePosixPath, str] = {}
    for row in _rows(file):
        if _key(row.path) not in known:
            example = f', such as "{min(lineage)}"' if lineage else ""
            missing = f'the event has no photo or folder "{printable(row.path)}"'
            raise SemsyncError(f"{row.where}: {missing}. Give paths within the event{example}.")
        _note(offsets_s, row, row.offset_s, "offset")
        _note(subevents, row, row.subevent, "sub-event")
    if not offsets_s and not subevents:
        raise SemsyncError(f"{file} gives no offset and no sub-event.")
    return Truth(_inherit(offsets_s, lineage), _inherit(subevents, lineage))


def _key(path: str) -> PurePosixPath:
    return PurePosixPath(folded(path).replace("\\", "/"))


def _note(values: dict[PurePosixPath, _T], row: _Row, value: _T | None, noun: str) -> None:
    if value is not None and values.setdefault(_key(row.path), value) != value:
        raise SemsyncError(f'{row.where}: an earlier line gives "{row.path}" another {noun}.')


def _inherit(values: Mapping[PurePosixPath, _T], lineage: Mapping[str, list[PurePosixPath]]) -> dict[str, _T]:
    nearest = {path: next((key for key in keys if key in values), None) for path, keys in lineage.items()}
    return {path: values[key] for path, key in nearest.items() if key is not None}


def _rows(file: Path) -> Iterator[_Row]:
    text = _text(file)
    for delimiter in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            header = next(filter(_is_header, ([_column(cell) for cell in cells] for cells in reader)), None)
            if header is None:
                continue
            if twice := [name for name in COLUMNS if header.count(name) > 1]:
                raise SemsyncError(f"{file}, line {reader.line_num}: there are two columns named {twice[0]}.")
            for cells in reader:
                if row := _row(f"{file}, line {reader.line_num}", header, [c.strip() for c in cells], delimiter):
                    yield row
            return
        except csv.Error as error:
            raise SemsyncError(f"{file}, line {reader.line_num}: {error}.") from error
    raise SemsyncError(f"{file} has no header line with the column path, and offset_s or subevent or both.")


def _text(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise SemsyncError(f"{file} is larger than the limit of {MAX_BYTES >> 20} MiB for a truth file.")
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SemsyncError(f"Cannot read {file}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SemsyncError(f'{file} is not UTF-8 text. In a spreadsheet, save it as "CSV UTF-8".') from error


def _column(heading: str) -> str:
    """The name that a heading stands for: "Offset (s)" and "Sub-event" will do."""
    letters = re.sub(r"[\W_]", "", folded(heading))
    return "offset_s" if letters in ("offset", "offsets") else letters


def _is_header(names: list[str]) -> bool:
    return "path" in names and ("offset_s" in names or "subevent" in names)


def _row(where: str, header: list[str], cells: list[str], delimiter: str) -> _Row | None:
    if any(cells[len(header) :]):
        raise SemsyncError(f'{where}: more cells than columns. Put quotes around a value that holds "{delimiter}".')
    path, offset, subevent = (dict(zip(header, cells, strict=False)).get(name, "") for name in COLUMNS)
    if not (offset or subevent) or _is_header([_column(cell) for cell in cells]):
        return None
    if not path:
        raise SemsyncError(f"{where}: the path is empty. Name a photo or folder, or remove the line.")
    return _Row(where, path, _seconds(where, offset, delimiter) if offset else None, _label(subevent))


def _label(cell: str) -> str | None:
    return folded(unicodedata.normalize("NFKC", cell)).rstrip(".") or None


def _seconds(where: str, cell: str, delimiter: str) -> float:
    signed = re.sub(r"(?<=\d)[\s'\u2019](?=\d{3})|\s*s$", "", cell).replace("−", "-").replace("–", "-")
    signed = re.sub(r"^\(([^-+].*)\)$|^([^-+].*)-$", r"-\1\2", signed)  # as accountants write it
    sign, digits = (-1, signed[1:]) if signed.startswith("-") else (1, signed.removeprefix("+"))
    # Only in a comma-separated file is a point sure to be a decimal point.
    if (grouped := _THOUSANDS.fullmatch(digits)) and (grouped[1], delimiter) != (".", ","):
        raise SemsyncError(
            f'{where}: the offset "{cell}" may be thousands or a fraction. '
            f"Write {signed.replace(grouped[1], '')} or {signed}0."
        )
    if not grouped and (several := _GROUPED.fullmatch(digits)):
        digits = digits.replace(several[1], "")
    if clock := _CLOCK.fullmatch(digits):
        return sign * (int(clock[1]) * HOUR + int(clock[2]) * MINUTE + float(clock[3].replace(",", ".")))
    if _SECONDS.fullmatch(digits):
        return sign * float(digits.replace(",", "."))
    raise SemsyncError(
        f'{where}: "{printable(cell)}" is no offset. '
        "Write seconds, as in -4350.5, or H:MM:SS, as in -1:12:30, or leave the cell empty."
    )
