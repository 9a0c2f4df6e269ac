from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import PurePosixPath, PureWindowsPath

from hypothesis import given, settings
from hypothesis import strategies as st

from semsync_plugin import SubEvent
from semsync_plugin.hosts import names
from semsync_plugin.subevents import naming

seeded = settings(derandomize=True, deadline=None, database=None)


@seeded
@given(st.text() | st.sampled_from(["..", ".", "../..", "/etc", "C:\\x", "NUL", " . ", "\0"]))
def test_any_text_becomes_one_visible_component(text):
    name = names.safe(text)
    assert PurePosixPath(name).parts == PureWindowsPath(name).parts == (name,)
    assert not name.startswith(".")
    assert len(name.encode()) <= 121


@seeded
@given(st.lists(st.none() | st.integers(0, 12) | st.integers(999_990, 999_999)))
def test_numbers_rise_within_six_digits_and_then_stay(before):
    numbers = names.numbers(before)
    assert len(numbers) == len(before)
    assert all(a < b for a, b in pairwise([0, *numbers, 10**6]))
    assert names.numbers(numbers) == numbers


def test_newcomers_go_into_the_gaps():
    assert names.numbers([None, 100, None, 200, 400, 300, None]) == [50, 100, 150, 200, 250, 300, 400]


def test_a_name_holds_while_it_is_nearly_right_and_tells_no_time_that_is_unknown():
    def starting(minutes):
        start = datetime(2025, 6, 14, 19, 0) + timedelta(minutes=minutes)
        return [SubEvent("Party", 7, 1, start, start, 3, 1)]

    before = naming.albums(starting(0), True, {})
    assert before[7][0] == "2025-06-14 19.00 Saturday evening"
    assert naming.albums(starting(-5), True, before) == before
    assert naming.albums(starting(-90), True, before)[7][0] == "2025-06-14 17.30 Saturday afternoon"
    assert naming.albums(starting(0), False, before)[7][0] == "Part 01"
