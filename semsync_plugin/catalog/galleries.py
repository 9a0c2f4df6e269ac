"""Galleries: one for each contributor's device."""

from collections import Counter

from sqlite_utils import Database

from .events import Event


def home(db: Database, event: Event, path: str, sha256: str) -> int:
    """The gallery for a file at this path with this content. It is added if it is new."""
    device = db.execute("SELECT make, model, serial FROM contents WHERE sha256 = ?", [sha256]).fetchone()
    key = [event.id, path.split("/")[0] if "/" in path else "", *device]
    columns = "(event_id, contributor, make, model, serial)"
    if not (found := db.execute(f"SELECT id FROM galleries WHERE {columns} = (?, ?, ?, ?, ?)", key).fetchone()):
        (found,) = db.execute(f"INSERT INTO galleries {columns} VALUES (?, ?, ?, ?, ?) RETURNING id", key).fetchall()
        _name_cameras(db, event)
    return int(found[0])


def tidy(db: Database, event: Event) -> None:
    """Drop the empty ones, which may shorten the others' names."""
    db.execute(
        "DELETE FROM galleries WHERE event_id = ? AND NOT EXISTS (SELECT 1 FROM files WHERE gallery_id = galleries.id)",
        [event.id],
    )
    _name_cameras(db, event)


def _name_cameras(db: Database, event: Event) -> None:
    """So that no contributor has two of a name."""
    rows = db.execute("SELECT id, contributor, make, model, serial FROM galleries WHERE event_id = ?", [event.id])
    named = [(number, who, _camera(make, model), serial) for number, who, make, model, serial in rows]
    uses = Counter((who, camera) for _, who, camera, _ in named)
    for number, who, camera, serial in named:
        name = f"{camera} #{serial}".strip() if serial and uses[who, camera] > 1 else camera or None
        db.execute("UPDATE galleries SET camera = ? WHERE id = ? AND camera IS NOT ?", [name, number, name])


def _camera(make: str, model: str) -> str:
    brand = make.split()[0] if make else ""  # NIKON CORPORATION, OLYMPUS IMAGING CORP.
    return model if model.lower().startswith(brand.lower()) else f"{brand} {model}".strip()
