import numpy as np
import pytest
from scipy import signal
from sounds import RATE_HZ, chatter, film, heard

from semsync_plugin.errors import UnreadableFile
from semsync_plugin.media import sound

VOICE = heard(chatter(1, 3), 1)


def read(path):
    return np.concatenate([np.zeros(0), *sound.read(path, RATE_HZ)])


def start_s(part, within):
    return (signal.correlate(within, part).argmax() - len(part) + 1) / RATE_HZ


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp4", "aac"), ("a.mov", "pcm_s16le"), ("a.mkv", "libopus"), ("a.mkv", "aac"), ("a.mts", "ac3")],
)
@pytest.mark.parametrize(("picture_s", "sound_s"), [(0, 0), (0, 0.7), (1, 0.4)])
def test_time_counts_from_the_first_picture(tmp_path, name, codec, picture_s, sound_s):
    path = film(tmp_path / name, {sound_s: VOICE}, codec, 48000, picture_s)
    assert start_s(VOICE, read(path)) == pytest.approx(sound_s - picture_s, abs=0.002)


def test_a_gap_in_the_track_is_silence_and_comes_in_small_pieces(tmp_path):
    later = heard(chatter(2, 3), 2)
    path = film(tmp_path / "a.mkv", {0: VOICE, 100: later}, "pcm_s16le")
    assert max(len(piece) for piece in sound.read(path, RATE_HZ)) < 20 * RATE_HZ
    samples = read(path)
    assert not samples[4 * RATE_HZ : 99 * RATE_HZ].any()
    assert start_s(later, samples) == pytest.approx(100, abs=0.002)


def test_a_wild_timestamp_does_not_make_hours_of_silence(tmp_path):
    assert len(read(film(tmp_path / "a.mkv", {0: VOICE, 80000: VOICE}, "pcm_s16le"))) == len(VOICE)


def test_jittering_timestamps_cut_nothing_and_a_lasting_step_is_followed(tmp_path):
    pieces = np.split(VOICE, 30)
    runs = {0.1 * n + (0.015 if n in (3, 4, 7) else 0.03 if n >= 10 else 0): own for n, own in enumerate(pieces)}
    samples = read(film(tmp_path / "a.mkv", runs, "pcm_s16le", RATE_HZ))
    assert samples[:RATE_HZ] == pytest.approx(VOICE[:RATE_HZ], abs=0.001)
    assert start_s(np.concatenate(pieces[23:]), samples) == pytest.approx(2.33, abs=0.002)


def test_damaged_packets_do_not_shift_what_follows(tmp_path):
    path = film(tmp_path / "a.mp4", {0: (voice := heard(chatter(3, 12), 3))})
    data = bytearray(path.read_bytes())
    middle = len(data) // 2
    data[middle : middle + 3000] = b"\xff" * 3000
    path.write_bytes(data)
    assert start_s(voice[-2 * RATE_HZ :], read(path)) == pytest.approx(10, abs=0.002)


def test_a_video_without_a_track_gives_no_samples(tmp_path):
    assert not len(read(film(tmp_path / "a.mp4", {})))


def test_a_list_of_other_files_is_not_followed(tmp_path):
    film(tmp_path / "other.mp4", {0: VOICE})
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(UnreadableFile, match="known format"):
        read(tmp_path / "list.mp4")
