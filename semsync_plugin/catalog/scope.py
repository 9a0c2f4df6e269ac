"""What the terms of one query share: the catalog, the events that it names, and finding files by name."""

import json
import os
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import translate
from pathlib import Path

from sqlite_utils import Database

from ..language.words import Mistake
from ..media.metadata import Kind
from ..text import folded
from .events import Event

# Most files are photos. Only the others' contents are joined, through a small index: the whole table is slow to probe.
FILES = f"""files LEFT JOIN placements ON file_id = files.id LEFT JOIN contents ON contents.rowid = (
    SELECT rowid FROM contents INDEXED BY contents_kind WHERE kind != 'photo' AND sha256 = files.sha256
    AND kind IN ({", ".join(f"'{kind}'" for kind in Kind if kind != Kind.PHOTO)})
)"""
KIND = "coalesce(kind, 'photo')"
Condition = tuple[str, list[object]]  # on FILES
# SQLite starts its search at placements only if it can see that a file without one is ruled out.
IS_PLACED = "placements.file_id = files.id"
ID = re.compile("[0-9]{1,18}")
_SHOWN = 5


@dataclass(frozen=True)
class Scope:
    db: Database
    events: list[Event]  # where a photo, a sub-event or a date with no year is looked for

    def holds(self, column: str) -> str:
        """SQL for an event's id being one of these. The + keeps SQLite from starting its search there."""
        return f"+{column} IN ({', '.join(str(event.id) for event in self.events)})"

    def photo(self, text: str) -> int:
        """The id of the one file with this id, path or end of a path. The suffix may be left out."""
        if not text:
            raise Mistake("name a photo by its file name, its path or its id")
        if ID.fullmatch(text):
            if not self.db.execute("SELECT 1 FROM files WHERE id = ?", [int(text)]).fetchone():
                raise Mistake(f"no file has the id {text}. If this is a name, add its suffix", text)
            return int(text)
        folders = {event.id: event.path.as_posix() for event in self.events}
        rows = _roughly(self.db, Path(text).name)
        paths = {number: f"{folders[event]}/{path}" for number, event, path in rows if event in folders}
        whole, end = Path(os.path.realpath(text)).as_posix(), folded(f"/{Path(text).as_posix().lstrip('/')}")
        found = (
            [number for number, path in paths.items() if path == whole]
            or [number for number, path in paths.items() if folded(path).endswith(end)]
            or [number for number, path in paths.items() if folded(path).rpartition(".")[0].endswith(end)]
            or self._linked(whole)
        )
        if not found:
            raise Mistake(f'there is no file "{text}" in the {"event" if len(folders) == 1 else "catalog"}', text)
        if len(found) > 1:
            listed = ", ".join(f"{paths[number]} (id {number})" for number in found[:_SHOWN])
            more = " and more" * (len(found) > _SHOWN)
            raise Mistake(f'"{text}" could be {listed}{more}. Give more of its path, or its id', text)
        return found[0]

    def _linked(self, target: str) -> list[int]:
        """A link in an album has another name than its original."""
        return [
            number
            for event in self.events
            for (number,) in self.db.execute(
                "SELECT id FROM files WHERE event_id = ? AND path = ?",
                [event.id, target.removeprefix(f"{event.path.as_posix()}/")],
            )
        ]


def among(column: str, ids: Iterable[int]) -> Condition:
    return f"{column} IN (SELECT value FROM json_each(?))", [json.dumps(list(ids))]


def matcher(pattern: str) -> Callable[[str], object]:
    """Part of a name or, with * or ?, the whole of it."""
    pattern = folded(pattern)
    whole = pattern if re.search(r"[*?]", pattern) else f"*{pattern}*"
    fits = re.compile(translate(whole.replace("[", "[[]"))).match
    return lambda name: fits(folded(name))


def named(scope: Scope, value: str) -> Condition:
    if not value or "/" in value:
        raise Mistake("write part of a file's name, without its folder")
    fits = matcher(value)
    return among("files.id", (n for n, _, path in _roughly(scope.db, value) if fits(path.rpartition("/")[2])))


def _roughly(db: Database, pattern: str) -> list[tuple[int, int, str]]:
    """Files whose path may hold the pattern. LIKE is quick, but folds only ASCII: other letters become wildcards."""
    letters = unicodedata.normalize("NFC", pattern)
    like = "".join(c if c not in "*?" and (c.isascii() or _has_one_form(c)) else "%" for c in letters)
    like = re.sub("s{2,}", "%", like, flags=re.IGNORECASE)  # ß
    beyond_ascii = "" if folded(pattern).isascii() else "AND length(path) < length(CAST(path AS BLOB))"
    sql = f"SELECT id, event_id, path FROM files WHERE path LIKE ? {beyond_ascii}"
    return db.execute(sql, [re.sub("[%_]*%[%_]*", "%", f"%{like}%")]).fetchall()


def _has_one_form(letter: str) -> bool:
    return letter.lower() == letter.upper() == unicodedata.normalize("NFD", letter) and letter.isalpha()
