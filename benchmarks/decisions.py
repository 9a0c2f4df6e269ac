"""Time how long each kind of decision takes to show in the catalog, in a warm process. The target is 2 s."""

import tempfile
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TypeVar

import click

from semsync_plugin import Catalog, Confirm, Merge, RejectMatch, Rename, SameMoment, SetOffset, TakenAt
from semsync_plugin.choices import Choice
from semsync_plugin.evaluation import simulator

_T = TypeVar("_T")
_CAMERAS = (
    simulator.DEMO_CAMERAS[0],
    *(simulator.Camera(f"guest {number}", "Canon", f"EOS {number}D", 1234 * number) for number in range(1, 8)),
)


def _timed(name: str, task: Callable[[], _T]) -> _T:
    started = time.perf_counter(), time.process_time()
    result = task()
    click.echo(f"{name:24} {time.perf_counter() - started[0]:5.2f} s, CPU {time.process_time() - started[1]:5.2f} s")
    return result


@click.command(help=f"{__doc__} With no FOLDER, an event of about 1,000 photos is made up.")
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--catalog", "path", type=click.Path(dir_okay=False, path_type=Path), help="Keep the work here.")
def main(folder: Path | None, path: Path | None) -> None:
    with tempfile.TemporaryDirectory() as home, Catalog(path or Path(home, "catalog.db")) as catalog:
        if not folder:
            simulator.simulate(folder := Path(home, "Made up"), _CAMERAS, parts=10, moments=20)
        (report,) = catalog.sync(folder)
        click.echo(f"{report.files} photos in {len(catalog.clocks(folder))} galleries")
        clock = max((c for c in catalog.clocks(folder) if c.clock_status != "reference"), key=lambda c: c.scenes)
        catalog.explain(clock.id)
        pair = _timed("explain", partial(catalog.explain, clock.id)).candidates[0]
        (file,), (first, second, *_) = catalog.query(f"id:{pair.file}"), catalog.subevents(folder)
        assert file.time
        choices: list[Choice] = [
            Rename(first.id, "Arrival"),
            Merge(first.id, second.id),
            Confirm(clock.id),
            SetOffset(clock.id, clock.offset_s + 60),
            TakenAt(file.id, file.time + timedelta(minutes=1)),
            SameMoment(pair.file, pair.other),
            RejectMatch(pair.file, pair.other),
        ]
        for choice in choices:
            decision = _timed(type(choice).__name__, partial(catalog.decide, choice))
            _timed("  taken back", partial(catalog.take_back, decision.id))


if __name__ == "__main__":
    main()
