"""What the stored matching says of one gallery, whichever method did it."""

from collections.abc import Iterable

from sqlite_utils import Database

from .scope import among


def magnitudes(db: Database, gallery: int) -> dict[int, float]:
    """Of its connections, by the other gallery."""
    query = "SELECT gallery_a + gallery_b - :id, magnitude FROM connections WHERE :id IN (gallery_a, gallery_b)"
    return dict(db.execute(query, {"id": gallery}).fetchall())


def verified(db: Database, picture_ids: Iterable[int], above_cells: int) -> list[tuple[int, int, int]]:
    """The pairs that start at one of these pictures, each with the most cells that any matcher found."""
    test, values = among("picture_a", picture_ids)
    query = f"SELECT picture_a, picture_b, max(cells) FROM matches WHERE {test} AND cells > ? GROUP BY 1, 2"
    return db.execute(query, [*values, above_cells]).fetchall()
