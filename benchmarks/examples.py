"""Examples to fit on: two sides of an event, whose true shift is zero or which never met."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from known_events import Photo, arrays

from semsync_plugin.shots import Matches, Shots
from semsync_plugin.times import DAY, HOUR, YEAR

_BURST_GAP_S, _SHAKE_S = 10, 20
_ALBUM_FILES = 40  # a camera with this many can be dealt to several people
_EXACT_S = 8  # nobody knows a real offset better
Galleries = list[list[Photo]]


@dataclass(frozen=True)
class Example:
    event: str
    shots: Shots
    matches: Matches
    fixed: Sequence[int]
    moving: Sequence[int]
    within_s: float


def draw(known: dict[str, list[Photo]], rounds: int, rng: random.Random) -> Iterator[Example]:
    for name, photos in list(known.items()) * rounds:
        cameras = by_camera(photos)
        vague = max(photo.within_s for photo in photos) >= HOUR / 4
        for _ in range(0 if len(cameras) == 1 else 2 if vague else 5):
            share = rng.choice([1, 0.8, 0.6, 0.35])
            yield from _meeting(name, [_some(camera, share, rng) for camera in cameras], rng, exact=False)
        own = albums(photos)
        for _ in range(0 if not own else 10 if max(map(len, own)) > 100 or len(cameras) == 1 else 4):
            album = rng.choice(own)
            if rng.random() < 0.87:
                people = rng.choice([2, 3, 5, 6, 6] if len(album) > 100 else [2, 3, 5])
                presence = rng.choice([1, 0.45 if people > 4 else 0.65])
                yield from _meeting(name, deal(album, people, presence, rng), rng, exact=True)
            else:
                stranger = max(by_camera(known[rng.choice(sorted(known))]), key=len)
                share = rng.choice([1, 0.6, 0.3])
                sides = [_some(side, share, rng) for side in _apart(album, stranger, rng)]
                if all(sides):
                    yield Example(name, *arrays(sides, [0, 50 * YEAR]), [0], [1], _EXACT_S)


def albums(photos: Sequence[Photo]) -> Galleries:
    return [camera for camera in by_camera(photos) if len(camera) >= _ALBUM_FILES]


def deal(album: Sequence[Photo], people: int, presence: float, rng: random.Random) -> Galleries:
    """Hand whole bursts to people who arrive in turn, each staying for the share `presence` of the album."""
    starts = [0, *(i for i in range(1, len(album)) if album[i].true_s - album[i - 1].true_s > _BURST_GAP_S), len(album)]
    galleries: Galleries = [[] for _ in range(people)]
    for number, (start, end) in enumerate(pairwise(starts)):
        now = (number + 0.5) / (len(starts) - 1)
        there = [
            g for person, g in enumerate(galleries) if 0 <= now - (1 - presence) * person / (people - 1) <= presence
        ]
        # Real people often shoot at once. Unshaken bursts never would, and the fit would learn that.
        shake_s = rng.uniform(-_SHAKE_S, _SHAKE_S)
        rng.choice(there).extend(replace(photo, true_s=photo.true_s + shake_s) for photo in album[start:end])
    return [sorted(gallery, key=lambda photo: photo.true_s) for gallery in galleries if gallery]


def _meeting(name: str, galleries: Galleries, rng: random.Random, exact: bool) -> Iterator[Example]:
    galleries = [gallery for gallery in galleries if gallery]
    if len(galleries) < 2:
        return
    chosen = rng.sample(range(len(galleries)), rng.randint(2, len(galleries)))
    cut = rng.choice([1, 1, len(chosen) // 2])
    if exact and rng.random() < 0.3:  # early arrivals against late ones
        first = rng.randint(0, len(galleries) - len(chosen))
        chosen, cut = list(range(first, first + len(chosen))), rng.randint(1, len(chosen) - 1)
    sides = chosen[cut:], chosen[:cut]
    within_s = 0 if exact else max(min(galleries[g][0].within_s for g in side) for side in sides)
    yield Example(name, *arrays(galleries, [0] * len(galleries)), *sides, max(within_s, _EXACT_S))


def _apart(album: list[Photo], stranger: list[Photo], rng: random.Random) -> Galleries:
    """The same places on other days, an earlier and a later part, or another event."""
    kind, days = rng.random(), [int((photo.true_s - album[0].true_s + 3 * HOUR) // DAY) for photo in album]
    if kind < 0.45 and days[-1]:
        return [[photo for photo, day in zip(album, days, strict=True) if day % 2 == odd] for odd in (0, 1)]
    if kind < 0.75 or stranger[0].event == album[0].event:
        cut = rng.randint(len(album) // 4, len(album) * 3 // 4)
        return [album[: cut - len(album) // 6], album[cut + len(album) // 6 :]]
    return [album, stranger]


def by_camera(photos: Sequence[Photo]) -> Galleries:
    return [[photo for photo in photos if photo.camera == camera] for camera in sorted({p.camera for p in photos})]


def _some(photos: Sequence[Photo], share: float, rng: random.Random) -> list[Photo]:
    return [photo for photo in photos if rng.random() < share]
