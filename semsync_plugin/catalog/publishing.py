"""An event as the world outside the catalog is to see it, and what each hook has been told."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import median

from sqlite_utils import Database

from ..clocks.status import ClockStatus
from ..media.metadata import Kind
from ..records import DOUBTED, Album, Photo, Publication
from ..subevents.naming import Name
from ..times import to_datetime
from . import clocks, decisions, sidecars
from .database import writing
from .events import Event


def publication(db: Database, event: Event) -> Publication:
    rows = db.execute(
        """SELECT files.id, path, sha256, nullif(contributor, ''), camera, files.recorded_s, recorded_utc_offset_s,
            time_s, placements.utc_offset_s, placements.clock_status, subevent_id,
            coalesce(published_offsets.offset_s - offsets.offset_s, 0), kind
        FROM files JOIN galleries ON galleries.id = files.gallery_id JOIN contents USING (sha256)
        LEFT JOIN placements ON file_id = files.id LEFT JOIN offsets ON offsets.gallery_id = set_by
        LEFT JOIN published_offsets ON published_offsets.gallery_id = set_by
        WHERE files.event_id = ? ORDER BY order_s NULLS LAST, path""",
        [event.id],
    )
    by_hand = sidecars.corrections(db, event)
    photos, members = [], defaultdict(list)
    for number, path, sha256, who, camera, recorded_s, own_zone_s, time_s, zone_s, said, subevent, held_s, kind in rows:
        status = ClockStatus(said or ClockStatus.UNSYNCED)
        recorded = None if recorded_s is None else to_datetime(recorded_s, own_zone_s)
        public = status not in DOUBTED and (event.anchored or number in by_hand)
        time = to_datetime(time_s + held_s * (status is ClockStatus.SYNCED), zone_s) if public else None
        photos.append(Photo(number, event.path / path, sha256, who, camera, recorded, time, status, Kind(kind)))
        members[subevent].append(photos[-1])
    names = db.execute(
        """SELECT id, coalesce(subevents.name, chosen, album_names.name), album_names.name
        FROM subevents JOIN album_names ON subevent_id = id WHERE event_id = ? ORDER BY position""",
        [event.id],
    )
    albums = [Album(number, name, default, members[number]) for number, name, default in names if members[number]]
    return Publication(event.name, event.path, event.anchored, photos, albums, clocks.clocks(db, event))


def hold_offsets(db: Database, event: Event) -> list[tuple]:
    """Move each published offset only if the estimate has left it behind. Returns the clocks as now published.

    A whole gallery holds together, so that a late upload keeps its place among the same camera's earlier photos.
    """
    rows = db.execute(
        """SELECT gallery_id, clock_status, offsets.offset_s, uncertainty_s, published_offsets.offset_s
        FROM offsets JOIN galleries ON id = gallery_id LEFT JOIN published_offsets USING (gallery_id)
        WHERE event_id = ? ORDER BY gallery_id""",
        [event.id],
    ).fetchall()
    published = []
    for gallery, status, offset_s, uncertainty_s, stored_s in rows:
        held_s = offset_s + _shift_in_sidecars_s(db, gallery) if stored_s is None else stored_s
        if status != ClockStatus.SYNCED or abs(held_s - offset_s) > (uncertainty_s or 0):
            held_s = offset_s
        if held_s != stored_s:
            with writing(db):
                db.execute("INSERT OR REPLACE INTO published_offsets VALUES (?, ?)", [gallery, held_s])
        published.append((gallery, status, held_s))
    return published


def reset(db: Database, event: Event, plugin: str) -> None:
    """After undo: the plugin is to publish again, and no earlier offset need be kept."""
    with writing(db):
        db.execute("DELETE FROM deliveries WHERE (event_id, plugin, hook) = (?, ?, 'publish')", [event.id, plugin])
        db.execute(
            "DELETE FROM published_offsets WHERE gallery_id IN (SELECT id FROM galleries WHERE event_id = ?)",
            [event.id],
        )
        db.execute(
            "UPDATE sidecars SET written_s = NULL WHERE file_id IN (SELECT id FROM files WHERE event_id = ?)",
            [event.id],
        )


def names(db: Database, event: Event) -> dict[int, Name]:
    rows = db.execute(
        "SELECT id, album_names.name, start_s FROM album_names JOIN subevents ON id = subevent_id WHERE event_id = ?",
        [event.id],
    )
    return {number: (name, start_s) for number, name, start_s in rows}


def set_names(db: Database, named: Mapping[int, Name]) -> None:
    with writing(db):
        db.conn.executemany(
            """INSERT INTO album_names (subevent_id, name, start_s) VALUES (?, ?, ?)
            ON CONFLICT (subevent_id) DO UPDATE SET name = excluded.name, start_s = excluded.start_s""",
            [(number, *name) for number, name in named.items()],
        )


def choose_name(db: Database, subevent_id: int, name: str | None) -> str | None:
    """Note the name that a person gave the album outside the catalog, and return the person's name that holds.

    That is the later one: a new name takes the place of a decision, but one that was known before does not.
    """
    query = "SELECT chosen, subevents.name FROM subevents JOIN album_names ON subevent_id = id WHERE id = ?"
    chosen, decided = db.execute(query, [subevent_id]).fetchone() or (None, None)
    if name != chosen:
        with writing(db):
            db.execute("UPDATE album_names SET chosen = ? WHERE subevent_id = ?", [name, subevent_id])
            if name and decided and name != decided:
                decisions.remove(db, decisions.naming(db, subevent_id))
                db.execute("UPDATE subevents SET name = NULL WHERE id = ?", [subevent_id])
                return name
    return decided or name


def delivered(db: Database, event: Event) -> dict[tuple[str, str], str]:
    rows = db.execute("SELECT plugin, hook, state FROM deliveries WHERE event_id = ?", [event.id])
    return {(plugin, hook): state for plugin, hook, state in rows}


def deliver(db: Database, event: Event, plugin: str, hook: str, state: str) -> None:
    with writing(db):
        db.execute("INSERT OR REPLACE INTO deliveries VALUES (?, ?, ?, ?)", [event.id, plugin, hook, state])


def _shift_in_sidecars_s(db: Database, gallery: int) -> float:
    """A new catalog takes over what an earlier one published."""
    rows = db.execute(
        """SELECT written_s - time_s FROM sidecars JOIN placements USING (file_id)
        WHERE set_by = ? AND written_s IS NOT NULL AND clock_status = 'synced'""",
        [gallery],
    )
    return round(median([shift_s for (shift_s,) in rows] or [0.0]), 3)
