"""Telling an asset's times apart: the camera's, Semsync's and a person's. Immich shows only the latest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from ...catalog.immich import History, Member, Outcome
from ...errors import UnreadableFile
from ...media import exif, formats, photos, raw, tags
from ...media.metadata import Kind, Metadata, TimeSource
from ...media.phones import is_phone
from ...times import to_datetime, to_seconds, zone_of
from .answers import Asset, same, same_instant
from .originals import Original

_FROM_ORIGINAL = ("recorded_s", "utc_offset_s", "precision_s", "time_source", "serial", "gps_utc_s")
_AGREES_S = 2.0


def begin(asset: Asset, original: Original) -> History:
    """For an asset that is seen for the first time.

    Only the original can tell whether someone has changed the time already, such as a catalog that was since lost.
    """
    history, head = History(asset.id, asset.owner_id, {}, asset.shown, asset.shown), original.head
    own, wall_s, zone_s = _tags(head), to_seconds(asset.shown), zone_of(asset.shown)
    if own.timed and own.recorded_s is not None:
        history.recorded = {name: getattr(own, name) for name in _FROM_ORIGINAL}
        if abs(own.recorded_s - wall_s) >= _AGREES_S or own.utc_offset_s not in (None, zone_s):
            said = to_datetime(own.recorded_s, own.utc_offset_s or 0)
            # Immich may show the camera's instant in the zone of another tag, such as the one that an editor leaves.
            rezoned = own.utc_offset_s is not None and same_instant(asset.shown, said)
            history.corrected = None if rezoned or _only_placed(asset, said) else asset.shown
        elif zone_s:  # which Immich may have taken from the position
            history.recorded = {**history.recorded, "utc_offset_s": zone_s}
    elif formats.identify(head) == "JPEG":  # it has no date
        history.corrected = asset.shown if asset.zone_tag else None
    elif original.stamps and not any(_shows(asset, stamp) for stamp in original.stamps):
        history.corrected = asset.shown
    elif not asset.file_time and asset.shown.year in exif.YEARS:
        history.recorded = _as_listed(asset)
    if formats.identify(head) and raw.is_raw(head):  # an unknown format would be handed to LibRaw
        history.recorded = {**history.recorded, "kind": Kind.RAW}
    return history


def spare_untold(begun: Iterable[History], assets: Mapping[str, Asset]) -> None:
    """Leave alone the files whose original cannot tell, if their device's new photos suggest an earlier correction.

    Their recorded times are gone, so they keep what they show and say nothing about the clock.
    """
    devices: dict[tuple[str, ...], list[History]] = defaultdict(list)
    for history in begun:
        said = assets[history.asset_id].metadata
        devices[history.owner_id, said["make"], said["model"]].append(history)
    for own in devices.values():
        told = [history for history in own if history.recorded.keys() >= set(_FROM_ORIGINAL)]
        zones = Counter(history.corrected.utcoffset() for history in told if history.corrected)
        cameras_s = {history.recorded["utc_offset_s"] for history in told}
        for history in own:
            asset, alike = assets[history.asset_id], zones[history.seen.utcoffset()]
            untold = "recorded_s" in history.recorded and not history.recorded.keys() >= set(_FROM_ORIGINAL)
            # Every write leaves a zone behind.
            foreign = told and zone_of(asset.shown) not in cameras_s and not asset.zone_by_place
            if untold and (2 * alike > len(told) or (asset.zone_tag and (alike or foreign))):
                history.recorded = {name: value for name, value in history.recorded.items() if name == "kind"}
                history.corrected = history.seen


def observe(history: History, asset: Asset) -> bool:
    """Take in what Immich shows now. Returns whether that is news."""
    if same(asset.shown, history.seen):
        return False
    old, history.seen = history.seen, asset.shown
    if any(same(asset.shown, time) for time in history.sent):
        history.corrected = None
        if same(asset.shown, history.sent[-1]):
            history.outcome = Outcome.SETTLED
            history.sent = [] if same(asset.shown, history.before) else history.sent
    elif asset.external and history.sent and not history.corrected and same(asset.shown, history.before):
        history.outcome = Outcome.LOST  # a library that cannot keep an edit forgets it when it next reads the file
    elif not history.corrected and history.sent and _taken_in_own_zone(asset, old, history.sent[-1]):
        _settle_in_own_zone(history)
    elif not _only_placed(asset, old):
        history.corrected, history.outcome = asset.shown, Outcome.SETTLED
    elif not history.corrected and same(old, history.before):
        history.before = asset.shown
    elif not history.corrected:
        history.sent = [*history.sent, asset.shown]
    return True


def described(members: Iterable[Member], known: Mapping[str, History]) -> dict[str, Metadata]:
    """By path. A device's videos, whose serial number is not read, get its photos' if those agree on one."""
    said = {m: Metadata(**{**m.metadata, **known[m.asset_id].recorded}) for m in members}
    serials: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for member, own in said.items():
        serials[member.owner_id, own.make, own.model] |= {own.serial} - {""}
    only = {device: min(found) for device, found in serials.items() if len(found) == 1}
    return {m.path: replace(o, serial=only.get((m.owner_id, o.make, o.model), o.serial)) for m, o in said.items()}


def correction(history: History) -> datetime | None:
    """A person's time, as the solver takes it. An offset of 0 is also how Immich keeps a time that has no zone."""
    time = history.corrected
    return time and (time if time.utcoffset() else time.replace(tzinfo=None))


def _shows(asset: Asset, stamp: Metadata) -> bool:
    """Whether Immich shows a video's own stamp. A bare one may be UTC, for which it has found a zone."""
    apart_s, zone_s = to_seconds(asset.shown) - (stamp.recorded_s or 0), zone_of(asset.shown) or 0
    if stamp.utc_offset_s is not None:
        return abs(apart_s - zone_s + stamp.utc_offset_s) < _AGREES_S or (
            not asset.zone_tag and abs(apart_s) < _AGREES_S
        )
    in_utc = asset.zone_by_place or is_phone(Metadata(**asset.metadata)) or not asset.metadata["make"]
    return abs(apart_s) < _AGREES_S or (in_utc and abs(apart_s - zone_s) < _AGREES_S)


def _only_placed(asset: Asset, old: datetime) -> bool:
    """A new position gives a time a zone. Whether Immich then keeps the wall clock or the instant, it is no edit."""
    kept = same_instant(asset.shown, old) or same_instant(asset.shown.replace(tzinfo=old.tzinfo), old)
    return asset.zone_by_place and kept


def _taken_in_own_zone(asset: Asset, old: datetime, sent: datetime) -> bool:
    """Immich may store a write's instant, and go on showing the zone of the file or of its position."""
    arrived = same_instant(asset.shown, sent) and not same_instant(old, sent)
    return arrived and (asset.zone_by_place or asset.shown.utcoffset() == old.utcoffset())


def _settle_in_own_zone(history: History) -> None:
    last, history.sent, history.outcome = history.sent[-1], [*history.sent, history.seen], Outcome.SETTLED
    if not same(last, history.before):
        return
    if last.utcoffset() or history.recorded.get("utc_offset_s") is not None:
        history.before, history.sent = history.seen, []
    else:  # it was only a wall clock, and that is still to be put back
        history.before = last.replace(tzinfo=history.seen.tzinfo)


def _tags(head: bytes) -> Metadata:
    if formats.identify(head) == "JPEG":  # only its header is read, and by Python code
        with suppress(UnreadableFile), photos.opened(head) as image:
            return tags.read(head, image)
    return exif.read(head) if head else Metadata()


def _as_listed(asset: Asset) -> dict[str, Any]:
    zone_s, video = zone_of(asset.shown), asset.metadata["kind"] == Kind.VIDEO
    # Immich takes a video's bare stamp for UTC. A phone's is; a camera's is mostly its own wall clock.
    in_utc = video and not zone_s and is_phone(Metadata(**asset.metadata))
    return {
        "recorded_s": to_seconds(asset.shown),
        "utc_offset_s": 0 if in_utc else zone_s or None,
        "precision_s": 0.001 if asset.shown.microsecond else 1.0,
        "time_source": TimeSource.VIDEO if video else TimeSource.EXIF,
        "in_utc": in_utc,
    }
