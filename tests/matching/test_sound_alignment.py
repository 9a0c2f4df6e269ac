import numpy as np
import pytest
from scipy import signal
from sounds import RATE_HZ, chatter, drums, heard, tune

from semsync_plugin.matching.sound_alignment import align
from semsync_plugin.matching.sound_prints import Print, extract

TALK, SONG = chatter(0, 60), tune(0, 60)


def aligned(a, b):
    return align(extract([a]), extract([b]))


def test_a_print_does_not_depend_on_the_pieces_and_survives_storage():
    samples = heard(TALK, 1, 0, 40)
    whole, pieced = extract([samples]), Print.from_bytes(extract(np.array_split(samples, 37)).to_bytes())
    assert np.array_equal(whole.onsets, pieced.onsets)
    assert np.array_equal(whole.tones, pieced.tones)


@pytest.mark.parametrize("seconds", [0, 0.01, 20])
def test_silence_has_no_print(seconds):
    assert extract([np.zeros(int(seconds * RATE_HZ), np.float32)]) is None


@pytest.mark.parametrize(("start_s", "stop_s"), [(0, 30), (23.457, 33.457), (30.008, 60)])
def test_ten_shared_seconds_give_the_lag_in_both_directions(start_s, stop_s):
    a, b = heard(TALK, 1, 20, 40), heard(TALK, 2, start_s, stop_s)
    found = aligned(a, b)
    assert found.lag_s == pytest.approx(start_s - 20, abs=0.005)
    assert aligned(b, a).lag_s == pytest.approx(20 - start_s, abs=0.005)
    assert found.length_s == pytest.approx(10, abs=1.5)
    assert found.live
    assert not found.copy


def test_unrelated_clips_and_too_short_ones_give_nothing():
    prints = [extract([heard(make(seed, 15), seed)]) for make in (chatter, tune) for seed in (1, 2, 3)]
    prints.append(extract([heard(chatter(1, 15), 9, 0, 3)]))
    assert [align(a, b) for number, a in enumerate(prints) for b in prints[:number]] == [None] * 21


def test_one_shared_noise_is_no_overlap():
    a, b = chatter(1, 8) / 9, chatter(2, 8) / 9
    a[20000:24000] = b[26000:30000] = TALK[8000:12000] * 3
    assert aligned(heard(a, 1), heard(b, 2)) is None


def test_a_song_played_again_aligns_but_is_not_live():
    found = aligned(heard(SONG + chatter(1, 60) / 2, 1, 0, 30), heard(SONG + chatter(2, 60) / 2, 2, 10, 40))
    assert found.lag_s == pytest.approx(10, abs=0.01)
    assert not found.live


def test_talk_after_the_song_is_live_and_a_short_break_in_it_is_not():
    for talk_s, live in ((30, True), (10, False)):
        sound = np.concatenate([SONG[: 40 * RATE_HZ], TALK[: talk_s * RATE_HZ]])
        assert aligned(heard(sound, 1), heard(sound, 2, 2)).live is live


def test_drums_alone_are_music():
    beat = drums(0, 20)
    assert not aligned(heard(beat, 1), heard(beat, 2, 3)).live


def test_a_hum_is_not_taken_for_music():
    hum = sum(np.sin(2 * np.pi * hertz * np.arange(len(TALK)) / RATE_HZ) for hertz in (100, 200, 300, 400))
    assert aligned(heard(TALK + hum / 3, 1, 0, 20), heard(TALK + hum / 3, 2, 5, 25)).live


@pytest.mark.parametrize("start_s", [4, 21])
def test_a_loop_gives_nothing_until_something_else_is_shared(start_s):
    loop = np.tile(SONG[: 4 * RATE_HZ], 15)
    assert aligned(heard(loop, 1, 0, 31), heard(loop, 2, start_s, 50)) is None
    found = aligned(heard(loop + TALK, 1, 0, 31), heard(loop + TALK, 2, start_s, 50))
    assert found.lag_s == pytest.approx(start_s, abs=0.01)


def test_a_trimmed_copy_is_told_from_a_second_camera():
    samples = heard(TALK, 1, 0, 30)
    found = aligned(samples, samples[40064:] / 2)
    assert (found.copy, found.live) == (True, False)


def test_the_lag_is_that_of_the_start_when_sample_clocks_drift():
    talk = chatter(5, 400)
    slower = signal.resample(talk, len(talk) + 320)  # by 40 ms in all
    found = aligned(heard(talk, 1), heard(slower, 2, 5))
    assert found.lag_s == pytest.approx(5, abs=0.012)
    assert found.length_s > 380
