"""Making small videos for tests."""

import io
import struct
from fractions import Fraction

import av
import numpy as np
from PIL import Image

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


def maker_boxes():
    """By maker, the user data of a video that began at 15:30:12 on 2022-01-21, an hour east of Greenwich."""
    time = "2022:01:21 15:30:12"

    def thumbnail(make, model):
        exif = Image.Exif()
        exif.update({0x010F: make, 0x0110: model, 0x8769: {0x9003: time, 0x9011: "+01:00"}})
        Image.new("RGB", (8, 8)).save(file := io.BytesIO(), "JPEG", exif=exif)
        return b"\xff\xd8" + file.getvalue()[20:]  # without the JFIF segment

    def nikon(tag, text):
        return struct.pack(">IHH", tag, 2, len(text) + 1) + text.encode() + b"\0"

    entries = [(0x010F, 2, 9, 60), (0x0110, 2, 6, 69), (0x8769, 4, 1, 42), (0x9003, 2, 20, 75)]
    make, model, pointer, original = (struct.pack("<HHII", *entry) for entry in entries)
    fujifilm = b"\3\0" + make + model + pointer + bytes(4) + b"\1\0" + original + bytes(4)
    tags = nikon(1, "NIKON CORPORATION") + nikon(2, "NIKON D750") + struct.pack(">IHHI", 0x13, 4, 1, 99)
    return {
        "Canon": box(b"CNTH", box(b"CNDA", thumbnail("Canon", "Canon EOS 80D"))),
        "Panasonic": box(b"PANA", bytes(0x4080) + thumbnail("Panasonic", "DMC-GH4")),
        "FUJIFILM": box(b"MVTG", bytes(16) + fujifilm + f"FUJIFILM\0X-T20\0{time}\0".encode()),
        "NIKON CORPORATION": box(b"NCDT", box(b"NCTG", tags + nikon(0x12, time))),
        "GoPro": box(b"GPMF", b"MINFc\x01\0\x0cHERO12 BlackTZONs\x02\0\x01\0\x3c\0\0"),
        "samsung": box(b"smta", bytes(4) + box(b"mdln", b"SM-A136U") + box(b"saut", bytes(4))),
    }


def with_avchd(data, zone=0x42, make=b"\x01\x08"):
    """Put a camcorder's entries for that moment into a transport stream, across two of its packets."""
    entries = b"\x13\x13\0\0\3\0\x18" + bytes([zone]) + bytes.fromhex("202201 1921153012 e0") + make + b"\x31\0"
    body = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM\x06" + entries
    body = (bytes(150) + body + b"\xe4ILCE\xe5-7M3\x80").ljust(368, b"\xff")
    return b"".join(bytes(4) + b"G\x1f\xff\x10" + body[at : at + 184] for at in (0, 184)) + data
