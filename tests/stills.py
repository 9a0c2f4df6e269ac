"""Making photos in phones' and cameras' formats."""

import io
import struct

import numpy as np
import pillow_heif
from PIL import ExifTags, Image
from PIL.ExifTags import Base


def exif(time=None, orientation=1, note=None):
    tags = Image.Exif()
    tags.update({Base.Make: "Acme", Base.Model: "Box", Base.Orientation: orientation})
    own = {Base.DateTimeOriginal: time, Base.MakerNote: note}
    tags.get_ifd(ExifTags.IFD.Exif).update({tag: value for tag, value in own.items() if value})
    return tags.tobytes()


def xmp(attributes="", keywords=()):
    items = "".join(f"<rdf:li>{word}</rdf:li>" for word in keywords)
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/" {attributes}>
<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


def encoded(image, kind, **options):
    out = io.BytesIO()
    if kind == "HEIF":
        pillow_heif.from_pillow(image).save(out, quality=80, enc_params={"preset": "ultrafast"}, **options)
    else:
        image.save(out, kind, **options)
    return out.getvalue()


def directory(tags, at, following=0):
    """A little-endian TIFF directory that is to lie at this offset. Numbers are longs, and bytes are undefined."""
    entries, values = [], b""
    for tag, value in sorted(tags.items()):
        if isinstance(value, str):
            kind, count, data = 2, len(value) + 1, value.encode() + b"\0"
        elif isinstance(value, bytes):
            kind, count, data = 1, len(value), value
        elif isinstance(value, tuple):  # of shorts
            kind, count, data = 3, len(value), struct.pack(f"<{len(value)}H", *value)
        else:
            kind, count, data = 4, 1, struct.pack("<I", value)
        if len(data) > 4:
            offset = at + 6 + 12 * len(tags) + len(values)
            data, values = struct.pack("<I", offset), values + data + bytes(len(data) % 2)
        entries.append(struct.pack("<HHI4s", tag, kind, count, data))
    return struct.pack("<H", len(tags)) + b"".join(entries) + struct.pack("<I", following) + values


def dng(image, time="", orientation=1, preview=True, packet=b""):
    """A Bayer sensor's view of the picture at 640 by 480, with or without a JPEG preview."""
    image = image.resize((640, 480))
    linear = ((np.asarray(image) / 255) ** 2.2 * 65535).astype("<u2")
    sensor = linear[..., 1].copy()
    sensor[::2, ::2], sensor[1::2, 1::2] = linear[::2, ::2, 0], linear[1::2, 1::2, 2]
    jpeg, start = encoded(image, "JPEG") if preview else b"", 4096
    size = {256: 640, 257: 480, 278: 480}
    raw = size | {254: 0, 258: (16,), 259: (1,), 262: (32803,), 273: start + len(jpeg), 277: (1,), 279: sensor.nbytes}
    raw |= {33421: (2, 2), 33422: bytes([0, 1, 1, 2])}
    shown = size | {254: 1, 258: (8, 8, 8), 259: (7,), 262: (6,), 273: start, 277: (3,), 279: len(jpeg), 330: 2048}
    main = {271: "Acme", 272: "Box", 274: (orientation,), 34665: 3072, 50706: bytes([1, 4, 0, 0])}
    main |= (shown if preview else raw) | ({700: packet} if packet else {})
    head = (b"II*\0\x08\0\0\0" + directory(main, 8)).ljust(2048, b"\0") + directory(raw, 2048).ljust(1024, b"\0")
    return head + directory({36867: time}, 3072).ljust(1024, b"\0") + jpeg + sensor.tobytes()


def alike(first, second):
    a, b = (np.asarray(image.convert("L").resize((32, 32)), float).ravel() for image in (first, second))
    return np.corrcoef(a, b)[0, 1] > 0.95
