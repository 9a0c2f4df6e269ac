"""Phones that name no zone are taken to show the same as the phones around them."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..clocks import zones
from ..clocks.vouching import Clock, Vouch, usual_zone_s
from ..media.metadata import Metadata
from ..shots import nearest
from ..times import HOUR
from .bodies import Body


def lend_zones(
    bodies: Sequence[Body], clocks: Sequence[Clock], tagged: Container[int]
) -> tuple[list[Body], list[Clock]]:
    """`tagged` are the ids of the files that name their zone themselves."""
    usual_s, bodies, clocks = usual_zone_s(clocks), list(bodies), list(clocks)
    phones = [number for number, clock in enumerate(clocks) if clock.phone and clock.vouch and not clock.in_utc]
    sure = [n for n in phones if clocks[n].vouch == Vouch.GPS or any(e.id in tagged for e in bodies[n].entries)]
    if lenders := _shown((bodies[number] for number in sure), usual_s):
        for number in (n for n in phones if n not in sure and clocks[n].utc_offset_s == usual_s):
            pairs = zip(bodies[number].entries, _beside(bodies[number], lenders), strict=True)
            kept_s = [_at_a_border(entry.metadata, other, usual_s) for entry, other in pairs]
            bodies[number] = _in_zones(bodies[number], kept_s)
    # Where the others change their zone, on a trip or for summer time, so does one that has no position either.
    lenders = _shown((bodies[number] for number in phones), usual_s)
    if len({photo.utc_offset_s for photo in lenders}) > 1:
        for number in (n for n in phones if clocks[n].utc_offset_s is None):
            bodies[number] = _in_zones(bodies[number], [p.utc_offset_s for p in _beside(bodies[number], lenders)])
            clocks[number] = replace(clocks[number], utc_offset_s=usual_s, zones_lent=True)
    return bodies, clocks


def _shown(phones: Iterable[Body], usual_s: int | None) -> list[Metadata]:
    """Their files that have a zone, by wall clock. One that never leaves its home zone has no say."""
    found = []
    for phone in phones:
        own = [e.metadata for e in phone.entries if e.metadata.utc_offset_s is not None and not e.metadata.in_utc]
        found += own if any(photo.utc_offset_s == usual_s for photo in own) else []
    return sorted(found, key=lambda photo: (photo.recorded_s, photo.utc_offset_s))


def _beside(body: Body, lenders: Sequence[Metadata]) -> list[Metadata]:
    """For each of its files, the lender that shows the nearest time."""
    own_s = np.array([entry.metadata.recorded_s for entry in body.entries])
    return [lenders[index] for index in nearest(np.array([photo.recorded_s for photo in lenders]), own_s)]


def _at_a_border(photo: Metadata, other: Metadata, usual_s: int | None) -> int | None:
    """Just across one, phones stay with the network that they came from. `other` shows whether they did."""
    other_s = other.recorded_s or 0
    if photo.utc_offset_s == usual_s or other.utc_offset_s != usual_s or abs((photo.recorded_s or 0) - other_s) > HOUR:
        return photo.utc_offset_s
    # If this place was in the usual zone at the other's moment, summer time has changed it since.
    across = zones.at_position(photo, other_s, usual_s) == photo.utc_offset_s
    return usual_s if across else photo.utc_offset_s


def _in_zones(body: Body, zones_s: Sequence[int | None]) -> Body:
    pairs = zip(body.entries, zones_s, strict=True)
    return replace(body, entries=[replace(e, metadata=replace(e.metadata, utc_offset_s=z)) for e, z in pairs])
