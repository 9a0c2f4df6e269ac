"""Tying clocks together: the surest link first, and then each link again in the light of all the others."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import TypeVar

import numpy as np

from .posterior import GROSS_S, Group, Link, Linker

_MIN_CONFIDENCE = 0.9  # a weaker link would lend its pictures to the wrong times
_MIN_GUESS = 0.5  # ... but other guesses may lean on it
MIN_EVIDENCE = 3.0  # pictures must speak for a link; a prior alone makes none
MIN_LIKENESS = 0.4  # ... and some that it brings together must look alike
_CERTAIN, _AMPLE_EVIDENCE = 0.9999, 25.0
_NEIGHBOURS = 4
_SWEEPS = 2
_STILL = 0.25  # a part that moves by less than this share of its uncertainty is left out of the next sweep
_AT_ONCE = 8  # links that are worked out side by side
_SAME_WORD_S = 1.0
Clocks = frozenset[int]
_Pair = tuple[Clocks, Clocks]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Cluster:
    offsets_s: Group
    parts: tuple[Clocks, ...] = ()  # the clusters that it was merged from, at every level


def merge(linker: Linker, usable: list[int]) -> list[Cluster]:
    clusters = {frozenset([clock]): Cluster({clock: 0.0}) for clock in usable}
    links: dict[_Pair, Link] = {}
    ahead: dict[_Pair, Link] = {}  # worked out beside another. It counts only once it is asked for
    while len(clusters) > 1:
        for a, b in (candidates := _candidates(linker, list(clusters))):
            if (a, b) not in ahead:
                unknown = (pair for pair in candidates if pair not in ahead)
                batch = _apart(unknown, lambda pair: (pair[0] | pair[1],) * 2)
                found = linker.links([(clusters[c].offsets_s, clusters[d].offsets_s) for c, d in batch])
                ahead |= zip(batch, found, strict=True)
            links[a, b] = ahead[a, b]
            if _beyond_doubt(links[a, b]):  # no other could be surer, so they need not be worked out
                break
        good = [pair for pair, link in links.items() if _holds(link)]
        if not good:
            break
        a, b = max(good, key=lambda pair: (round(links[pair].confidence, 3), links[pair].evidence))
        fixed, moving = clusters.pop(a), clusters.pop(b)
        moved = {clock: by + links[a, b].shift_s for clock, by in moving.offsets_s.items()}
        clusters[a | b] = Cluster(fixed.offsets_s | moved, (*fixed.parts, *moving.parts, a, b))
        links = {pair: link for pair, link in links.items() if a not in pair and b not in pair}
    return list(clusters.values())


def revisit(linker: Linker, cluster: Cluster) -> tuple[Group, dict[Clocks, Link]]:
    """Estimate each part against all the rest. Returns the offsets, and the link that holds each part in place.

    Parts that do not see each other's pictures are estimated side by side.
    """
    offsets_s, links = dict(cluster.offsets_s), {}
    parts = sorted(cluster.parts[:-1], key=len, reverse=True)  # the last two parts are one cut, seen from either side

    def sides(part: Clocks) -> tuple[Group, Group]:
        return {c: by for c, by in offsets_s.items() if c not in part}, {c: offsets_s[c] for c in sorted(part)}

    seen = {part: part.union(linker.facing(*sides(part))) for part in parts}
    for _ in range(_SWEEPS if len(parts) > 1 else 1):
        waiting = list(parts)
        while wave := _apart(waiting, lambda part: (part, seen[part])):
            for part, link in zip(wave, linker.links([sides(part) for part in wave]), strict=True):
                links[part] = link
                waiting.remove(part)
                for clock in part:
                    offsets_s[clock] += link.shift_s
                # A leap, or a move to a vouched clock's word, changes the prior for all: the rest are done again.
                if abs(link.shift_s) > (GROSS_S if link.error else _SAME_WORD_S):
                    break
        parts = [part for part in parts if not _still(links[part])]
    return offsets_s, links


def bridge(linker: Linker, home: Group, others: list[Group]) -> list[tuple[float, list[Link]]]:
    """Place the clusters that no sure link holds, the most confident first, each leaning on those before it.

    Returns each one's shift into `home`'s frame, and the links that this rests on.
    """
    placed, leans_on = dict(home), {clock: list[Link]() for clock in home}
    found: dict[int, tuple[float, list[Link]]] = {}
    links = dict(enumerate(linker.links([(placed, group) for group in others])))
    while links:
        index = max(links, key=lambda index: (links[index].likeness >= MIN_LIKENESS, links[index].confidence))
        link, group = links.pop(index), others[index]
        nearest = max(placed, key=lambda clock: linker.magnitudes[clock, list(group)].max())
        found[index] = link.shift_s, [link, *leans_on[nearest]]
        if link.likeness >= MIN_LIKENESS and link.confidence >= _MIN_GUESS:
            placed |= {clock: by + link.shift_s for clock, by in group.items()}
            leans_on |= dict.fromkeys(group, found[index][1])
            touching = sorted(
                links, key=lambda other: -linker.magnitudes[np.ix_(list(group), list(others[other]))].max()
            )[:_NEIGHBOURS]
            links |= zip(touching, linker.links([(placed, others[other]) for other in touching]), strict=True)
    return [found[index] for index in range(len(others))]


def _apart(items: Iterable[_T], reach: Callable[[_T], tuple[Clocks, Clocks]]) -> list[_T]:
    """The first few that are independent of each other. `reach` gives the clocks that one moves, and sees."""
    moved: set[int] = set()
    seen: set[int] = set()
    taken: list[_T] = []
    for item in takewhile(lambda _: len(taken) < _AT_ONCE, items):
        moves, sees = reach(item)
        if moved.isdisjoint(sees) and seen.isdisjoint(moves):
            moved |= moves
            seen |= sees
            taken.append(item)
    return taken


def _beyond_doubt(link: Link) -> bool:
    return link.confidence >= _CERTAIN and link.evidence >= _AMPLE_EVIDENCE


def _still(link: Link) -> bool:
    return _beyond_doubt(link) and abs(link.shift_s) <= _STILL * link.uncertainty_s


def _holds(link: Link) -> bool:
    return link.confidence >= _MIN_CONFIDENCE and link.evidence >= MIN_EVIDENCE


def _candidates(linker: Linker, clusters: list[Clocks]) -> list[_Pair]:
    """Each cluster with those that it has the strongest connections to, and vouched ones with each other.

    The strongest come first, and small clusters before large ones, which cost more to compare.
    """
    by_clock = np.array([linker.magnitudes[list(cluster)].max(axis=0) for cluster in clusters])
    strength = np.array([by_clock[:, list(cluster)].max(axis=1) for cluster in clusters])
    np.fill_diagonal(strength, -1)
    nearest = np.argsort(-strength, axis=1, kind="stable")[:, :_NEIGHBOURS].tolist()
    pairs = {(min(a, b), max(a, b)) for a, row in enumerate(nearest) for b in row if a != b}
    vouched = [index for index, cluster in enumerate(clusters) if any(linker.clocks[c].vouch for c in cluster)]
    pairs |= {(other, vouched[-1]) for other in vouched[:-1][-_NEIGHBOURS:]}
    sizes = np.array([len(cluster) for cluster in clusters])
    promise = strength / np.sqrt(sizes[:, None] + sizes)
    return [(clusters[a], clusters[b]) for a, b in sorted(pairs, key=lambda pair: (-promise[pair], pair))]
