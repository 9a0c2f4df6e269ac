"""The demo event's pictures under other tags. The pixels stay, so their stored features are used again."""

from datetime import UTC

from PIL import Image


def retake(shot, path, time=None, device=("", ""), position=None, gps=None):
    """An aware `time` gets a zone tag. `position` is north and east; `gps` is the aware time of the fix."""
    exif = Image.Exif()
    exif.update({tag: text for tag, text in zip((0x010F, 0x0110), device, strict=True) if text})
    if time:
        zone = {0x9011: time.isoformat()[-6:]} if time.tzinfo else {}
        exif.get_ifd(0x8769).update({0x9003: f"{time:%Y:%m:%d %H:%M:%S}", **zone})
    if position:
        north, east = position
        exif.get_ifd(0x8825).update(
            {1: "NS"[north < 0], 2: (abs(north), 0, 0), 3: "EW"[east < 0], 4: (abs(east), 0, 0)}
        )
    if gps:
        fix = gps.astimezone(UTC)
        exif.get_ifd(0x8825).update({7: (fix.hour, fix.minute, fix.second), 29: f"{fix:%Y:%m:%d}"})
    data, block = shot.path.read_bytes(), exif.tobytes()
    start = data.index(b"\xff\xe1")
    end = start + 2 + int.from_bytes(data[start + 2 : start + 4])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data[:start] + b"\xff\xe1" + (len(block) + 2).to_bytes(2) + block + data[end:])
    return path


def shots_of(party, contributor):
    return sorted((shot for shot in party.shots if shot.camera.contributor == contributor), key=lambda s: s.true_time)


def by_path(catalog):
    return {file.path: file for file in catalog.query()}


def errors_s(catalog, truth):
    """For each path, how far its corrected wall clock lies from the true one."""
    found = by_path(catalog)
    return [abs(found[path].time.replace(tzinfo=None) - time).total_seconds() for path, time in truth.items()]


def placed_by(catalog):
    return {file.path: file.placed_by for file in catalog.query()}
