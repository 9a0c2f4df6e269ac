"""Google Takeout's JSON files: which belongs to which photo, and what one says."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..errors import UnreadableFile
from ..times import YEAR
from . import exif, video

MAX_BYTES = 4 << 20  # comments on a shared photo are listed in it
_CLIPPED_AT = 46  # characters before the number and ".json"
_SUPPLEMENT = "supplemental-metadata"
_EDITED = (
    *("edited", "effects", "smile", "mix", "bearbeitet", "bewerkt", "modifié", "modificato", "ha editado", "editado"),
    *("editada", "editat", "edytowane", "redigerad", "redigeret", "redigert", "muokattu", "upraveno", "szerkesztve"),
    *("düzenlendi", "изменено", "編集済み", "已修改", "수정됨"),
)
_ALBUM_FILES = {"metadata", "metadaten", "métadonnées", "metadatos", "metadati", "metadados", "metadane"}
_NUMBERED = re.compile(r"(.*?)(\(\d{1,6}\))?", re.DOTALL)
_Key = tuple[str, str]  # a name, and the "(1)" that tells it from its namesakes


@dataclass(frozen=True)
class Record:
    title: str
    taken_s: float | None  # an instant
    position: tuple[float, float] | None


def read(data: bytes) -> Record:
    """JSON that describes no photo, such as an album's, gives an empty record."""
    if len(data) > MAX_BYTES:
        raise UnreadableFile(f"larger than the limit of {MAX_BYTES >> 20} MiB for a Takeout file")
    try:
        table = json.loads(data)
    except UnicodeDecodeError as error:
        raise UnreadableFile("not UTF-8 text, as JSON must be") from error
    except (ValueError, RecursionError) as error:
        raise UnreadableFile(f"not valid JSON: {error}" if data.strip() else "the file is empty") from error
    if not isinstance(table, dict) or ("photoTakenTime" not in table and ("date" in table or "albumData" in table)):
        return Record("", None, None)
    position = _position(table.get("geoData")) or _position(table.get("geoDataExif"))
    return Record(str(table.get("title", "")), _instant(table.get("photoTakenTime")), position)


def files(names_in_one_folder: Iterable[str]) -> dict[str, str]:
    """Each media file's JSON file, if it has one."""
    names = sorted(names_in_one_folder)
    media = [name for name in names if not name.lower().endswith(".json")]
    index = _index(name for name in names if name.lower().endswith(".json"))
    found = {name: own for name in media if (own := _own(name, index))}
    # Long names that differ only past the cut have numbered JSON files, in an order that nothing records.
    claims: dict[str, set[_Key]] = defaultdict(set)
    for name, own in found.items():
        claims[own].add(original(name))
    found = {name: own for name, own in found.items() if len(claims[own]) == 1 or _names(own, name)}
    # A Live Photo's video and an edited copy have no JSON file of their own.
    originals = {original(name): own for name, own in found.items() if not _is_video(name)}
    for name in media:
        if name not in found and (_is_video(name) or is_edited(name)) and original(name) in originals:
            found[name] = originals[original(name)]
    return found


def _number(value: Any) -> float | None:
    try:
        return None if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def _instant(time: Any) -> float | None:
    stamp = time.get("timestamp") if isinstance(time, dict) else time
    if stamp in (None, ""):
        return None
    instant_s = _number(stamp)
    if instant_s is None or not exif.YEARS.start <= 1970 + instant_s / YEAR < exif.YEARS.stop:
        raise UnreadableFile(f"photoTakenTime is {str(stamp)[:40]!r}, not a number of seconds since 1970")
    return None if instant_s in (0, -1) else instant_s


def _position(place: Any) -> tuple[float, float] | None:
    if not isinstance(place, dict):
        return None
    north, east = _number(place.get("latitude")), _number(place.get("longitude"))
    if north is None or east is None or not (abs(north) <= 90 and abs(east) <= 180) or north == east == 0:
        return None
    return north, east


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # macOS takes accents apart, and Google counts them as one


def _numbered(text: str) -> _Key:
    found = _NUMBERED.fullmatch(text)
    return (found[1], found[2] or "") if found else (text, "")


def _split(name: str) -> tuple[str, str]:
    stem, dot, suffix = _composed(name).rpartition(".")
    return (stem, dot + suffix) if dot else (suffix, "")


def _index(json_names: Iterable[str]) -> dict[_Key, str]:
    """By what each keeps of its photo's name: as spelt, and where that is free, in lower case."""
    index: dict[_Key, str] = {}
    for name in json_names:
        kept, number = _numbered(_split(name)[0])
        if kept.lower() not in _ALBUM_FILES:
            rest, dot, last = kept.rpartition(".")
            index.setdefault((rest if dot and _SUPPLEMENT.startswith(last.lower()) else kept, number), name)
    return {(kept.lower(), number): name for (kept, number), name in index.items()} | index


def _own(name: str, index: dict[_Key, str]) -> str | None:
    stem, suffix = _split(name)
    for base, number in ((stem, ""), _numbered(stem), _unedited(stem)):
        loses_number = not number and _numbered(stem)[1] and len(base) > _CLIPPED_AT
        for kept in (base + suffix, (base + suffix)[: None if loses_number else _CLIPPED_AT], base):
            if own := index.get((kept, number)) or index.get((kept.lower(), number)):
                return own
    return None


def _names(json_name: str, name: str) -> bool:
    return _composed(json_name).lower().startswith(_composed(name).lower())


def _unedited(stem: str) -> _Key:
    base, number = _numbered(stem)
    rest, dash, word = base.rpartition("-")
    clipped = len(base) >= _CLIPPED_AT and any(known.startswith(word.lower()) for known in _EDITED)
    if not dash or not (word.lower() in _EDITED or clipped):
        return base, number
    return (rest, number) if number else _numbered(rest)


def original(name: str) -> _Key:
    """What a file's name shares with those of its edited copies."""
    base, number = _unedited(_split(name)[0])
    return base.lower(), number


def is_edited(name: str) -> bool:
    return _unedited(stem := _split(name)[0]) != _numbered(stem)


def _is_video(name: str) -> bool:
    return _split(name)[1].lower() in video.SUFFIXES
