"""Queries on a generated catalog, against plain Python."""

import math
import unicodedata
from datetime import UTC, timedelta
from random import Random

import pytest
from catalogs import PEOPLE, generate

from semsync_plugin import Catalog, ClockStatus, Kind, PlacedBy, QueryError
from semsync_plugin.catalog.terms import FIELDS


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    generate(path := tmp_path_factory.mktemp("generated") / "catalog.db", files=600, events=4, rare=0.05)
    with Catalog(path) as catalog:
        yield catalog


def fold(text):
    return unicodedata.normalize("NFC", (text or "").casefold())


def wall(time):
    return time.replace(tzinfo=None)


def metres(a, b):
    def point(file):
        north, east = math.radians(file.latitude), math.radians(file.longitude)
        return math.cos(north) * math.cos(east), math.cos(north) * math.sin(east), math.sin(north)

    return 2 * 6.371e6 * math.asin(math.dist(point(a), point(b)) / 2)


def cases(random, files, subevents):
    """A term of each kind, with what it means."""
    photo = random.choice([f for f in files if f.time and f.latitude and f.placed_by != "day"])
    who, kind, status, way = map(random.choice, (PEOPLE, list(Kind), list(ClockStatus), [*PlacedBy, None]))
    part, source = random.choice(["STRASSE", "ß", "CAFÉ", "写", "_1000", "%"]), random.choice(["exif", "name", None])
    album, reach_m, reach_s = random.choice(subevents), random.choice([0, 300, 900, 12e6]), random.choice([600, 5000])
    start = wall(photo.time).replace(microsecond=0)
    end, instant = start + timedelta(hours=random.randrange(30)), start.replace(tzinfo=UTC)
    early, late = random.randrange(24), random.randrange(24)
    spelt = random.choice(["%Y-%m-%dT%H:%M:%S", "%d %b %Y %I:%M:%S %p", "%A, %B %d, %Y at %H.%M.%S"])
    named = random.choice([photo.id, photo.path, photo.path.name.upper(), photo.path.stem])

    def meanwhile(f):
        others = f.contributor != photo.contributor or (not f.contributor and f.camera != photo.camera)
        if f.event != photo.event or not others or not f.time or f.placed_by == "day":
            return False
        return (
            -(f.duration_s or 0) - reach_s <= (f.time - photo.time).total_seconds() <= (photo.duration_s or 0) + reach_s
        )

    def between(f):
        lasts = timedelta(seconds=86399 * (f.placed_by == "day"))
        return f.time and start <= wall(f.time) < end + timedelta(seconds=1) - lasts

    def in_hours(f):
        return f.time and f.placed_by != "day" and (f.time.hour - early) % 24 <= (late - early) % 24

    def close(f):
        return f.latitude is not None and metres(f, photo) <= reach_m

    return [
        (f"event:{photo.event.upper()}", lambda f: f.event == photo.event),
        (f"contributor:{who.upper()}", lambda f: (f.contributor or "") == who),
        ("camera:nikon", lambda f: f.camera == "NIKON D750"),
        ("camera:", lambda f: f.camera is None),
        (f"subevent:{album.id}", lambda f: f.subevent == album.id),
        (
            f"subevent:#{album.position}",
            lambda f: f.subevent in {s.id for s in subevents if s.position == album.position},
        ),
        (f"subevent:{album.name.upper()}", lambda f: f.subevent == album.id),
        ("subevent:", lambda f: f.subevent is None),
        (f"kind:{kind}s", lambda f: f.kind == kind),
        (f"clock_status:{status}", lambda f: f.clock_status == status),
        (f"placed_by:{way or ''}", lambda f: f.placed_by == way),
        (f"time_source:{source or ''}", lambda f: f.time_source == source),
        (f"time:{start:{spelt}}..{end:{spelt}}", between),
        (f"time:{instant.isoformat()}..", lambda f: f.time and f.time >= (instant if f.time.tzinfo else start)),
        (f"recorded_time:..{start:%d %B %Y}", lambda f: f.recorded_time and f.recorded_time.date() <= start.date()),
        (f"time_of_day:{early}..{late}", in_hours),
        (f"near:{photo.latitude},{photo.longitude},{reach_m:.0f}m", close),
        (f"near:{named}, {reach_m / 1000} km", close),
        ("near:", lambda f: f.latitude is None),
        (f"around:{named},{reach_s}s", meanwhile),
        (f"name:{part}", lambda f: fold(part) in fold(f.path.name)),
        ("name:img*1.JPG", lambda f: f.path.name.startswith("IMG") and f.path.name.endswith("1.jpg")),
        (f"id:{photo.id},1", lambda f: f.id in (photo.id, 1)),
    ]


@pytest.mark.parametrize("seed", range(12))
def test_results_equal_a_plain_filter(made, seed):
    random, files = Random(seed), made.query()
    terms = cases(random, files, made.subevents())
    assert {term.partition(":")[0] for term, _ in terms} == set(FIELDS)
    for term, holds in terms:
        assert made.query(term) == [f for f in files if holds(f)], term
    for term, holds in random.sample(terms, 8):
        assert made.query(f"-{term}") == [f for f in files if not holds(f)], term
    for _ in range(5):
        (a, in_a), (b, in_b), (c, in_c) = random.sample(terms, 3)
        text = f'"{a}" or "{b}" NOT "{c}"'
        assert made.search(text) == [f for f in files if (in_a(f) or in_b(f)) and not in_c(f)], text


def test_near_reaches_across_the_date_line(made):
    assert {file.longitude > 0 for file in made.query("near:-16.8,-180,500m")} == {True, False}


def test_a_date_with_no_year_takes_that_of_the_files(made):
    assert made.query("event:Event 3", "time:15 June") == made.query("time:2024-06-15") != []
    assert made.query("time:31 Dec..1 Jan") == made.query("time:1969..1970-01-01") != []
    assert made.query("time:Sunday 15 June") == made.query("time:2025-06-15") != []
    assert made.query("time:29 February") == []


def test_a_file_known_to_the_day_needs_the_whole_day(made):
    assert made.query("placed_by:day", "time:2025-06-15")
    assert not made.query("placed_by:day", "time:2025-06-14 22:00..02:00")


def test_sorting_keeps_the_unknown_last_and_a_limit_takes_the_first(made):
    files = made.query()
    by_person = sorted(files, key=lambda f: (not f.contributor, fold(f.contributor), -f.id))
    assert made.query("sort:contributor,-id") == by_person
    assert made.query("sort:name") == sorted(files, key=lambda f: fold(f.path.name))
    assert made.query("sort:-duration") == sorted(files, key=lambda f: -(f.duration_s or 0))
    position = {s.id: (s.event, s.position) for s in made.subevents()}
    assert made.query("sort:subevent") == sorted(files, key=lambda f: position.get(f.subevent, ("z", 0)))
    latest = made.query("sort:-time")
    assert (latest[0], latest[-1].time) == ([f for f in files if f.time][-1], None)
    for count in (0, 1, 7, 599, 1000):
        assert made.query(f"limit:{count}") == files[:count]
        assert made.query("sort:-time", f"limit:{count}") == latest[:count]


def test_events_and_subevents_agree_with_their_files(made):
    for event in made.events():
        files = made.query(f"event:{event.event}")
        times = [f.time for f in files if f.clock_status != "unsynced"]
        assert (event.files, event.start, event.end) == (len(files), min(times), max(times))
        assert (event.contributors, event.subevents) == (len(PEOPLE) - 1, len(made.subevents(event.event)))
    for subevent in made.subevents():
        files = made.query(f"subevent:{subevent.id}")
        assert (subevent.files, subevent.start, subevent.end) == (len(files), files[0].time, files[-1].time)
    first, second, *_ = made.subevents("Event 1")
    assert (first.name, second.name) == (f"2025-06-14 {first.start:%H.%M} Saturday morning", "Cérémonie 1")


@pytest.mark.parametrize("term", ["contributor:' OR 1=1 --", "camera:%", "contributor:gues", "name:[a-z]", "name:I_G"])
def test_values_stay_text(made, term):
    assert made.query(term) == []


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("<guest>", "field:value"),
        ("<colour>:red", "one of these fields"),
        ("kind:raw -<contributer>:anna", 'Did you mean "contributor"'),
        ("time:14 <June>", 'needs quotes: time:"14 June"'),
        ('event:<">Event 1', "never closed"),
        ("kind:raw <not>", "a term after it"),
        ("<or> kind:raw", "a term before it"),
        ("time:2025-01-01..<06/07/2025>", "6 July or 7 June"),
        ("time:<14/06/25>", "year in full"),
        ("time:<2025-13-01>", "month"),
        ('time:"<31 June>"', "not in the calendar"),
        ('time:"14 <Juen> 2025"', "not a month"),
        ('time:"<Friday 14 June 2025>"', "is a Saturday"),
        ('time:"<Friday 16 July>"', "is a Wednesday"),
        ('time:"<15 June>"', "2024 or 2025"),
        ("time:2025-06-14T<25:00>", "time of day"),
        ("time:<2026..2025>", "ends before it starts"),
        ("time:<13:00>..15:00", "time_of_day"),
        ("time_of_day:<2>..4pm", "2am or 2pm"),
        ("<time_of_day:>", "time of day"),
        ("subevent:<first>", "sub-event"),
        ("clock_status:<good>", "one of reference"),
        ("event:<Wedding>", 'Its events: "Event 1"'),
        ("near:<91>,2", "latitude"),
        ("near:48.8,2.3,<500>", "units: m, km"),
        ("near:<48,85;2,35>", "points for decimals"),
        ("around:<IMG_nothing.jpg>,5s", "no file"),
        ("around:1,<5days>", "units"),
        ("sort:time,<size>", "order must be one of"),
        ("limit:<-1>", "number of files"),
        ("not <limit:1>", "cannot go with"),
    ],
)
def test_a_mistake_is_named_and_pointed_at(made, marked, message):
    with pytest.raises(QueryError, match=message) as caught:
        made.search(marked.replace("<", "").replace(">", ""))
    error = caught.value
    assert f"{error.query[: error.start]}<{error.query[error.start : error.end]}>{error.query[error.end :]}" == marked


def test_a_photo_that_cannot_serve_is_refused(made):
    for term, lacking, message in (("near", "near:", "no position"), ("around", "placed_by:day", "at what time")):
        with pytest.raises(QueryError, match=message):
            made.query(f"{term}:{made.query(lacking)[0].id}")


def test_any_text_gives_files_or_a_mistake_within_it(made):
    pieces = [*"\"'“:,.-+#*?[%/ \0\udc80é²٣İ°TZNW", "..", " not ", " or ", "0", "1", "12", "24", "31", "0000", "9999"]
    pieces += ["2025", "2025-06-14", "9999-12-31", "0001-01-01", "June", "sat ", "pm", "km", "+99:99", "9" * 30, "nan"]
    random, answered = Random(0), 0
    for _ in range(4000):
        value = "".join(random.choices(pieces, k=random.randrange(7)))
        text = f"{random.choice([*FIELDS, 'time', 'time', 'sort', 'limit'])}:{value}"
        try:
            made.search(f"id:1 {text}") if random.random() < 0.5 else made.query("id:1", text)
            answered += 1
        except QueryError as error:
            assert 5 <= error.start < error.end <= len(error.query), text
    assert answered > 400


def test_the_longest_query_works_and_a_longer_one_is_refused(made):
    assert made.query(*["-id:1"] * 500) == made.query("-id:1")
    for text in ("id:1 " * 501, "name:" + "x" * 20_000):
        with pytest.raises(QueryError, match="at most"):
            made.search(text)
