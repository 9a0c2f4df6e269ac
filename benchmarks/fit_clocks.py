"""Fit the likelihood's weights to events with known clocks, or check them leaving one event out at a time."""

import random
from collections.abc import Sequence
from pathlib import Path

import click
import examples
import known_events
import numpy as np
import torch

from semsync_plugin.clocks import auto
from semsync_plugin.clocks.affinities import Affinities
from semsync_plugin.clocks.density import Density
from semsync_plugin.clocks.likelihood import Likelihood, Side
from semsync_plugin.clocks.vouching import Clock
from semsync_plugin.clocks.weights import FITTED, Weights
from semsync_plugin.times import DAY, HOUR, YEAR

# Where each weight starts, and how far it may cheaply stray: ten events cannot pin down this many on their own.
START = {
    "log_scale_s": ([3.3, 4.7, 6.3, 8.0], 1),
    "pace": ([0.2, 0.25, 0.3, 0.25], 0.15),
    "cosine": ([11.0, 9.0, 5.0, 4.0], 3),
    "coverage": ([3.0, 1.0, 0.5, 0.3], 1.5),
    "light": ([0.3, 0.3, 0.2, 0.2], 0.2),
    "floor": ([0.0] * 4, 2),
    "rarity": ([0.4] * 4, 0.2),
    "alike": ([1.0, 1.5, 0.0, -1.5], 2),
    "present": ([-20.0, -0.5, -1.0, -1.0], 2),
    "partner": ([0.5] * 4, 0.2),
    "duration": ([0.5] * 4, 0.2),
    "density": ([0.75] * 4, 0.2),
    "recurring": (0.7, 1),
    "vote": (1.0, 0.3),
    "crowd": (0.15, 0.2),
    "gain": (0.8, 0.4),
    "loss": (0.6, 0.4),
    "knee": (4.0, 1),
    "overlap": (0.0, 2),
    "level": (0.0, 2),
}
# People dealt from one album shoot at once less often than real ones. So that this cannot count against a shift, the
# sharpest scale has no weight for mere presence, and the others may not become sharp.
_LEAST = {"log_scale_s": np.log([10, 75, 75, 75]).tolist(), "pace": 0.0}
_APART = 0.1  # share of the examples
_BATCH, _STRAYING, _ROUNDS = 12, 0.004, 12


def surprise(weights: Weights, example: examples.Example) -> torch.Tensor:
    """The negative log posterior of the truth, under a flat prior."""
    sides = (Side.of(example.shots, dict.fromkeys(clocks, 0.0)) for clocks in (example.fixed, example.moving))
    likelihood = Likelihood(Affinities(example.shots, example.matches, weights), *sides)
    low_s, high_s = likelihood.meeting_s
    truth_s = np.linspace(-example.within_s, example.within_s, 7)
    seeds_s = np.concatenate([likelihood.seeds_s(), np.linspace(low_s, high_s, 64), truth_s.clip(low_s, high_s)])
    with torch.no_grad():
        nodes_s = Density.explore(lambda shifts_s: likelihood(shifts_s).numpy().astype(float), seeds_s).nodes_s
    shares = torch.tensor((1 - _APART) * np.gradient(nodes_s) / (high_s - low_s))
    total = torch.logaddexp((likelihood(nodes_s) + shares.log()).logsumexp(0), torch.tensor(_APART).log())
    return total - (likelihood(truth_s).logsumexp(0) if low_s < 0 < high_s else 0)


def fit(data: Sequence[examples.Example], steps: int) -> Weights:
    strayed = {name: torch.zeros_like(torch.tensor(start), requires_grad=True) for name, (start, _) in START.items()}

    def weights() -> Weights:
        values = {name: torch.tensor(start) + step * strayed[name] for name, (start, step) in START.items()}
        return Weights(**values | {name: values[name].clamp(min=torch.tensor(least)) for name, least in _LEAST.items()})

    optimiser, rng = torch.optim.Adam(strayed.values(), 0.06), random.Random(0)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, steps)
    for _ in range(steps):
        optimiser.zero_grad()
        for example in rng.sample(data, _BATCH):
            (surprise(weights(), example) / _BATCH).backward()
        (_STRAYING * sum(value.square().sum() for value in strayed.values())).backward()
        torch.nn.utils.clip_grad_norm_(strayed.values(), 5)
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        return weights()


def trials(weights: Weights, photos: list[known_events.Photo], rng: random.Random) -> list[tuple[str, float, float]]:
    """Status, error and uncertainty of each clock, with the event's albums dealt out and errors planted."""
    found = []
    for album in examples.albums(photos) * 4:
        galleries = examples.deal(album, 5 if len(album) > 60 else 3, rng.choice([1, 0.5]), rng)
        errors_s = [0, *(rng.uniform(-1, 1) * rng.choice([0, HOUR / 3, DAY / 2, 9 * YEAR]) for _ in galleries[1:])]
        clocks = [Clock(len(gallery), named=number == 0) for number, gallery in enumerate(galleries)]
        estimates = auto.solve(*known_events.arrays(galleries, errors_s), clocks, weights).estimates
        found += [(e.status, abs(e.offset_s + s), e.uncertainty_s) for e, s in zip(estimates, errors_s, strict=True)][
            1:
        ]
    return found


def report(found: list[tuple[str, float, float]]) -> None:
    for status in ("synced", "likely", "unsynced"):
        error_s, uncertainty_s = np.array([row[1:] for row in found if row[0] == status], float).reshape(-1, 2).T
        line = f"{status}: {len(error_s)} clocks"
        if len(error_s) and status != "unsynced":
            line += f", {np.sum(error_s >= HOUR / 2)} over 30 min off, median error {np.median(error_s):.0f} s"
            line += f", {np.mean(error_s <= uncertainty_s):.1%} within their uncertainty"
        click.echo(line)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--steps", default=400, help="Of each fit.")
@click.option(
    "--leave-out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Fit without each event in turn, keep those weights in this folder, and report on the events left out.",
)
def main(folder: Path, steps: int, leave_out: Path | None) -> None:
    known = known_events.load(folder, folder / "features.db")
    torch.set_num_threads(1)
    if not leave_out:
        fit(list(examples.draw(known, _ROUNDS, random.Random(0))), steps).save(FITTED)
        click.echo(f"Wrote {FITTED}")
        return
    leave_out.mkdir(exist_ok=True)
    found = []
    for name, photos in known.items():
        if not (path := leave_out / f"{name}.json").exists():
            others = {other: each for other, each in known.items() if other != name}
            fit(list(examples.draw(others, _ROUNDS, random.Random(0))), steps).save(path)
        found += trials(Weights.load(path), photos, random.Random(name))
    report(found)


if __name__ == "__main__":
    main()
