"""The posterior over the shift between two groups of clocks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..shots import Floats, Tie
from . import prior
from .affinities import Affinities
from .density import Density
from .likelihood import Likelihood, Side
from .vouching import Clock

GROSS_S = 1500.0  # an error beyond this puts a photo in the wrong part of the event
WORD_S = 600.0  # the pictures cannot overrule a vouched clock by less than this
_PEAK_S = 600.0
_OVERRULED = 0.002  # a vouched clock keeps its word while that has at least this chance
# Sound adds a spike to the likelihood, worth as much as a stretch of shifts this long. For music, that is about one
# peak of the pictures', which it can so sharpen but not replace. Live sound outweighs all the other shifts together.
_MUSIC_S, _LIVE_SPANS = 1000.0, 1000.0
_HOPELESS = 40.0  # a log height below the best, as guessed. On real events, none so skipped was really within 25
_TIE_S = 0.5  # a video's start is known to the second
# A side takes the best connected clocks up to either of these, so a comparison costs the same in any event.
_CLOCKS_A_SIDE, _PHOTOS_A_SIDE = 8, 300
Group = dict[int, float]  # each clock's offset, in a frame of the group's own


@dataclass(frozen=True)
class Link:
    """What is known about the shift that puts one group into another's frame."""

    shift_s: float
    error: Density | None  # of the true shift less `shift_s`; None where vouched clocks on both sides settle it
    confidence: float = 1.0  # that the error is not gross
    uncertainty_s: float = 0.0  # 95% half-width, if it is not
    evidence: float = np.inf  # log-likelihood ratio of the pictures at `shift_s`
    likeness: float = 1.0  # the best cosine between photos that `shift_s` brings together


@dataclass(frozen=True)
class Linker:
    affinities: Affinities
    clocks: Sequence[Clock]
    magnitudes: Floats  # (clocks, clocks)
    ties: Sequence[Tie] = ()

    def links(self, pairs: Sequence[tuple[Group, Group]]) -> list[Link]:
        return list(self.affinities.spread(lambda pair: self.link(*pair), pairs))

    def link(self, fixed: Group, moving: Group) -> Link:
        likelihood = Likelihood(self.affinities, self.side(fixed, moving), self.side(moving, fixed))
        heard = self._heard(fixed, moving)
        density = self._density(likelihood, fixed, moving, heard)
        words_s = np.array([a - b for a in self._vouched(fixed) for b in self._vouched(moving)])
        if len(words_s) and (chances := density.within(words_s, WORD_S)).max() >= _OVERRULED:
            return Link(float(words_s[chances.argmax()]), None)
        shift_s = density.centre_s(_PEAK_S)
        error = Density(density.nodes_s - shift_s, density.log_height)
        confidence = float(error.within(0.0, GROSS_S))
        evidence = float(likelihood(np.array([shift_s]))[0])
        likeness = self._likeness(likelihood, shift_s)
        if any(live and abs(at_s - shift_s) <= 4 * _TIE_S for at_s, live in heard):
            evidence, likeness = max(evidence, 0) + np.log(_LIVE_SPANS), 1.0  # the cameras may face different ways
        return Link(shift_s, error, confidence, error.radius_s(0.95 * confidence), evidence, likeness)

    def _heard(self, fixed: Group, moving: Group) -> list[tuple[float, bool]]:
        """The shift that each tie between the groups asks for, and whether it is live."""
        shots = self.affinities.shots
        return [
            (shots.time_s[a] + fixed[shots.clock[a]] + lag_s - shots.time_s[b] - moving[shots.clock[b]], tie.live)
            for tie in self.ties
            for a, b, lag_s in ((tie.first, tie.second, tie.lag_s), (tie.second, tie.first, -tie.lag_s))
            if shots.clock[a] in fixed and shots.clock[b] in moving
        ]

    def _likeness(self, likelihood: Likelihood, shift_s: float) -> float:
        together = np.abs(likelihood.fixed.time_s[:, None] - likelihood.moving.time_s - shift_s) <= GROSS_S
        return float(likelihood.cosines.max(where=together, initial=-1))

    def _density(self, likelihood: Likelihood, fixed: Group, moving: Group, heard: list[tuple[float, bool]]) -> Density:
        low_s, high_s = likelihood.meeting_s
        curve, log_shift = likelihood.curve(), prior.log_shift(self.clocks, fixed, moving)
        heard_s = np.array([at_s for at_s, _ in heard])
        worth_s = np.array([_LIVE_SPANS * (high_s - low_s) if live else _MUSIC_S for _, live in heard])

        def without_pictures(shifts_s: Floats) -> Floats:
            before = log_shift(shifts_s) + prior.log_placement(shifts_s, low_s, high_s)
            # The best tie alone counts: a song played twice makes many that agree.
            spikes = np.log(worth_s / (2 * _TIE_S)) - np.abs(shifts_s[:, None] - heard_s) / _TIE_S
            return before + np.logaddexp(0, spikes.max(axis=1, initial=-np.inf))

        def log_posterior(shifts_s: Floats) -> Floats:
            return without_pictures(shifts_s) + curve(shifts_s)

        agreeing_s = np.array(
            [
                fixed[a] - moving[b]
                for a in prior.anchors(self.clocks, fixed)
                for b in prior.anchors(self.clocks, moving)
            ]
        )
        beyond_s = 4.0 ** np.arange(17)
        seeds_s = (
            likelihood.seeds_s(),
            np.linspace(low_s, high_s, 64),
            low_s - beyond_s,
            high_s + beyond_s,
            (heard_s[:, None] + _TIE_S * np.array([-30, -8, -4, -2, -1, 0, 1, 2, 4, 8, 30])).ravel(),
        )
        nodes_s, peaks_s = np.unique(np.concatenate(seeds_s)), prior.peaks_s(agreeing_s, low_s, high_s)
        pictures = curve(nodes_s)
        found = Density(nodes_s, without_pictures(nodes_s) + pictures)
        # The prior has up to thousands of peaks, which count for nothing where the pictures are far better elsewhere.
        beside = np.maximum(pictures[1:], pictures[:-1]).clip(min=0)[np.searchsorted(nodes_s[1:-1], peaks_s)]
        highest = log_shift(agreeing_s).max() + prior.log_placement(np.array([low_s]), low_s, high_s)
        hopeful = highest + beside >= found.log_height.max() - _HOPELESS
        return found.adding(log_posterior, peaks_s[hopeful]).refined(log_posterior)

    def side(self, group: Group, other: Group) -> Side:
        return Side.of(self.affinities.shots, {clock: group[clock] for clock in self.facing(group, other)})

    def facing(self, group: Group, other: Group) -> list[int]:
        """The clocks whose pictures stand for a group when it is compared with the other."""
        own = np.array(sorted(group))
        strength = self.magnitudes[np.ix_(own, np.array(list(other)))].max(axis=1)
        closest = own[np.argsort(-strength, kind="stable")[:_CLOCKS_A_SIDE]].tolist()
        shots = self.affinities.shots
        enough = np.searchsorted(np.cumsum([len(shots.members[clock]) for clock in closest]), _PHOTOS_A_SIDE)
        return closest[: max(int(enough) + 1, 2)]

    def _vouched(self, group: Group) -> list[float]:
        return [by for clock, by in group.items() if self.clocks[clock].vouch]
