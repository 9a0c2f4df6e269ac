from datetime import datetime

import pytest

from semsync_plugin import Catalog, SemsyncError


@pytest.fixture(scope="module")
def query(party):
    with Catalog(party.catalog) as catalog:
        yield catalog.query


def at(hour, minute=0):
    return datetime(2025, 6, 14, hour, minute)


@pytest.mark.parametrize(
    ("terms", "holds"),
    [
        (["contributor:GUEST"], lambda f: f.contributor == "guest"),
        (["camera:nikon", "event:party"], lambda f: f.contributor == "photographer"),
        (["clock_status:synced"], lambda f: f.contributor != "guest"),
        (["subevent:2"], lambda f: f.subevent == 2),
        (["time:2025-06-14T14:00..2025-06-14T15:30"], lambda f: at(14) <= f.time < at(15, 31)),
        (["time:..2025-06-14 14"], lambda f: f.time < at(15)),
        (["time:2025-06-14T16:00..", "contributor:traveller"], lambda f: f.time > at(16) and "Canon" in f.camera),
        (["time:2025-06-14", "recorded_time:2000"], lambda f: f.contributor == "latecomer"),
        (["time:2025-05..2025-12", "recorded_time:2001.."], lambda f: f.contributor != "latecomer"),
    ],
)
def test_all_terms_must_hold(query, terms, holds):
    assert query(*terms) == [file for file in query() if holds(file)]
    assert 0 < len(query(*terms)) < len(query())


@pytest.mark.parametrize("term", ["contributor:' OR 1=1 --", "camera:%", "contributor:gues"])
def test_values_stay_text(query, term):
    assert query(term) == []


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ("guest", "field:value"),
        ("colour:red", "one of these fields"),
        ("time:14/06/2025", "not a time like"),
        ("time:2025-13-01", "month"),
        ("time:2026..2025", "ends before it starts"),
        ("subevent:first", "a number"),
        ("clock_status:good", "one of reference"),
        ("event:Wedding", 'Its events: "Party"'),
    ],
)
def test_a_mistake_is_named(query, term, message):
    with pytest.raises(SemsyncError, match=message):
        query(term)
