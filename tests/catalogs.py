"""A made-up catalog of any size, with no files behind it, for trying queries."""

import hashlib
from contextlib import closing
from datetime import datetime
from pathlib import Path
from random import Random

from sqlite_utils import Database

from semsync_plugin.catalog import database
from semsync_plugin.times import DAY, HOUR, to_seconds

PEOPLE = ("anna", "Zoë", "O'Brien", "Smith, John", "Σοφία", "", *(f"guest{number}" for number in range(14)))
PLACES = ((48.858, 2.294), (-16.8, 179.999), (89.995, 40.0), (-33.857, -70.6))  # one on the date line, one at a pole
_CAMERAS = ("NIKON D750", "Apple iPhone 15", "Canon EOS R6", None, "Google Pixel 8")
_STATUSES = ("reference", "unsynced", "likely", "manual", *("synced", "trusted") * 10)
_STARTS = (datetime(2025, 6, 14, 9), datetime(1969, 12, 31, 9), datetime(2024, 6, 14, 9))
_FILES_A_SUBEVENT = 100


def generate(path: Path, files: int, events: int, rare: float = 0.005, seed: int = 0) -> None:
    """`rare` is the share of each unusual case: videos, undated files, files placed by look, and so on."""
    random = Random(seed)
    with closing(database.connect(path)) as db, database.writing(db):
        for number in range(events):
            _event(db, random, number, files // events, rare)


def _event(db: Database, random: Random, number: int, count: int, rare: float) -> None:
    name, zone_s = f"Event {number + 1}", None if number % 2 else 2 * HOUR
    event = _insert(db, "events", path=f"/uploads/{name}", name=name)
    start_s = to_seconds(_STARTS[number % len(_STARTS)]) + number // len(_STARTS) * 30 * DAY
    galleries = [
        (_insert(db, "galleries", event_id=event, contributor=who, make="", model=i, serial="", camera=camera), who, s)
        for i, (who, camera, s) in enumerate(zip((*PEOPLE, "anna", ""), _CAMERAS * 5, _STATUSES, strict=False))
    ]
    positions = range(1, max(count // _FILES_A_SUBEVENT, 4) + 1)
    subevents = [_insert(db, "subevents", event_id=event, position=position) for position in positions]
    _insert(db, "album_names", subevent_id=subevents[1], name="", chosen=f"Cérémonie {number + 1}")
    north, east = PLACES[number % len(PLACES)]

    def sometimes(usual: object, *unusual: object) -> object:
        return random.choice(unusual) if random.random() < rare * len(unusual) else usual

    for index in range(count):
        gallery, who, status = random.choice(galleries)
        part, digest = random.random(), hashlib.sha256(f"{number} {index}".encode()).hexdigest()
        order_s, shift_s = round(start_s + part * 2 * DAY, random.choice((0, 4))), HOUR * (part > 0.8 and bool(zone_s))
        kind, way = sometimes("photo", "video", "raw"), sometimes("clock", "look", "day", "copy", None)
        if way == "day":
            order_s, shift_s, status = order_s // DAY * DAY, 0, "unsynced"
        file = {"event_id": event, "gallery_id": gallery, "sha256": digest, "stamp": ""}
        stem = sometimes("IMG", "Straße", "cafe\u0301", "写真")
        file["path"] = f"{who}/{stem}_{number}{index:05}.jpg".lstrip("/")
        if way:
            file["recorded_s"] = order_s - 1000 * gallery * (status == "synced")
            file["time_source"], file["precision_s"] = ("name", DAY) if way in ("look", "day") else ("exif", 1)
        if random.random() < 0.6:
            file["latitude"] = north + random.uniform(-0.005, 0.005)
            file["longitude"] = (east + random.uniform(-0.01, 0.01) + 180) % 360 - 180
        content = {"sha256": digest, "picture_id": _insert(db, "pictures", digest=digest), "kind": kind}
        duration_s = random.uniform(1, 900) if kind == "video" else None
        _insert(db, "contents", **content, width=4, height=3, make="", model="", serial="", duration_s=duration_s)
        placement = {"file_id": _insert(db, "files", **file), "clock_status": status, "placed_by": way}
        placement |= {"time_s": order_s + shift_s, "order_s": order_s, "utc_offset_s": zone_s and zone_s + shift_s}
        if way:
            subevent = None if way == "day" else subevents[int(part * len(subevents))]
            _insert(db, "placements", **placement, subevent_id=subevent)


def _insert(db: Database, table: str, **row: object) -> int:
    sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return db.conn.execute(sql, list(row.values())).lastrowid or 0
