"""The estimator on arrays alone: each moment has a look of its own, which every camera sees with noise."""

import numpy as np
import pytest

from semsync_plugin.clocks import auto, posterior
from semsync_plugin.clocks.changes import Jump, Review
from semsync_plugin.clocks.density import Density
from semsync_plugin.clocks.posterior import Linker
from semsync_plugin.clocks.vouching import Clock, Vouch
from semsync_plugin.matching.shortlist import look_alikes
from semsync_plugin.pipeline.threads import side_by_side
from semsync_plugin.shots import Shots, Tie
from semsync_plugin.times import DAY, HOUR, YEAR

ALL = range(40)


def solve(*cameras, seed=0, jitter_s=15, lag_s=0, pace=1, ties=(), spread=map):
    """Each camera is (clock, offset, moments). Moments 100 apart look the same, a day later.

    An offset may be a function of the moment and its true time. A tie is (first shot, second shot, offset, live).
    """
    rng = np.random.default_rng(seed)
    moments_s, scenes = pace * np.cumsum(rng.uniform(60, 500, 100)), rng.normal(size=(100, 64))
    rows = sorted(
        (number, true_s + rng.normal(0, jitter_s) + number * lag_s - (by(m, true_s) if callable(by) else by), m % 100)
        for number, (_, by, moments) in enumerate(cameras)
        for m in moments
        for true_s in [moments_s[m % 100] + m // 100 * DAY]
    )
    clock, time_s, scene = map(np.array, zip(*rows, strict=True))
    looks = scenes[scene] + rng.normal(0, 0.75, (len(rows), 64))
    looks /= np.linalg.norm(looks, axis=1, keepdims=True)
    shots = Shots.of_photos(clock, time_s, looks.astype(np.float32), np.full(len(rows), np.nan))
    heard = [Tie(a, b, time_s[b] + by_s - time_s[a], live) for a, b, by_s, live in ties]
    return auto.solve(shots, look_alikes(shots), [clock for clock, _, _ in cameras], ties=heard, spread=spread)


def summary(solution):
    return [(estimate.status, estimate.offset_s) for estimate in solution.estimates]


def near(seconds):
    return pytest.approx(seconds, abs=25)


PHONE, CAMERA = Clock(40, Vouch.PHONE), Clock(40)


@pytest.mark.parametrize("offset_s", [0, 200, -19 * 60, HOUR, -34983, 3 * DAY, -40 * DAY, 55 * YEAR])
def test_an_offset_of_any_size_comes_back(offset_s):
    solution = solve((PHONE, 0, ALL), (CAMERA, offset_s, ALL[::2]))
    assert summary(solution) == [("reference", 0), ("synced", near(offset_s))]
    assert abs(solution.estimates[1].offset_s - offset_s) <= solution.estimates[1].uncertainty_s


def test_a_camera_is_tied_in_through_another():
    solution = solve((PHONE, 0, range(20)), (CAMERA, 5000, range(10, 50)), (CAMERA, -YEAR, range(35, 60)))
    assert summary(solution) == [("reference", 0), ("synced", near(5000)), ("synced", near(-YEAR))]


def test_a_long_relay_is_solved_in_waves_and_alike_on_any_number_of_cores(monkeypatch):
    offsets_s, widths, links = [0, *(1234 * number**2 for number in range(1, 16))], [], Linker.links
    cameras = [(CAMERA if n else PHONE, by_s, range(5 * n, 5 * n + 20)) for n, by_s in enumerate(offsets_s)]
    monkeypatch.setattr(posterior, "_PHOTOS_A_SIDE", 40)
    with side_by_side(3) as spread:
        shared = solve(*cameras, spread=spread)
    monkeypatch.setattr(Linker, "links", lambda linker, pairs: widths.append(len(pairs)) or links(linker, pairs))
    with side_by_side(1) as spread:
        assert solve(*cameras, spread=spread) == shared
    assert sum(width > 1 for width in widths) > 8
    assert summary(shared)[1:] == [("synced", pytest.approx(by_s, abs=40)) for by_s in offsets_s[1:]]


@pytest.mark.parametrize("offset_s", [0, 5 * HOUR, 20 * YEAR])
def test_a_camera_that_shares_no_scene_is_left_alone(offset_s):
    assert summary(solve((PHONE, 0, range(30)), (CAMERA, offset_s, range(50, 70))))[1] == ("unsynced", 0)


def test_a_few_of_the_same_views_at_the_same_hour_next_day_are_no_wrong_date():
    solution = solve((PHONE, 0, range(20)), (CAMERA, 0, [103, 104, *range(130, 140)]))
    assert summary(solution)[1] == ("unsynced", 0)


def test_whoever_takes_over_in_the_same_room_is_not_moved_onto_the_earlier_photos():
    # Its first two photos look like two of the phone's, 90 minutes before.
    assert summary(solve((PHONE, 0, range(20)), (CAMERA, -5400, [14, 15, *range(60, 70)])))[1] == ("unsynced", 0)


def test_a_phone_is_not_moved_by_minutes_but_is_by_hours():
    assert summary(solve((PHONE, 0, ALL), (PHONE, 0, ALL), lag_s=150))[1] == ("trusted", 0)
    solution = solve((PHONE, 0, ALL), (PHONE, 0, ALL), (Clock(90, Vouch.PHONE), 6 * HOUR, ALL))
    assert summary(solution) == [("reference", 0), ("trusted", 0), ("synced", near(6 * HOUR))]


def test_phones_in_different_zones_move_only_into_the_events():
    local, home = Clock(40, Vouch.GPS, 2 * HOUR), Clock(20, Vouch.PHONE, -5 * HOUR)
    solution = solve((local, 0, range(20)), (home, 7 * HOUR, range(30, 50)))
    assert (summary(solution), solution.utc_offset_s) == ([("reference", 0), ("trusted", 7 * HOUR)], 2 * HOUR)


@pytest.mark.parametrize(
    ("cameras", "reference", "anchored"),
    [
        ([(Clock(99, Vouch.PHONE), 0), (Clock(5, Vouch.GPS), 0)], 1, True),
        ([(Clock(99), 5000), (Clock(5, Vouch.PHONE), 0)], 1, True),
        ([(Clock(99), 5000), (Clock(5), 0), (Clock(6), 0)], 2, True),
        ([(Clock(99, factory_date=True), 20 * YEAR), (Clock(5), 0)], 1, True),
        ([(Clock(99, oddities=1), 9 * HOUR), (Clock(5), 0)], 1, False),
        ([(Clock(5), 5000), (Clock(99), 0)], 1, False),
        ([(Clock(99, Vouch.GPS), 0), (Clock(5, named=True), 5000)], 1, True),
    ],
    ids=["gps", "phone", "agreement", "factory date", "daylight", "files", "named"],
)
def test_the_reference(cameras, reference, anchored):
    solution = solve(*((clock, offset_s, ALL) for clock, offset_s in cameras))
    assert (solution.reference, solution.anchored) == (reference, anchored)


def test_a_clock_set_by_hand_stays_and_pulls_the_others():
    solution = solve((CAMERA.set_by_hand(3000), 3000, ALL), (CAMERA, -9000, ALL))
    assert summary(solution) == [("manual", 3000), ("synced", near(-9000))]


def test_a_clock_that_restarts_gets_no_offset():
    assert summary(solve((PHONE, 0, ALL), (Clock(40, restarts=True), YEAR, ALL)))[1] == ("unsynced", 0)


def test_a_clock_that_gains_seconds_a_day_gets_a_drift_and_a_steady_one_none():
    solution = solve(
        (PHONE, 0, ALL), (CAMERA, lambda _, at_s: 5000 - 15 * at_s / DAY, ALL), (CAMERA, -9000, ALL), pace=300
    )
    assert [estimate.drift * DAY for estimate in solution.estimates] == [0, pytest.approx(-15, abs=2), 0]
    assert solution.estimates[1].corrected(-5000) == near(0)


@pytest.mark.parametrize(("before_s", "after_s"), [(HOUR, 0), (9 * HOUR + 417, 0), (500, 500 - 200 * DAY)])
def test_a_clock_that_is_set_midway_gets_two_offsets(before_s, after_s):
    solution = solve((PHONE, 0, range(60)), (CAMERA, lambda m, _: before_s if m < 35 else after_s, range(60)))
    assert summary(solution)[1:] == [("synced", near(before_s)), ("synced", near(after_s))]
    assert len(solution.split_off) == 25


def test_if_the_reference_jumped_the_others_are_not_blamed():
    jumping = Clock(99), lambda m, _: 0 if m < 25 else -HOUR, ALL
    solution = solve(jumping, (CAMERA, 5 * HOUR, ALL), (CAMERA, 9 * HOUR, ALL))
    assert set(solution.split_off) == set(range(25, 40))


def test_a_jump_whose_sides_come_out_alike_is_dropped(monkeypatch):
    monkeypatch.setattr(Review, "changes", lambda _: (Jump(30, np.arange(60, 80), np.arange(58, 62), True), 0.0))
    solution = solve((PHONE, 0, ALL), (CAMERA, 5000, ALL))
    assert (summary(solution)[1:], solution.split_off, solution.doubtful) == ([("synced", near(5000))], {}, set())


def test_music_sharpens_what_the_pictures_say_but_moves_nothing_alone():
    assert solve((PHONE, 0, ALL), (CAMERA, 5000, ALL), ties=[(3, 43, 5007, False)]).estimates[
        1
    ].offset_s == pytest.approx(5007, abs=0.3)
    assert summary(solve((PHONE, 0, ALL), (CAMERA, 0, ALL), ties=[(3, 63, -5555, False)]))[1] == ("synced", near(0))
    assert summary(solve((PHONE, 0, range(30)), (CAMERA, 0, range(50, 70)), ties=[(3, 33, -9000, False)]))[1] == (
        "unsynced",
        0,
    )


def test_a_density_finds_a_sharp_peak_beside_a_wide_one():
    def log_height(at_s):
        return np.logaddexp(np.log(0.7 / 20) - np.abs(at_s - 5000) / 10, np.log(0.3 / 2e4) - np.abs(at_s + 9e4) / 1e4)

    density = Density.explore(log_height, np.append(np.linspace(-2e5, 2e5, 64), 5003))
    assert density.centre_s(600) == pytest.approx(5000, abs=2)
    assert density.within(5000, 600) == pytest.approx(0.7, abs=0.05)
