"""Feeds damaged input to each of Semsync's own parsers, and lists every crash and hang. Not for Windows.

The parsers, their good inputs and the damage are those of tests/fuzzing.py. The first input that brings out each fault
is kept, named after its parser and seed.
"""

import faulthandler
import resource
import sys
import tempfile
import time
import traceback
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import fuzzing

_MEMORY_BYTES = 4 << 30
_STUCK_S = 120  # within a library, where no signal is heard


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--seconds", default=120.0, show_default=True, help="Of the processor's time, shared among the parsers.")
@click.option("--seed", default=10_000, show_default=True, help="The first; the tests use those below the default.")
def main(names: tuple[str, ...], seconds: float, seed: int) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, resource.getrlimit(resource.RLIMIT_AS)[1]))
    folder = Path(tempfile.mkdtemp(prefix="semsync-fuzz-"))
    targets = fuzzing.targets(folder)
    if unknown := set(names) - set(targets):
        raise click.UsageError(f"There is no parser {min(unknown)}. The parsers: {', '.join(targets)}.")
    chosen = names or tuple(targets)
    faults = sum(_run(name, targets[name], seed, seconds / len(chosen), folder) for name in chosen)
    sys.exit(1 if faults else 0)


def _run(name: str, target: tuple, first_seed: int, seconds: float, folder: Path) -> int:
    places, seed, slowest_s = set(), first_seed, 0.0
    end_s = time.process_time() + seconds
    while (start_s := time.process_time()) < end_s:
        faulthandler.dump_traceback_later(_STUCK_S, exit=True)
        data, error = fuzzing.attempt(target, seed)
        slowest_s = max(slowest_s, time.process_time() - start_s)
        if error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = next((frame for frame in reversed(frames) if "semsync_plugin" in frame.filename), frames[-1])
            if (place := f"{type(error).__name__} at {Path(ours.filename).name}:{ours.lineno}") not in places:
                places.add(place)
                (kept := folder / f"{name}-{seed}").write_bytes(data)
                click.echo(f"  {place}: {str(error)[:100]} ({kept})")
        seed += 1
    click.echo(f"{name:<11}{seed - first_seed:>9,} inputs, {len(places)} faults, slowest {slowest_s:.2f} s")
    return len(places)


if __name__ == "__main__":
    main()
