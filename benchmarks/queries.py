"""Time a selective query of each kind on a generated catalog, and then listing all of it."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from compileall import compile_dir
from functools import partial
from pathlib import Path
from statistics import median

import click

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from catalogs import generate
from support import COMMAND

import semsync_plugin
from semsync_plugin import Catalog, split_query

API_MS, CLI_MS = 50, 500


def _queries(catalog: Catalog) -> list[str]:
    (photo,) = catalog.search('event:"Event 1" name:IMG placed_by:clock not near: limit:1')
    return [
        'event:"Event 1" contributor:zoë',
        'event:"Event 1" camera:nikon clock_status:reference',
        "subevent:7",
        'subevent:#3 event:"Event 1"',
        'subevent:"cérémonie 2"',
        "subevent:",
        "kind:video",
        "clock_status:likely time_of_day:12",
        "clock_status:unsynced kind:raw",
        "time:2025-06-14T13:00..2025-06-14T14:00",
        "time:2025-06-14T11:00Z..2025-06-14T11:30Z",
        'event:"Event 1" time:"14 June 1pm..1:30pm"',
        'recorded_time:"14/6/2025 13:00..13:30"',
        "time_of_day:23:58..00:02",
        "near:48.858,2.294,100m",
        f"near:{photo.path.name},50m",
        f"around:{photo.path.name},5min",
        f"around:{photo.id}",
        "name:_00012",
        "name:写真",
        "time_source:name",
        "placed_by:look",
        "kind:video not contributor:anna sort:-duration",
        "kind:video or placed_by:day",
        "sort:-time limit:100",
    ]


def _ms(work: Callable[[], object], clock: Callable[[], float], runs: int) -> float:
    spent = []
    for _ in range(runs):
        started_s = clock()
        work()
        spent.append(clock() - started_s)
    return 1000 * median(spent)


def _command(path: Path, *arguments: str) -> None:
    command = [*COMMAND, *arguments, "--catalog", str(path)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


@click.command(help=__doc__)
@click.option("--files", default=100_000, show_default=True)
@click.option("--events", default=10, show_default=True)
@click.option("--cpu", is_flag=True, help="Count CPU time, which a busy machine disturbs less.")
def main(files: int, events: int, cpu: bool) -> None:
    own_clock = time.process_time if cpu else time.perf_counter
    child_clock = (lambda: sum(os.times()[2:4])) if cpu else time.perf_counter
    compile_dir(*semsync_plugin.__path__, quiet=1)  # as pip does, or each start may compile it again
    with tempfile.TemporaryDirectory() as home:
        generate(path := Path(home, "catalog.db"), files, events)
        print(f"{'query':50} {'files':>7} {'API ms':>7} {'CLI ms':>7}")
        missed = False
        with Catalog(path) as catalog:
            for text in _queries(catalog):
                api_ms = _ms(partial(catalog.search, text), own_clock, 5)
                cli_ms = _ms(partial(_command, path, "query", *split_query(text)), child_clock, 3)
                missed |= (slow := api_ms > API_MS or cli_ms > CLI_MS)
                print(f"{text:50} {len(catalog.search(text)):7} {api_ms:7.1f} {cli_ms:7.0f}{'  too slow' * slow}")
            print(f"{'all files':50} {files:7} {_ms(catalog.query, own_clock, 1):7.0f}")
        for line in ("query", "query --json", "query --csv", "query --paths", "events", "subevents"):
            print(f"{'semsync ' + line:66} {_ms(partial(_command, path, *line.split()), child_clock, 1):7.0f}")
    sys.exit(missed)


if __name__ == "__main__":
    main()
