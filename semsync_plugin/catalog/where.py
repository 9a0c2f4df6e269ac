"""The query term about place."""

from math import asin, cos, degrees, pi, radians, sin

from ..language import measures
from ..language.words import Mistake
from ..media.metadata import EARTH_M
from .scope import Condition, Scope, among

NEAR_M = 200


def near(scope: Scope, value: str) -> Condition:
    if not value:
        return "files.latitude IS NULL", []
    bare = measures.is_position(value) or measures.has_decimal_commas(value)
    place, reach_m = (value, NEAR_M) if bare else measures.with_reach(value, measures.METRES, NEAR_M)
    north, east = measures.position(place) or _position_of(scope, place)
    arc = min((reach_m + 0.001) / EARTH_M, pi)
    over_a_pole = abs(north) + degrees(arc) >= 90
    wide = 180 if over_a_pole else degrees(asin(min(sin(arc) / cos(radians(north)), 1)))
    boxed = scope.db.execute(
        """SELECT id, latitude, longitude FROM files WHERE latitude BETWEEN :south AND :north
        AND min(abs(longitude - :east), 360 - abs(longitude - :east)) <= :wide""",
        {"south": north - degrees(arc), "north": north + degrees(arc), "east": east, "wide": wide},
    )
    most = sin(arc / 2) ** 2 + (arc == pi)
    return among("files.id", (number for number, y, x in boxed if _haversine(north, east, y, x) <= most))


def _position_of(scope: Scope, photo: str) -> tuple[float, float]:
    number = scope.photo(photo)
    north, east = scope.db.execute("SELECT latitude, longitude FROM files WHERE id = ?", [number]).fetchone()
    if north is None or east is None:
        raise Mistake(f'"{photo}" has no position', photo)
    return north, east


def _haversine(north: float, east: float, other_north: float, other_east: float) -> float:
    across = cos(radians(north)) * cos(radians(other_north)) * sin(radians(other_east - east) / 2) ** 2
    return sin(radians(other_north - north) / 2) ** 2 + across
