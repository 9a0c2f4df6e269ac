"""Measures `semsync watch --each --albums --sidecars`, with default settings, on a simulated event. Linux only.

\b
latency  from dropping some photos into the event until all of them are in albums
idle     the share of a core that it uses while nothing happens
memory   its resident size over many updates, each of which replaces one photo with a new one
burst    many files dropped at once into a new event: how many reach the albums
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import click
from PIL import Image

from semsync_plugin import Catalog, Outputs
from semsync_plugin.evaluation import scenery, simulator

_MEASURES = ("latency", "idle", "memory", "burst")
_DROPS = 3


class Bench:
    def __init__(self, home: Path, photos: int, spare: int) -> None:
        """An event of `photos` that is up to date, and `spare` more from all over it that have never been seen."""
        self.home, self.uploads, self.event = home, home / "uploads", home / "uploads" / "Party"
        moments = 1 + (photos + spare) // 9  # of each part; a moment yields a little over two photos
        shots = simulator.simulate(home / "made", parts=5, moments=moments + 2)
        chosen = random.Random(0).sample(shots, photos + spare)
        self.shots, self.spare = chosen[:photos], chosen[photos:]
        self.drop(self.shots)
        with Catalog(home / "catalog.db") as catalog:
            catalog.sync(self.uploads, each=True, outputs=Outputs(home / "albums", sidecars=True))

    def drop(self, shots: Sequence[simulator.Shot]) -> None:
        for shot in shots:
            (self.event / shot.camera.contributor).mkdir(parents=True, exist_ok=True)
            shutil.copy(shot.path, self.event / shot.camera.contributor)

    def in_albums(self, event: str = "Party") -> int:
        """Links with their sidecars, which are written last."""
        return sum(name.endswith(".xmp") for _, _, names in os.walk(self.home / "albums" / event) for name in names)

    @contextmanager
    def watching(self, *options: str) -> Iterator[subprocess.Popen]:
        command = [sys.executable, "-m", "semsync_plugin", "watch", "uploads", "--each", "--albums", "albums"]
        command += ["--sidecars", "--catalog", "catalog.db", *options]
        with subprocess.Popen(command, cwd=self.home, stderr=subprocess.PIPE, text=True) as watcher:
            try:
                _next_update(watcher)
                yield watcher
            finally:
                watcher.terminate()

    def latency(self, count: int) -> str:
        taken_s, before = [], self.in_albums()
        with self.watching() as watcher:
            for _ in range(_DROPS):
                started_s = time.monotonic()
                self.drop([self.spare.pop() for _ in range(count)])
                _until(lambda: self.in_albums() == before + count * (len(taken_s) + 1), watcher)
                taken_s.append(time.monotonic() - started_s)
                _next_update(watcher)
        return f"{count} photos into {before}, {_DROPS} times in turn: " + ", ".join(f"{s:.1f} s" for s in taken_s)

    def idle(self, seconds: float) -> str:
        with self.watching() as watcher:
            before_s = _cpu_s(watcher.pid)
            time.sleep(seconds)
            share = (_cpu_s(watcher.pid) - before_s) / seconds
        return f"{share:.2%} of a core over {seconds:g} s, with {self.in_albums()} photos"

    def memory(self, updates: int) -> str:
        rng, sizes, shot = random.Random(1), [], self.shots[0]
        with self.watching("--settle", "0.1") as watcher:
            for update in range(updates):
                view = scenery.view(scenery.moment(scenery.place(rng), rng), rng)
                recorded = shot.true_time + timedelta(seconds=update - shot.camera.offset_s)
                simulator.save(view, self.home / "next.jpg", shot.camera, recorded)
                (self.home / "next.jpg").replace(self.event / shot.camera.contributor / "changing.jpg")
                _next_update(watcher)
                sizes.append(int(Path(f"/proc/{watcher.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE"))
        step = max(updates // 5, 1)
        medians = [statistics.median(sizes[start : start + step]) for start in range(0, updates, step)]
        return f"median of each {step} updates: " + ", ".join(f"{size / 1e6:.0f} MB" for size in medians)

    def burst(self, count: int) -> str:
        """The event's pictures come again on later days, so the files all differ but few need a new embedding."""
        staged = self.home / "staged"
        for number in range(count):
            day, shot = number // len(self.shots), self.shots[number % len(self.shots)]
            recorded = shot.true_time + timedelta(days=day, seconds=-shot.camera.offset_s)
            with Image.open(shot.path) as picture:
                simulator.save(picture, staged / shot.camera.contributor / f"{number}.jpg", shot.camera, recorded)
        with self.watching() as watcher, Catalog(self.home / "catalog.db") as catalog:
            started_s = time.monotonic()
            shutil.copytree(staged, self.uploads / "Burst")
            _until(lambda: self.in_albums("Burst") >= count and not catalog.status(), watcher, every_s=1)
            linked = {path.resolve() for path in (self.home / "albums" / "Burst").glob("*/*.jpg")}
            found = f"{len(catalog.query('event:Burst'))} in the catalog and {len(linked)} in albums"
        return f"of {count} files, {found} after {time.monotonic() - started_s:.0f} s"


def _next_update(watcher: subprocess.Popen) -> None:
    while " read, " not in (line := watcher.stderr.readline()):
        assert line, "the watcher has stopped"


def _until(condition: Callable[[], object], watcher: subprocess.Popen, every_s: float = 0.1) -> None:
    deadline_s = time.monotonic() + 1800
    while not condition():
        assert watcher.poll() is None and time.monotonic() < deadline_s, "the photos did not all arrive"
        time.sleep(every_s)


def _cpu_s(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@click.command(help=__doc__)
@click.argument("measures", nargs=-1, type=click.Choice(_MEASURES))
@click.option("--photos", default=500, help="In the event.")
@click.option("--drop", default=20, help="Photos for latency.")
@click.option("--idle-seconds", default=90.0)
@click.option("--updates", default=100, help="For memory.")
@click.option("--files", default=5000, help="For burst.")
def main(measures: tuple[str, ...], photos: int, drop: int, idle_seconds: float, updates: int, files: int) -> None:
    sizes = dict(zip(_MEASURES, (drop, idle_seconds, updates, files), strict=True))
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(Path(home).resolve(), photos, _DROPS * drop)
        for name in _MEASURES:
            if name in measures or not measures:
                click.echo(f"{name}: {getattr(bench, name)(sizes[name])}")


if __name__ == "__main__":
    main()
