"""Plant jumps and drift in real galleries, and count those that are found and those that are invented.

FOLDER holds known events (see known_events.py). Each is tried with its real cameras, and with each large album dealt
to three people.
"""

import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click
import examples
import known_events
import numpy as np
import torch

from semsync_plugin.clocks import auto
from semsync_plugin.clocks.vouching import Clock
from semsync_plugin.shots import Matches
from semsync_plugin.times import DAY, HOUR

_DRIFTS_S_A_DAY = (20, 50)


def _casts(photos: list[known_events.Photo], rng: random.Random) -> Iterator[tuple[str, examples.Galleries]]:
    if len(cameras := examples.by_camera(photos)) > 1:
        yield "real cameras", sorted(cameras, key=len, reverse=True)
    for album in examples.albums(photos):
        yield "dealt albums", examples.deal(album, 3, 1, rng)


def _try(galleries: examples.Galleries) -> Iterator[tuple[str, Counter]]:
    """The first gallery is changed, and the second is the reference."""
    shots, matches = known_events.arrays(galleries, [0] * len(galleries))
    clocks = [Clock(len(gallery), named=number == 1) for number, gallery in enumerate(galleries)]
    own, true_s = shots.members[0], shots.time_s[shots.members[0]]
    late = np.arange(len(own)) >= len(own) // 2
    errors_s = {"steady": 0 * true_s, "an hour forward": HOUR * late, "an hour back": -HOUR * late}
    if np.ptp(true_s) > 7 * DAY:
        errors_s |= {f"{rate} s a day": rate / DAY * (true_s - true_s[0]) for rate in _DRIFTS_S_A_DAY}
    for change, error_s in errors_s.items():
        time_s = shots.time_s.copy()
        time_s[own] += error_s
        changed, index = shots.on(shots.clock, time_s)
        solution = auto.solve(changed, Matches(index[matches.first], index[matches.second], matches.cells), clocks)
        estimates = [solution.estimates[solution.split_off.get(shot, 0)] for shot in index[own]]
        wrong = np.abs([e.corrected(at_s) for e, at_s in zip(estimates, time_s[own], strict=True)] - true_s) > HOUR / 2
        sure = np.array([e.status == "synced" for e in estimates]) & ~np.isin(index[own], list(solution.doubtful))
        found = {"jumps found": bool(solution.split_off), "drifts found": any(e.drift for e in solution.estimates)}
        counts = {
            "cases": 1,
            **found,
            "photos": len(own),
            "30 min off": wrong.sum(),
            "though synced": (wrong & sure).sum(),
        }
        yield change, Counter({name: int(count) for name, count in counts.items()})


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    torch.set_num_threads(1)
    totals: dict[tuple[str, str], Counter] = {}
    for name, photos in known_events.load(folder, folder / "features.db").items():
        for cast, galleries in _casts(photos, random.Random(name)):
            for change, counts in _try(galleries):
                totals.setdefault((cast, change), Counter()).update(counts)
    for (cast, change), counts in sorted(totals.items()):
        click.echo(f"{cast}, {change}: " + ", ".join(f"{count} {name}" for name, count in counts.items()))


if __name__ == "__main__":
    main()
