"""When, where and with what a video was recorded. docs/dates.md has the makers' conventions."""

import re
from dataclasses import replace

from ..times import DAY, MINUTE
from . import video_makers
from .metadata import Kind, Metadata, TimeSource
from .video_files import Movie
from .video_makers import stamp, text_of

STOPPING_S = 2.0  # a phone stamps the file a moment after the last frame
_APPLE = "com.apple.quicktime."
# These write the time of the export. FFmpeg ("Lavf") is not among them: it writes a time only when told to keep one.
_EXPORTERS = re.compile(
    r"core media|apple video media|handbrake|adobe|mainconcept|davinci|produced by google|^google|libebml|vlc|clipchamp"
)
_ISO_6709 = re.compile(r"([+-]\d{1,2}(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)(?![\d.])")
_Tags = dict[str, str]


def read(movie: Movie, duration_s: float) -> Metadata:
    tags = _tags(movie)
    own = list(video_makers.in_boxes(movie.data)) if movie.format == "mov" else []
    if movie.format == "mpegts":
        own.append(video_makers.in_avchd(movie.data))
    devices = [*own, _device(tags)]
    device = next((d for d in devices if d.model), None) or next((d for d in devices if d.make), Metadata())
    stated = [stamp(tags.get(f"{_APPLE}creationdate", "")), *own, stamp(tags.get("date", ""))]
    time = next((found for found in stated if found.timed), None)
    time = time or _header_time(movie, tags, device, duration_s * pace(movie))
    place = next((found for found in own if found.latitude is not None), None) or _position(tags)
    return Metadata(
        time.recorded_s,
        time.utc_offset_s,
        device.make,
        device.model,
        device.serial,
        place.latitude,
        place.longitude,
        kind=Kind.VIDEO,
        duration_s=duration_s,
        time_source=None if time.recorded_s is None else TimeSource.VIDEO,
        precision_s=time.precision_s,
        in_utc=time.in_utc,
        capture_id=tags.get(f"{_APPLE}content.identifier", ""),
    )


def pace(movie: Movie) -> float:
    """Seconds of life in a second of the video: above 1 in a time-lapse, and below in slow motion."""
    tags = _tags(movie)
    if tags.get("com.apple.photos.capturemode", "").lower() == "time-lapse":
        return 15  # at least: it grows with the recording
    captured = re.fullmatch(r"\d{1,4}(\.\d{1,6})?", tags.get("com.android.capture.fps", ""))
    if not captured or not float(captured[0]) or not movie.stream.average_rate:
        return 1
    ratio = float(movie.stream.average_rate) / float(captured[0])
    # In dim light a phone falls short of the rate that it set out with. Slow motion starts at 120 frames a second.
    return ratio if ratio > 1.5 or (ratio < 0.6 and float(captured[0]) > 100) else 1


def _tags(movie: Movie) -> _Tags:
    tags = {**movie.stream.metadata, **movie.container.metadata}
    # FFmpeg joins the values of a tag that occurs twice.
    return {key.lower(): text_of(value.split(";")[0].encode(errors="replace")) for key, value in tags.items()}


def _header_time(movie: Movie, tags: _Tags, device: Metadata, lasted_s: float) -> Metadata:
    """The field that should hold UTC. FFmpeg prints it with a "Z", whatever it holds."""
    wall_s = stamp(tags.get("creation_time", "")).recorded_s
    if wall_s is None:
        day_s = stamp(tags.get("date", "") + " 00:00").recorded_s if movie.format == "avi" else None
        return Metadata(day_s, precision_s=None if day_s is None else DAY)
    if not device.make and any(_EXPORTERS.search(tags.get(key, "").lower()) for key in ("encoder", "handler_name")):
        return Metadata()
    if any(key.startswith(("com.android.", "com.samsung.android.")) for key in tags):
        zone_s = stamp("2000-01-01 00:00" + tags.get("com.samsung.android.utc_offset", "")).utc_offset_s
        # Android's own recorder stamps the end. An app may stamp the start, which the name can settle (dating.py).
        start = _from_utc(wall_s - lasted_s, zone_s)
        return replace(start, precision_s=min(lasted_s + STOPPING_S, MINUTE))
    if device.make == "GoPro" and device.utc_offset_s is not None:
        return _from_utc(wall_s, device.utc_offset_s)
    if device.make == "Apple" or tags.get("major_brand") == "XAVC":
        return _from_utc(wall_s, None)
    return Metadata(wall_s, precision_s=1.0)


def _from_utc(instant_s: float, zone_s: int | None) -> Metadata:
    return Metadata(instant_s + (zone_s or 0), zone_s or 0, precision_s=1.0, in_utc=zone_s is None)


def _device(tags: _Tags) -> Metadata:
    make = tags.get(f"{_APPLE}make") or tags.get("com.android.manufacturer") or tags.get("make", "")
    model = tags.get(f"{_APPLE}model") or tags.get("com.android.model") or tags.get("model", "")
    writer = f"{tags.get('handler_name', '')} {tags.get('encoder', '')}"
    return Metadata(make=make or next((name for name in ("GoPro", "DJI") if name in writer), ""), model=model)


def _position(tags: _Tags) -> Metadata:
    found = _ISO_6709.match(tags.get(f"{_APPLE}location.iso6709") or tags.get("location", ""))
    north, east = map(float, found.groups()) if found else (0, 0)
    if abs(north) > 90 or abs(east) > 180 or north == east == 0:
        return Metadata()
    return Metadata(latitude=north, longitude=east)
