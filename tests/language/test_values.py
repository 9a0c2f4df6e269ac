from datetime import date, datetime, timedelta

import pytest

from semsync_plugin import split_query
from semsync_plugin.language import dates, hours, measures

DAY = datetime(2025, 6, 14), datetime(2025, 6, 15)


def at(hour, minute=0, second=0):
    return DAY[0] + timedelta(hours=hour, minutes=minute, seconds=second)


@pytest.mark.parametrize(
    "text",
    [
        *("2025-06-14", "2025/6/14", "2025:06:14", "2025.06.14", "20250614", "14.06.2025", "14. 6. 2025"),
        *("14/6/2025", "06/14/2025", "14-06-2025", "14 June 2025", "14jun2025", "14-Jun-2025", "14th of June, 2025"),
        *("June 14, 2025", "JUN. 14th 2025", "Saturday, 14 June 2025", "sat 2025-06-14", "2025 June 14", "14 June"),
        *("June 14", "14.6.", "14\u00a0June  2025", "14 June..14 June 2025"),
    ],
)
def test_a_day_however_it_is_typed(text):
    assert dates.span(text).bounds(2025) == DAY


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("2025", datetime(2025, 1, 1), datetime(2026, 1, 1)),
        ("June 2025", datetime(2025, 6, 1), datetime(2025, 7, 1)),
        ("12/2025", datetime(2025, 12, 1), datetime(2026, 1, 1)),
        ("6/6/2025", datetime(2025, 6, 6), datetime(2025, 6, 7)),
        ("2025-06-14T13", at(13), at(14)),
        ("2025:06:14 13:02:03.5", at(13, 2, 3), at(13, 2, 4)),
        ("14 June 2025 at 1:30\u202fPM", at(13, 30), at(13, 31)),
        ("June 14 12am", at(0), at(1)),
        ("June 14 12:30", at(12, 30), at(12, 31)),
        ("14 June 15h30", at(15, 30), at(15, 31)),
        ("14 June 2025 noon to 3:00pm", at(12), at(15, 1)),
        ("2025-06-14 22:00..02:00", at(22), at(26, 1)),
        ("30 Dec..2 Jan 2026", datetime(2025, 12, 30), datetime(2026, 1, 3)),
        ("..2025-06-14", None, DAY[1]),
        ("2025..9999", datetime(2025, 1, 1), datetime.max),
    ],
)
def test_both_ends_count_as_finely_as_they_are_typed(text, start, end):
    assert dates.span(text).bounds(2025) == (start, end)


def test_yesterday_is_the_computers():
    before = date.today()
    assert dates.span("yesterday").bounds()[1].date() in (before, date.today())


@pytest.mark.parametrize("text", ["22:00..02:00", "10:00pm to 2:00 a.m.", "22.00-2.00", "22h..2h00", "10pm–2:00am"])
def test_a_night(text):
    assert hours.daily(text) == (22 * 3600, 2 * 3600 + 60)


@pytest.mark.parametrize(
    "text", ["-33.5,-70.25", "-33.5, −70.25", "33.5S 70.25W", "70.25°W, 33.5°S", "33°30'00\"S 70°15'W"]
)
def test_a_place(text):
    assert measures.position(text) == (-33.5, -70.25)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ('  event:"Summer party"\tnot  kind:video ', ["event:Summer party", "not", "kind:video"]),
        ("contributor:O'Brien -name:'a b' 'camera:x y'", ["contributor:O'Brien", "-name:a b", "camera:x y"]),
        ("event:“Anna's day” event:'Ben's day'", ["event:Anna's day", "event:Ben's day"]),
        (
            'name:"a ""b"" c" near:"my photo.jpg",2km subevent:""',
            ['name:a "b" c', "near:my photo.jpg,2km", "subevent:"],
        ),
        (r'around:C:\new\1.jpg time:"1 May".."2 May"', [r"around:C:\new\1.jpg", "time:1 May..2 May"]),
        ("", []),
    ],
)
def test_a_search_box_is_split_outside_quotes(text, terms):
    assert split_query(text) == terms
