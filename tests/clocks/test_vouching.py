from datetime import datetime

import pytest

from semsync_plugin.clocks.vouching import Vouch, assess
from semsync_plugin.media.metadata import Metadata
from semsync_plugin.times import HOUR, to_seconds

NOON = to_seconds(datetime(2025, 6, 14, 12))


def photos(start_s=NOON, step_s=300, **fields):
    return [Metadata(start_s + step_s * index, **fields) for index in range(10)]


@pytest.mark.parametrize(
    ("make", "model", "phone"),
    [
        ("Apple", "iPhone 7 Plus", True),
        ("samsung", "SM-G991B", True),
        ("samsung", "Galaxy S24", True),
        ("Sony", "XQ-DC54", True),
        ("Sony", "G8341", True),
        ("LGE", "Nexus 5", True),
        ("SAMSUNG", "NX300", False),
        ("SONY", "ILCE-6000", False),
        ("Vivitar", "ViviCam", False),
        ("Canon", "Canon EOS R6", False),
    ],
)
def test_phones_are_told_from_cameras(make, model, phone):
    assert assess([photos(make=make, model=model)])[0].vouch == (Vouch.PHONE if phone else Vouch.NONE)


def test_several_agreeing_gps_stamps_vouch_and_give_the_zone_but_a_stale_one_does_not():
    fresh = [Metadata(NOON + 300 * i, gps_utc_s=NOON + 300 * i - 2 * HOUR - 1) for i in range(4)]
    stale = photos(step_s=1, gps_utc_s=NOON - 2 * HOUR)
    clocks = assess([fresh, stale])
    assert [(clock.vouch, clock.utc_offset_s) for clock in clocks] == [(Vouch.GPS, 2 * HOUR), (Vouch.NONE, None)]


@pytest.mark.parametrize(
    ("year", "month", "factory"), [(1970, 1, True), (2008, 1, True), (2190, 6, True), (2024, 6, False)]
)
def test_factory_dates(year, month, factory):
    odd = photos(to_seconds(datetime(year, month, 1, 0, 5)), make="Apple")
    clock = assess([odd, photos()])[0]
    assert (clock.factory_date, clock.vouch == Vouch.NONE, clock.restarts) == (factory, factory, False)


def test_a_new_years_party_is_no_factory_date_but_a_restarting_clock_is_seen():
    midnight = photos(to_seconds(datetime(2025, 1, 1)), step_s=5)
    assert not any(clock.factory_date or clock.restarts for clock in assess([midnight, midnight]))
    assert assess([photos(to_seconds(datetime(1980, 1, 1)), step_s=5), photos()])[0].restarts


def test_daylight_at_midnight_is_odd():
    clocks = assess([photos(NOON + 12 * HOUR, light_ev=14), photos(light_ev=14), photos(NOON + 12 * HOUR, light_ev=5)])
    assert [clock.oddities for clock in clocks] == [1, 0, 0]
