"""The largest real files pass, and larger ones are refused, under a cap on memory and on computing time."""

import json
import struct
import subprocess
import sys
import zlib

import clips
import numpy as np
import stills
from PIL import Image

CAPPED = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from semsync_plugin.pipeline import reading, workers

pool = workers.Workers("cpu", None)
found = {path.name: reading.read(pool, (), (), path) for path in pathlib.Path(sys.argv[1]).iterdir()}
print(json.dumps({name: str(own) if isinstance(own, Exception) else own.content.width for name, own in found.items()}))
"""
SMALL = Image.new("RGB", (16, 16), "teal")


def grey_jpeg(width, height):
    """Every block of an even grey has the same 6 bits, so none need be encoded."""
    head, _, scan = stills.encoded(Image.new("L", (32, 8), 128), "JPEG").partition(b"\xff\xda")
    head = head.replace(b"\x08" + struct.pack(">HH", 8, 32), b"\x08" + struct.pack(">HH", height, width))
    return head + b"\xff\xda" + scan[:8] + scan[8:11] * (width * height // 256) + b"\xff\xd9"


def png(side):
    data = bytearray(stills.encoded(SMALL, "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    return data


def test_limits_lie_above_real_use_and_are_named(tmp_path):
    (tmp_path / "200mp.jpg").write_bytes(grey_jpeg(16320, 12240))
    (tmp_path / "vast.jpg").write_bytes(grey_jpeg(64000, 64000)[:2000])
    (tmp_path / "vast.png").write_bytes(png(60000))
    sides = {256: 60000, 257: 60000, 258: (8,), 262: (1,), 273: 8, 279: 8}
    (tmp_path / "vast.tif").write_bytes(b"II*\0\x08\0\0\0" + stills.directory(sides, 8))
    heic = stills.encoded(SMALL.resize((64, 64)), "HEIF")
    at = heic.index(b"ispe") + 8
    (tmp_path / "vast.heic").write_bytes(heic[:at] + struct.pack(">II", 20000, 20000) + heic[at + 8 :])
    with (tmp_path / "heavy.jpg").open("wb") as file:
        file.write(grey_jpeg(32, 8))
        file.truncate(50 << 30)
    for hours in (4, 25):
        clips.write(tmp_path / f"{hours}h.mp4", [np.asarray(SMALL)], each_s=hours * 3600, fps=1 / 600, key_s=600)
    for name, size in (("4h.mp4", 1200 << 20), ("25h.mp4", 500 << 30)):
        with (tmp_path / name).open("ab") as file:
            file.write(struct.pack(">I4sQ", 1, b"free", size))
            file.truncate(file.tell() - 16 + size)
    found = json.loads(subprocess.run([sys.executable, "-c", CAPPED, tmp_path], stdout=subprocess.PIPE).stdout)
    for path in tmp_path.iterdir():
        path.unlink()  # sparse, but alarming
    assert found == {
        "200mp.jpg": 16320,
        "4h.mp4": 16,
        "25h.mp4": "longer than the limit of 24 hours for a video",
        "heavy.jpg": "larger than the limit of 2 GiB for a photo",
        **{f"vast.{suffix}": "larger than the limit of 260 megapixels" for suffix in ("jpg", "png", "tif", "heic")},
    }
