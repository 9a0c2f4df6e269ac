import io
import subprocess
import sys
from fractions import Fraction

import av
import clips
import numpy as np
import pytest
from PIL import Image

from semsync_plugin.errors import UnreadableFile
from semsync_plugin.media import photos, video
from semsync_plugin.media.metadata import Kind
from semsync_plugin.times import HOUR

SIDE = 32
BLACK = np.zeros((48, 64, 3), np.uint8)


def scene(number, size=(64, 48)):
    cells = np.random.default_rng(number).integers(0, 256, (3, 4, 3), np.uint8)
    return Image.fromarray(cells).resize(size, Image.Resampling.BICUBIC)


def shows(square, picture):
    return np.abs(square.astype(int) - np.array(picture.resize((SIDE, SIDE)))).mean() < 12


def lasting(path, hours):
    """One key frame, repeated every ten seconds."""
    with av.open(clips.write(path.with_name("one.mp4"), [scene(0)], fps=1)) as one, av.open(path, "w") as file:
        stream, data = file.add_stream_from_template(one.streams.video[0]), bytes(next(one.demux()))
        for at_s in range(0, hours * HOUR, 10):
            packet = av.Packet(data)
            packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1), True
            packet.pts, packet.dts, packet.duration = at_s, at_s, 10
            file.mux(packet)
    return path


@pytest.mark.parametrize("suffix", [".mp4", ".MOV", ".3gp", ".avi", ".mts", ".mpg", ".mkv", ".webm", ".wmv", ".flv"])
def test_key_frames_show_what_was_seen_at_their_times(tmp_path, suffix):
    scenes = [scene(number) for number in range(16)]
    path = clips.write(tmp_path / f"a{suffix}", scenes, fps=25)
    clip = video.read(path, SIDE)
    assert (clip.width, clip.height, clip.metadata.kind, clip.metadata.recorded_s) == (64, 48, Kind.VIDEO, None)
    assert clip.metadata.duration_s == pytest.approx(16, abs=1)
    assert [frame.at_s // 8 for frame in clip.frames] == [0, 1]
    for frame in clip.frames:
        assert shows(frame.square, scenes[int(frame.at_s)])
        assert shows(photos.decode(video.still(path, frame.at_s), SIDE).square, scenes[int(frame.at_s)])


@pytest.mark.parametrize("rotation", [90, 180, -90])
def test_frames_are_upright(tmp_path, rotation):
    path = clips.write(tmp_path / "a.mov", [scene(1)], rotation=rotation)
    upright = scene(1).rotate(rotation, expand=True)
    assert shows(video.read(path, SIDE).frames[0].square, upright)
    still = photos.decode(video.still(path, 0), SIDE)
    assert shows(still.square, upright)
    assert (still.width, still.height) == upright.size


def test_a_still_is_small_and_may_be_any_frame(tmp_path):
    scenes = [scene(number, (1280, 320)) for number in range(2)]
    path = clips.write(tmp_path / "a.mp4", scenes, key_s=9, codec="mpeg4")
    for at_s, number in [(0, 0), (1.5, 1), (99, 1)]:
        still = photos.decode(video.still(path, at_s), SIDE)
        assert (still.width, still.height) == (1024, 256)
        assert shows(still.square, scenes[number])


@pytest.mark.parametrize(("seconds", "count"), [(3, 1), (60, 4)])
def test_a_short_video_gives_few_frames(tmp_path, seconds, count):
    path = clips.write(tmp_path / "a.mp4", map(scene, range(seconds)))
    assert len(video.read(io.BytesIO(path.read_bytes()), SIDE).frames) == count


def test_four_hours_pass_and_more_than_a_day_does_not(tmp_path):
    clip = video.read(lasting(tmp_path / "a.mp4", 4), SIDE)
    assert [frame.at_s // 400 for frame in clip.frames] == list(range(36))
    with pytest.raises(UnreadableFile, match="limit of 24 hours"):
        video.read(lasting(tmp_path / "b.mp4", 25), SIDE)


def test_too_many_pixels_are_refused(tmp_path):
    size = b"".join(side.to_bytes(4, "little") for side in (64, 48))
    data = clips.write(tmp_path / "b.avi", [scene(0)]).read_bytes().replace(size, (12000).to_bytes(4, "little") * 2)
    with pytest.raises(UnreadableFile, match="limit of 80 megapixels"):
        video.read(io.BytesIO(data.replace(b"\x08\0\x30\0\x40", b"\x08" + (12000).to_bytes(2) * 2)), SIDE)


def test_a_rare_colour_matrix_does_not_cost_the_video(tmp_path):
    with av.open(tmp_path / "a.mp4", "w") as file:
        stream = file.add_stream("libx264", width=64, height=48)
        stream.codec_context.colorspace = 10
        file.mux([*stream.encode(av.VideoFrame.from_image(scene(0)).reformat(format="yuv420p")), *stream.encode()])
    assert shows(video.read(tmp_path / "a.mp4", SIDE).frames[0].square, scene(0))


def test_blank_frames_are_passed_over(tmp_path):
    for name, pictures, options in [
        ("cap.mp4", [scene(1), BLACK, BLACK, BLACK], {}),
        ("fade.mp4", [BLACK, scene(1)], {"fps": 20, "key_s": 9, "codec": "libvpx-vp9"}),
    ]:
        (frame,) = video.read(path := clips.write(tmp_path / name, pictures, **options), SIDE).frames
        assert shows(frame.square, scene(1))
        assert shows(photos.decode(video.still(path, frame.at_s), SIDE).square, scene(1))
    (frame,) = video.read(clips.write(tmp_path / "dark.mp4", [BLACK] * 30), SIDE).frames
    assert frame.square.max() < 5


def test_a_browsers_recording_states_no_duration(tmp_path):
    path = clips.write(tmp_path / "a.webm", map(scene, range(16)), options={"live": "1"})
    clip = video.read(path, SIDE)
    assert (clip.metadata.duration_s, len(clip.frames)) == (pytest.approx(16, abs=1), 2)


@pytest.mark.parametrize(
    ("name", "flags"),
    [("a.mp4", ""), ("a.mp4", "faststart"), ("a.mp4", "frag_keyframe+empty_moov"), ("a.avi", ""), ("a.mkv", "")],
)
@pytest.mark.parametrize("sized_in_advance", [False, True])
def test_a_half_written_video_is_refused(tmp_path, name, flags, sized_in_advance):
    options = {"movflags": flags} if flags else {}
    data = clips.write(tmp_path / name, [scene(n, (160, 120)) for n in range(12)], options=options).read_bytes()
    assert video.read(io.BytesIO(data), SIDE).frames
    half = data[: len(data) * 3 // 5]
    with pytest.raises(UnreadableFile, match="incomplete"):
        video.read(io.BytesIO(half.ljust(len(data), b"\0") if sized_in_advance else half), SIDE)


def test_what_is_no_video_is_refused_with_its_cause(tmp_path):
    scene(0).save(photo := io.BytesIO(), "AVIF")
    sound = clips.write(tmp_path / "a.mp4", [], sound=np.zeros(4800)).read_bytes()
    for data, cause in [(b"", "empty"), (b"hello", "not a video"), (sound, "no picture"), (photo.getvalue(), "photo")]:
        with pytest.raises(UnreadableFile, match=cause) as caught:
            video.read(io.BytesIO(data), SIDE)
        assert not caught.value.passing
    with pytest.raises(UnreadableFile, match="No such file") as caught:
        video.read(tmp_path / "gone.mp4", SIDE)
    assert caught.value.passing


@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_is_not_followed(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    clips.write(tmp_path / "other.ts", [scene(0), scene(1)], fps=25)
    for name in ("list.mp4", "list.m3u8"):
        (tmp_path / name).write_text(text)
        with pytest.raises(UnreadableFile, match="not a video"):
            video.read(tmp_path / name, SIDE)
    with av.open("list.m3u8") as unguarded:
        assert next(unguarded.decode(video=0)).width == 64


def test_a_name_is_no_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = clips.write(tmp_path / "a.mp4", [scene(0)]).rename(tmp_path / "concat:b%d.mp4").relative_to(tmp_path)
    assert shows(video.read(path, SIDE).frames[0].square, scene(0))


def test_ffmpeg_is_loaded_only_for_a_video():
    code = "import sys, semsync_plugin.media.video, semsync_plugin.media.dating; sys.exit('av' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
