"""What a first sync costs on a Dask cluster: CPU time on the writer, the scheduler and the workers, and bytes sent.

It starts a scheduler and two workers on loopback. Other load on the machine hardly changes the figures.
"""

import resource
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from unittest import mock

import click
import psutil

from semsync_plugin import Catalog, Settings
from semsync_plugin.evaluation import simulator
from semsync_plugin.pipeline import parcels

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from dask_cluster import DaskCluster

_A_DAY = 1_000_000
_PARTS = ("writer", "scheduler", "workers")


def cpu_s(process: psutil.Process) -> float:
    """With its children's, living or not."""
    return sum(sum(own.cpu_times()[:4]) for own in (process, *process.children(recursive=True)))


class Meter:
    """Books CPU seconds and bytes to the stage that last reported progress."""

    def __init__(self, dask: DaskCluster) -> None:
        self._scheduler, *self._workers = (psutil.Process(own.pid) for own in (dask.scheduler, *dask.workers))
        self.stages: dict[str, Counter] = defaultdict(Counter)
        self._stage, self._before = "Reading photos", self._now()

    def __call__(self, _event: str, stage: str, done: int, _total: int) -> None:
        if not done or not stage:
            now = self._now()
            self.stages[self._stage].update({part: now[part] - self._before[part] for part in _PARTS})
            self._stage, self._before = stage, now

    def counting(self, name: str, real):
        def counted(argument):
            found = real(argument)
            self.stages[self._stage][name] += len(found if name == "sent" else argument)
            return found

        return counted

    def _now(self) -> dict[str, float]:
        spent_s = time.process_time(), cpu_s(self._scheduler), sum(map(cpu_s, self._workers))
        return dict(zip(_PARTS, spent_s, strict=True))


def show(name: str, spent: Counter, photos: int) -> None:
    times = "".join(f"{1000 * spent[part] / photos:>11.1f}" for part in _PARTS)
    click.echo(f"{name:<18}{times}{spent['sent'] / photos / 1000:>11.0f}{spent['returned'] / photos / 1000:>11.0f}")


@click.command(help=__doc__)
@click.argument("events", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(events: tuple[Path, ...]) -> None:
    with tempfile.TemporaryDirectory() as home, closing(DaskCluster(Path(home))) as dask:
        for _ in range(2):
            dask.start_worker()
        dask.wait_for_workers(2)
        settings = Settings(device="cpu", scheduler=dask.address)
        with Catalog(Path(home, "catalog.db")) as catalog:
            simulator.simulate(Path(home, "Warm-up"), parts=2, moments=2)
            catalog.sync(Path(home, "Warm-up"), settings=settings)  # imports and the model are paid once, not daily
            meter = Meter(dask)
            pack, result = meter.counting("sent", parcels.pack), meter.counting("returned", parcels.result)
            started_s = time.thread_time()
            with mock.patch.multiple(parcels, pack=pack, result=result):
                reports = catalog.sync(*events, settings=settings, progress=meter)
            meter("", "", 0, 0)
            main_thread_s = time.thread_time() - started_s
        sizes_mb = [psutil.Process(own.pid).memory_info().rss >> 20 for own in (dask.scheduler, *dask.workers)]
    photos = sum(report.files for report in reports)
    closer, pairs = (sum(getattr(report.work, name) for report in reports) for name in ("extracted", "verified"))
    click.echo(f"{photos} photos, {closer} with SIFT, {pairs} pairs verified. For each photo, in ms and kB:")
    click.echo(" " * 18 + "".join(f"{name:>11}" for name in (*_PARTS, "sent", "returned")))
    for name, spent in meter.stages.items():
        show(name, spent, photos)
    show("in all", total := sum(meter.stages.values(), Counter()), photos)
    click.echo(f"The writer's main thread: {1000 * main_thread_s / photos:.1f} ms a photo")
    click.echo(f"Memory at the end: scheduler {sizes_mb[0]} MB, a worker {max(sizes_mb[1:])} MB")
    click.echo(f"The writer's peak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")
    rate = _A_DAY / 86400 / photos
    cores = ", ".join(f"{part} {total[part] * rate:.2f}" for part in _PARTS)
    click.echo(f"{_A_DAY:,} a day keep these cores busy: {cores}; and send {8 * total['sent'] * rate / 1e6:.0f} Mbit/s")
    click.echo(f"One core of the writer is full at {86400 * photos / total['writer']:,.0f} a day")


if __name__ == "__main__":
    main()
