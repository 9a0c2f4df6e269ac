"""Good inputs for each of our own parsers, and seeded ways to damage them.

A parser may accept damaged input or raise a `SemsyncError`. Anything else is a fault, as is taking too long.
"""

import io
import json
import random
import re
import signal
from contextlib import suppress
from datetime import datetime, timedelta, timezone

import click
import clips
import numpy as np
import pillow_heif
from PIL import Image

from semsync_plugin.cli import settings_file
from semsync_plugin.errors import SemsyncError
from semsync_plugin.evaluation import truth
from semsync_plugin.media import (
    containers,
    dating,
    embedded,
    exif,
    labels,
    photos,
    retiming,
    video,
    video_files,
    video_stamps,
    xmp,
)
from semsync_plugin.media.metadata import Metadata
from semsync_plugin.times import to_datetime

HANG_S = 5  # of the processor's time, so that a busy machine is no fault
TIME = datetime(2022, 1, 21, 15, 30, 12, 250000, timezone(timedelta(hours=1)))
LABEL = labels.Label(TIME - timedelta(hours=3), TIME, "Zoë's party", "Dance")
_WORDS = [
    *(b"\0\0\0\0", b"\xff\xff\xff\xff", b"\x7f\xff\xff\xff", b"\0\0\0\1", b"\1\0\0\0", b"\0\0\0\x08", b"\xff\xd8\xff"),
    *(b"nan", b"inf", b"1e999", b"-1", b"0001", b"9999", b"9" * 5000, b"null", b"[]", b"{}", b"true", b"~x/", b"../"),
    *(b"\\ud800", b"\\u0000", b"&#0;", b"[" * 2000, b"<a>" * 2000, b" " * 5000, b'"', b"\r", b"\n", b",", b";", b"(1)"),
    *(text.encode() for text in ("\u00b2", "\u0663", "\u0130", "\u2028", "\ufeff", "\u00a0")),
]
_TOKEN = re.compile(rb'\d+|"[^"]{0,40}"|[A-Za-z_]+')


def mutated(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 4, 12))):
        near = min(len(data), int(rng.expovariate(1 / 400)))  # headers lie at either end
        at = rng.choice((rng.randint(0, len(data)), near, len(data) - near))
        word, other = rng.choice(_WORDS), rng.randint(0, len(data))
        match rng.randrange(10):
            case 0 | 1 | 2:
                data[at : at + 1] = rng.randbytes(1)
            case 3 | 4:
                data[at : at + len(word[:8])] = word[:8]
            case 5:
                data[at:at] = rng.choice((word, data[other : other + 60]))
            case 6:
                del data[at : at + rng.choice((1, 4, 40, len(data)))]
            case _:
                if token := _TOKEN.search(bytes(data), at):
                    digits = bytes(rng.choices(b"0123456789", k=len(token[0])))
                    data[token.start() : token.end()] = rng.choice((word, digits))
    return bytes(data)


def attempt(target, seed):
    """The damaged input for this seed, and the fault that it brings out, if any."""
    parse, samples = target
    rng = random.Random(seed)
    data = mutated(rng.choice(samples), rng)
    before = signal.signal(signal.SIGPROF, _hung)
    signal.setitimer(signal.ITIMER_PROF, HANG_S)
    try:
        with suppress(SemsyncError):
            parse(data)
    except (Exception, _Hang) as error:
        return data, error
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
    return data, None


class _Hang(BaseException):
    """No `Exception`, which the parsers may catch."""


def _hung(*_):
    raise _Hang(f"no result after {HANG_S} s")


def targets(folder):
    """By name, a parser and its good inputs."""

    def saved(data):
        (folder / "input").write_bytes(data)
        return folder / "input"

    pictures = [_picture(name) for name in ("JPEG", "PNG", "WEBP")]
    pictures += [embedded.copy(data, LABEL, "0" * 64) for data in pictures]
    blocks = [_exif(order).tobytes()[6:] for order in "<>"]
    names = ["IMG_20220121_153012.jpg", "Screenshot 2022-01-21 at 3.30.12 PM.png", "IMG-20220121-WA0004.jpg"]
    listing = b"a.jpg/a(1).jpg/a-edited.jpg/a.MP4/a.jpg.json/a.jpg.supplemental-me(1).json/" + b"b" * 46 + b".json"
    record = {"title": names[0], "photoTakenTime": {"timestamp": "1642779012"}}
    record |= {"geoData": {"latitude": 48.85, "longitude": 2.29}}
    table = b'path,offset_s,subevent\nanna,"-4,350.5",\nanna/1.jpg,1:02:03,vows\nben,1e3,dance\n'
    settings = b'folders = ["a", "~/b"]\neach = true\nmethod = "jrs"\nsettle = 1.5\nseed = "3"\n[plugins.x]\nrun = []\n'
    return {
        "exif": (lambda data: _sound(exif.read(data)), blocks),
        "retiming": (lambda data: [retiming.retimed(data, TIME, may_grow) for may_grow in (False, True)], blocks),
        "containers": (lambda data: containers.with_blocks(data, blocks[0], b"<x/>"), pictures),
        "photos": (_photo, [*pictures, *map(_picture, ("TIFF", "AVIF", "HEIF")), *_raws(blocks[0], pictures[0])]),
        "xmp": (_sidecar, [_packet()]),
        "video": (_video, _videos(folder)),
        "names": (lambda data: _sound(dating.from_name(_name(data), Metadata())), [name.encode() for name in names]),
        "listings": (lambda data: dating.takeout_files(_name(data).split("/")), [listing]),
        "takeout": (lambda data: _sound(dating.from_takeout(data, Metadata())), [json.dumps(record).encode()]),
        "truth": (lambda data: truth.read(saved(data), ["anna/1.jpg", "ben/2.jpg"]), [table]),
        "settings": (lambda data: settings_file.use(click.Context(click.Command("")), None, saved(data)), [settings]),
    }


def _sound(metadata):
    """What is read must be fit for the catalog."""
    json.dumps(vars(metadata), allow_nan=False, ensure_ascii=False).encode()
    assert abs(metadata.latitude or 0) <= 90 and abs(metadata.longitude or 0) <= 180
    if metadata.recorded_s is not None:
        to_datetime(metadata.recorded_s, metadata.utc_offset_s)
        assert metadata.time_source and metadata.precision_s


def _name(data):
    return data.decode(errors="surrogateescape")


def _photo(data):
    _sound(photos.decode(data, 8).metadata)
    photos.decode_grey(data, 8)
    embedded.copy(data, LABEL, "0" * 64)


def _sidecar(data):
    packet = xmp.Packet(data)
    labels.apply(packet, LABEL, list, labels.correction(packet, LABEL.recorded))
    labels.strip(packet := xmp.Packet(packet.to_bytes()))
    packet.to_bytes()


def _video(data):
    video_stamps.read(video_files.Bytes(io.BytesIO(data)))
    clip = video.read(io.BytesIO(data), 8)
    _sound(dating.from_name("VID_20220121_153012.mp4", clip.metadata))
    video.still(io.BytesIO(data), clip.frames[-1].at_s)


def _exif(order):
    tags = Image.Exif()
    tags.endian = order
    tags.update({0x010F: "Canon", 0x0110: "Canon EOS 80D", 0x0112: 6})
    tags[0x8769] = {0x9003: "2022:01:21 15:30:12", 0x9011: "+01:00", 0x9291: "045", 0x829A: 0.01, 0x829D: 2.8}
    tags[0x8769] |= {0x8827: 100, 0xA431: "0123"}
    tags[0x8825] = {1: "N", 2: (48.0, 51.0, 1.5), 3: "W", 4: (2.0, 1.0, 3.0), 7: (14.0, 30.0, 12.0), 29: "2022:01:21"}
    return tags


def _picture(name):
    image, file = Image.linear_gradient("L").resize((24, 16)).convert("RGB"), io.BytesIO()
    (pillow_heif.from_pillow(image) if name == "HEIF" else image).save(file, format=name, exif=_exif("<").tobytes())
    return file.getvalue()


def _raws(block, preview):
    """Canon's and Olympus's forms, with a preview but no sensor data."""
    canon = clips.box(b"ftyp", b"crx ") + b"".join(clips.box(name, block) for name in (b"CMT1", b"CMT2", b"CMT4"))
    return [canon + preview, b"IIRO" + block[4:] + preview]


def _packet():
    packet = xmp.Packet()
    packet.set("xmp:CreateDate", "2022-01-21T12:30:12")
    packet.set_items("lr:hierarchicalSubject", "Bag", ["People|Zoë"])
    labels.apply(packet, LABEL, list, None)
    return packet.to_bytes()


def _videos(folder):
    def made(suffix, tags, **options):
        pictures = np.random.default_rng(0).integers(0, 256, (2, 16, 16, 3), np.uint8)
        return clips.write(folder / f"clip{suffix}", pictures, tags=tags, **options).read_bytes()

    android = clips.android("2022-01-21T14:30:14Z") | {"com.android.capture.fps": "2.000000"}
    android |= {"com.samsung.android.utc_offset": "+0100", "location": "+48.8500+002.2900/"}
    return [
        made(".mov", clips.apple("2022-01-21T15:30:12+0100"), rotation=90, sound=np.zeros(2000)),
        *(made(".mp4", android, boxes=boxes) for boxes in clips.maker_boxes().values()),
        clips.with_avchd(made(".m2ts", {}, fps=5)),
        *(made(suffix, {"date": "2022-01-21"}) for suffix in (".avi", ".mkv", ".webm")),
    ]
