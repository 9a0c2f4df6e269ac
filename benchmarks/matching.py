"""Time the descriptor matching of `--method jrs` against OpenCV's brute-force matcher, one thread each, by CPU time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import click
import cv2
import numpy as np
import torch

from semsync_plugin.matching import descriptors, exhaustive
from semsync_plugin.media import photos
from semsync_plugin.pipeline import comparing
from semsync_plugin.pipeline.scan import scan

Pair = tuple[int, int]


@dataclass
class Baseline:
    """What OpenCV finds, and its seconds a pair. Only the calls of its matcher are timed."""

    matches: dict[Pair, set[Pair]]
    frugal_s: float  # every descriptor one way, and back only for those that passed
    both_ways_s: float


def some_photos(event: Path, most: int) -> list[Path]:
    """Spread evenly over the event."""
    paths = sorted(path for path in scan(event).stamps if Path(path).suffix.lower() in (".jpg", ".jpeg"))
    if len(paths) < 2:
        raise click.ClickException(f"{event} has fewer than two JPEG photos.")
    return [event / paths[index] for index in np.linspace(0, len(paths) - 1, min(most, len(paths)), dtype=int)]


def grey(path: Path) -> np.ndarray:
    return photos.decode_grey(path.read_bytes(), exhaustive.SIDE_PX)


def by_opencv(sets: Sequence[np.ndarray], pairs: Sequence[Pair], clock: Callable[[], float]) -> Baseline:
    roots = [np.sqrt(own / np.maximum(own.sum(axis=1, keepdims=True), 1)).astype(np.float32) for own in sets]
    spent_s = dict.fromkeys(("forth", "some back", "all back"), 0.0)

    def clear_nearest(part: str, first: np.ndarray, second: np.ndarray) -> dict[int, int]:
        started_s = clock()
        found = cv2.BFMatcher().knnMatch(first, second, k=2) if len(first) and len(second) > 1 else []
        spent_s[part] += clock() - started_s
        return {m.queryIdx: m.trainIdx for m, n in found if m.distance <= descriptors.RATIO * n.distance}

    matches = {}
    for a, b in pairs:
        forth = clear_nearest("forth", roots[a], roots[b])
        clear_nearest("some back", roots[b][sorted(set(forth.values()))], roots[a])
        back = clear_nearest("all back", roots[b], roots[a])
        matches[a, b] = {(i, j) for i, j in forth.items() if back.get(j) == i}
    return Baseline(matches, *((spent_s["forth"] + spent_s[back]) / len(pairs) for back in ("some back", "all back")))


def by_semsync(sets: Sequence[np.ndarray], pairs: Sequence[Pair], device: torch.device) -> dict[Pair, np.ndarray]:
    """From the stored bytes to the matches in main memory, in the tasks that `sync` makes."""
    found = {}
    for task in comparing.squares(pairs, device):
        found.update(zip(task, descriptors.match([(sets[a], sets[b]) for a, b in task], device), strict=True))
    return found


def race(sets: Sequence[np.ndarray], device: torch.device, clock: Callable[[], float], sample: int) -> bool:
    """Print the times for all pairs, of which OpenCV does a sample. True if the matches are the same."""
    pairs = list(combinations(range(len(sets)), 2))
    chosen = [pairs[index] for index in np.random.default_rng(0).permutation(len(pairs))[:sample]]
    theirs = by_opencv(sets, chosen, clock)
    times_s = []
    for _ in range(3):
        started_s = clock()
        ours = by_semsync(sets, pairs, device)
        times_s.append((clock() - started_s) / len(pairs))
    ours_s = float(np.median(times_s))
    differing = sum(len(own ^ set(map(tuple, ours[pair].tolist()))) for pair, own in theirs.matches.items())
    total = sum(map(len, theirs.matches.values()))
    click.echo(f"matching {len(pairs)} pairs, {np.mean([len(own) for own in sets]):.0f} descriptors a picture")
    click.echo(f"  Semsync on {device.type}: {1000 * ours_s:.3f} ms a pair")
    for name, theirs_s in (("back only where needed", theirs.frugal_s), ("both ways", theirs.both_ways_s)):
        click.echo(
            f"  OpenCV, {cv2.getNumThreads()} threads, {name}: {1000 * theirs_s:.2f} ms ({theirs_s / ours_s:.1f}x)"
        )
    click.echo(f"  {differing} of OpenCV's {total} matches in {len(chosen)} pairs differ")
    return differing <= total // 10_000  # a ratio within a rounding error of the threshold may fall either way


@click.command(help=__doc__)
@click.argument("event", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--photos", "most", default=16, show_default=True, type=click.IntRange(2), help="How many to match.")
def main(event: Path, most: int) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    cpu = torch.device("cpu")
    sets = [exhaustive.extract(grey(path), cpu).descriptors for path in some_photos(event, most)]
    if not race(sets, cpu, time.process_time, sample=120):
        raise click.ClickException("The matches differ.")


if __name__ == "__main__":
    main()
