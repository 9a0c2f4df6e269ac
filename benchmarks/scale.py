"""Time a cold sync of 10 and of 100 simulated galleries of about 100 distinct pictures, and one more gallery joining
the large event under `watch`. FOLDER keeps the pictures for the next time.
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import click
import psutil

from semsync_plugin import Catalog
from semsync_plugin.evaluation import simulator
from semsync_plugin.times import DAY, HOUR, YEAR

_STAY, _NEXT = 24, 3  # sub-events that each camera is present at, and until the next one arrives
_COMMAND = [sys.executable, "-m", "semsync_plugin"]


def _cameras(count: int) -> list[simulator.Camera]:
    """A phone in ten, and the others wrong by minutes, hours or years. The last is the one that joins."""
    rng, cameras = random.Random(count), []
    for number, first in enumerate([*range(0, count * _NEXT, _NEXT), count * _NEXT // 2]):
        offset_s = round(rng.uniform(-1, 1) * rng.choice([HOUR / 4, DAY / 2]) + rng.choice([0, 0, 9 * YEAR]))
        device = ("Apple", "iPhone 15", 0) if number % 10 == 5 else ("Canon", "EOS R6", offset_s)
        cameras.append(simulator.Camera(f"guest{number:03}", *device, range(first, first + _STAY)))
    return cameras


def _event(folder: Path, count: int) -> tuple[Path, Path]:
    """The event, and the gallery that joins it."""
    event, late = folder / f"{count} galleries", folder / f"guest{count:03}"
    if not late.exists():
        simulator.simulate(event, _cameras(count), parts=count * _NEXT + _STAY)
        (event / late.name).rename(late)
    shutil.rmtree(event / late.name, ignore_errors=True)
    return event, late


def _cold(event: Path, catalog: Path, count: int) -> float:
    started_s, peak = time.perf_counter(), 0
    run = psutil.Popen(
        [*_COMMAND, "sync", event, "--catalog", catalog], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while run.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(own.memory_info().rss for own in (run, *run.children(recursive=True))))
        time.sleep(0.25)
    assert run.returncode == 0
    taken_s, planted = time.perf_counter() - started_s, {own.contributor: own.offset_s for own in _cameras(count)}
    with Catalog(catalog) as opened:
        clocks = opened.clocks()
    files, worst_s = sum(c.files for c in clocks), max(abs(c.offset_s - planted[c.contributor]) for c in clocks)
    click.echo(f"{files} photos in {count} galleries: {taken_s:.1f} s, {peak / 1e9:.2f} GB in all processes")
    click.echo(f"  catalog {catalog.stat().st_size / files / 1024:.0f} kB a photo")
    click.echo(f"  {dict(Counter(str(c.clock_status) for c in clocks))}, worst error {worst_s:.0f} s")
    return taken_s


def _join(event: Path, late: Path, catalog: Path) -> float:
    def update() -> None:
        while " read, " not in (line := watcher.stderr.readline()):
            assert line, "the watcher has stopped"

    with subprocess.Popen(
        [*_COMMAND, "watch", event, "--catalog", catalog], stderr=subprocess.PIPE, text=True
    ) as watcher:
        try:
            update()
            started_s = time.perf_counter()
            shutil.copytree(late, event / late.name)
            update()
            return time.perf_counter() - started_s
        finally:
            watcher.terminate()


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Leave the catalogs in this new folder.")
def main(folder: Path, keep: Path | None) -> None:
    (small, _), (large, late) = _event(folder.resolve(), 10), _event(folder.resolve(), 100)
    with tempfile.TemporaryDirectory() as scratch:
        home = keep or Path(scratch)
        small_s, large_s = _cold(small, home / "small.db", 10), _cold(large, home / "large.db", 100)
        click.echo(f"ten times the photos take {large_s / small_s:.1f} times as long")
        join_s = _join(large, late, home / "large.db")
        click.echo(
            f"{len(list(late.iterdir()))} photos joining: {join_s:.1f} s, {join_s / large_s:.1%} of the cold run"
        )


if __name__ == "__main__":
    main()
