"""Times from outside a file's content: its name, and Google Takeout's JSON file. Neither overrides the content."""

from dataclasses import replace

from ..times import HOUR, MINUTE
from . import name_dates, takeout
from .metadata import Metadata, TimeSource
from .takeout import files as takeout_files

__all__ = ["from_name", "from_takeout", "takeout_files"]

_ZONE_STEP_S = 15 * MINUTE
_AGREEMENT_S = 5  # between naming a recording and its first frame, and between its last frame and its stamp
_PAUSES_S = 10 * MINUTE


def from_name(name: str, metadata: Metadata) -> Metadata:
    """Fill in a missing time. For a video, also settle what its own stamp leaves open."""
    named = name_dates.read(name)
    if metadata.recorded_s is None:
        return metadata if named.recorded_s is None else _with_time(metadata, named)
    if metadata.time_source == TimeSource.VIDEO and metadata.timed and named.timed:
        return _settled(metadata, named)
    return metadata


def from_takeout(data: bytes, metadata: Metadata) -> Metadata:
    """Fill in a missing time and position. A time from the name gives way."""
    record = takeout.read(data)
    if record.position and metadata.latitude is None:
        metadata = replace(metadata, latitude=record.position[0], longitude=record.position[1])
    if record.taken_s is None or (metadata.recorded_s is not None and metadata.time_source != TimeSource.NAME):
        return metadata
    # All that Google knows of a messenger's photo is when it arrived.
    if name_dates.was_sent(record.title) and (named := name_dates.read(record.title)).recorded_s is not None:
        return _with_time(metadata, named)
    taken = Metadata(record.taken_s, 0, time_source=TimeSource.TAKEOUT, precision_s=1.0, in_utc=True)
    return _with_time(metadata, taken)


def _with_time(metadata: Metadata, time: Metadata) -> Metadata:
    return replace(
        metadata,
        recorded_s=time.recorded_s,
        utc_offset_s=time.utc_offset_s,
        time_source=time.time_source,
        precision_s=time.precision_s,
        in_utc=time.in_utc,
    )


def _settled(video: Metadata, named: Metadata) -> Metadata:
    """A name is given at the start, mostly in local time. If it agrees with the stamp in some zone, it shows which
    zone that is, and which end of the recording was stamped."""
    assert video.recorded_s is not None and named.recorded_s is not None
    length_s, in_doubt = video.duration_s or 0, (video.precision_s or 0) > 1
    unknown = video.utc_offset_s is None and (not video.model or video.make == "DJI")
    if not in_doubt and not unknown:
        return video
    lag_s = named.recorded_s - (video.recorded_s - (video.utc_offset_s or 0))
    known_zone_s = 0 if named.in_utc else None if video.in_utc else video.utc_offset_s
    # A stamp in doubt was taken for the end, and one of an unknown maker for the start.
    for shift_s in (0, length_s if in_doubt else -length_s):
        zone_s = round((lag_s - shift_s) / _ZONE_STEP_S) * _ZONE_STEP_S if known_zone_s is None else known_zone_s
        early_s = _AGREEMENT_S if known_zone_s is None else _PAUSES_S
        if -early_s <= lag_s - shift_s - zone_s <= _AGREEMENT_S and -12 * HOUR <= zone_s <= 14 * HOUR:
            # Two readings that simply agree may both be local.
            offset_s = None if unknown and zone_s == 0 and not named.in_utc else zone_s
            return _with_time(video, replace(named, utc_offset_s=offset_s, time_source=TimeSource.VIDEO))
    return video
