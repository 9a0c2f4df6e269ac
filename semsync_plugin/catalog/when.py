"""The query terms about time."""

from contextlib import suppress
from datetime import datetime

from ..language import dates, hours, measures
from ..language.words import Mistake
from ..times import DAY, MINUTE, to_datetime, to_seconds, zone_of
from .scope import IS_PLACED, Condition, Scope

AROUND_S = 60
_ROUNDING_S = 0.0005  # times are shown to the millisecond, and are found as they are shown
# As in the index placements_time_of_day. Whole days are added, since times before 1970 are negative.
_OF_DAY = "CAST(placements.time_s + 86400000000.0005 AS INTEGER) % 86400"
_DAY_ONLY = f"(placed_by = 'day' OR placed_by = 'clock' AND coalesce(files.precision_s, 0) > {MINUTE})"


def corrected(scope: Scope, value: str) -> Condition:
    return _range(scope, "placements", "time_s", "utc_offset_s", value)


def recorded(scope: Scope, value: str) -> Condition:
    return _range(scope, "files", "recorded_s", "recorded_utc_offset_s", value)


def time_of_day(_: Scope, value: str) -> Condition:
    start_s, end_s = hours.daily(value)
    ranges = [(start_s, end_s)] if start_s < end_s else [(start_s, DAY), (0, end_s)]
    tests = " OR ".join(f"{_OF_DAY} >= ? AND {_OF_DAY} < ?" for _ in ranges)
    return f"{IS_PLACED} AND ({tests}) AND NOT {_DAY_ONLY}", [bound for pair in ranges for bound in pair]


def around(scope: Scope, value: str) -> Condition:
    """What the event's other contributors shot meanwhile. A video counts for as long as it runs."""
    photo, reach_s = measures.with_reach(value, measures.SECONDS, AROUND_S)
    found = scope.db.execute(
        f"""SELECT files.event_id, gallery_id, contributor, order_s, coalesce(duration_s, 0)
        FROM files JOIN placements ON file_id = files.id JOIN galleries ON galleries.id = gallery_id
        JOIN contents USING (sha256) WHERE files.id = ? AND NOT {_DAY_ONLY}""",
        [scope.photo(photo)],
    ).fetchone()
    if not found:
        raise Mistake(f'it is not known at what time "{photo}" was taken', photo)
    event, gallery, contributor, order_s, duration_s = found
    (longest_s,) = scope.db.execute("SELECT coalesce(max(duration_s), 0) FROM contents WHERE duration_s > 0").fetchone()
    start_s, end_s = order_s - reach_s - _ROUNDING_S, order_s + duration_s + reach_s + _ROUNDING_S
    return (
        f"""order_s BETWEEN ? AND ? AND order_s + coalesce(duration_s, 0) >= ? AND NOT {_DAY_ONLY}
        AND +files.gallery_id IN (
            SELECT id FROM galleries WHERE event_id = ? AND id != ? AND (contributor != ? OR contributor = '')
        )""",
        [start_s - longest_s, end_s, start_s, event, gallery, contributor],
    )


def _range(scope: Scope, table: str, wall: str, zone: str, value: str) -> Condition:
    span, columns = dates.span(value), (f"{table}.{wall}", f"{table}.{zone}")
    if not span.lacks_year:
        return _between(*columns, *span.bounds())
    # With no year, it is the one in which there are such files.
    plain = span.without_weekdays()
    plain.bounds()  # 31 June is a mistake in any year
    years = []
    for year in _years(scope, table, wall):
        with suppress(Mistake):  # 29 February
            start, end = plain.bounds(year)
            test, values = _between(*columns, start or datetime(year, 1, 1), end or datetime(year, 12, 31, 23, 59, 59))
            probe = f"SELECT 1 FROM files LEFT JOIN placements ON file_id = id WHERE {scope.holds('event_id')} AND"
            years += [year for _ in scope.db.execute(f"{probe} {test} LIMIT 1", values)]
    years = [year for year in years if span.fits(year)] or years[:1]
    if len(years) > 1:
        raise Mistake(f"this could be in {' or '.join(map(str, years))}. Add the year, or name the event")
    return _between(*columns, *span.bounds(years[0])) if years else ("0", [])


def _years(scope: Scope, table: str, wall: str) -> list[int]:
    """Those with files, and the ones before, in which a range over New Year would start."""
    years: set[int] = set()
    after_s = -1e18
    following = f"SELECT min({wall}) FROM {table} WHERE {wall} > ?"
    while (at_s := scope.db.execute(following, [after_s]).fetchone()[0]) is not None:
        year = to_datetime(at_s).year
        years |= {year - 1, year}
        after_s = max(at_s, to_seconds(datetime.max.replace(year=year)))
    return sorted(years)


def _between(wall: str, zone: str, start: datetime | None, end: datetime | None) -> Condition:
    tests: list[str] = []
    values: list[object] = []
    for bound, operator, slack_s in ((start, ">=", -2 * DAY), (end, "<", 2 * DAY)):
        if bound and bound.tzinfo:
            # An instant; a file with no zone can only be compared by its wall clock. The first test is for the index.
            tests += [f"{wall} {operator} ?", f"{wall} + coalesce(? - {zone}, 0) {operator} ?"]
            values += [to_seconds(bound) + slack_s, zone_of(bound), to_seconds(bound) - _ROUNDING_S]
        elif bound:
            tests.append(f"{wall} {operator} ?")
            values.append(to_seconds(bound) - _ROUNDING_S)
    if end and wall == "placements.time_s":  # a file that is known to the day lies at its start, and needs all of it
        tests.append(f"(NOT {_DAY_ONLY} OR {wall} + {DAY} <= ?)")
        values.append(to_seconds(end))
    return " AND ".join(tests) or f"{wall} IS NOT NULL", values
