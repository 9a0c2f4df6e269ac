"""Making small videos for tests."""

import struct
from fractions import Fraction

import av
import numpy as np

_CODECS = {".webm": ("libvpx", "libopus"), ".avi": ("mjpeg", "pcm_s16le"), ".mpg": ("mpeg2video", "mp2")}
_CODECS |= {".wmv": ("wmv2", "wmav2"), ".flv": ("flv", "aac")}


def write(
    path, pictures, *, each_s=1.0, fps=2, key_s=1.0, tags=None, stream_tags=None, rotation=0,
    sound=None, rate=48000, codec=None, options=None, boxes=b"",
):  # fmt: skip
    """Show each picture (an RGB array or a Pillow image) for `each_s`, in the format that the suffix names.

    `rotation` is how far a player turns the pictures, counter-clockwise. `sound` is mono, from -1 to 1, at `rate`.
    `boxes` go into an MP4 file's user data. With no pictures, the file has sound only.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    suffix = path.suffix.lower()
    picture_codec, sound_codec = _CODECS.get(suffix, ("libx264", "aac"))
    pictures = [np.ascontiguousarray(picture) for picture in pictures]
    own = {"movflags": "use_metadata_tags"} if any("." in key for key in tags or {}) else {}
    with av.open(path, "w", container_options=own | (options or {})) as file:
        file.metadata.update(tags or {})
        if pictures:
            video = file.add_stream(codec or picture_codec, rate=Fraction(fps).limit_denominator(1001))
            video.height, video.width = (side // 2 * 2 for side in pictures[0].shape[:2])
            video.pix_fmt = "yuvj420p" if video.name == "mjpeg" else "yuv420p"
            video.gop_size = max(1, round(key_s * fps))
            video.bit_rate = 0 if video.name == "libx264" else 2_000_000
            video.options = {"preset": "superfast", "crf": "18"} if video.name == "libx264" else {}
            video.codec_context.thread_count = 1
            video.metadata.update(stream_tags or {})
            if rotation:
                video.set_display_rotation(rotation)
        if sound is not None:
            audio = file.add_stream(sound_codec, rate=rate, layout="mono")
            audio.bit_rate = 96_000
            frame = av.AudioFrame.from_ndarray(np.asarray(sound, np.float32)[None], "flt", "mono")
            frame.sample_rate, frame.pts = rate, 0
            file.mux([*audio.encode(frame), *audio.encode()])
        for number in range(round(len(pictures) * each_s * fps)):
            frame = av.VideoFrame.from_ndarray(pictures[int(number / fps / each_s + 1e-9)], "rgb24")
            frame.pts = number
            file.mux(video.encode(frame))
        if pictures:
            file.mux(video.encode())
    if boxes:
        path.write_bytes(with_user_data(path.read_bytes(), boxes))
    return path


def apple(time, model="iPhone 13", **more):
    """An iPhone's tags for a local time such as "2022-01-21T15:30:12+0100"."""
    tags = {"creationdate": time, "make": "Apple", "model": model} | more
    return {f"com.apple.quicktime.{key.replace('_', '.')}": value for key, value in tags.items()}


def android(end_utc):
    """An Android phone's tags for a recording that ended at a time such as "2022-01-21T14:30:12Z"."""
    return {"creation_time": end_utc, "com.android.version": "13"}


def box(kind, body):
    return struct.pack(">I4s", len(body) + 8, kind) + body


def with_user_data(data, boxes):
    """For a file whose index comes last, as FFmpeg writes it."""
    at = 0
    while data[at + 4 : at + 8] != b"moov":
        at += int.from_bytes(data[at : at + 4])
    return data[:at] + box(b"moov", data[at + 8 :] + box(b"udta", boxes))
