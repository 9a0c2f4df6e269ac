"""Time a cold sync of some events against decoding their photos once on the same cores, and then the other commands."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
from PIL import Image

from semsync_plugin import Catalog
from semsync_plugin.pipeline.scan import scan


def _decode(path: Path) -> None:
    with Image.open(path) as image:
        image.load()


def command_s(*arguments: object) -> float:
    started_s = time.perf_counter()
    subprocess.run([sys.executable, "-m", "semsync_plugin", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - started_s


@click.command(help=__doc__)
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folders: tuple[Path, ...]) -> None:
    photos = [folder / path for folder in folders for path in scan(folder).stamps]
    started_s = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(_decode, photos))
    decode_s = time.perf_counter() - started_s
    with tempfile.TemporaryDirectory() as home:
        path = Path(home, "catalog.db")
        cold_s = command_s("sync", *folders, "--catalog", path)
        click.echo(
            f"{len(photos)} photos: decoding {decode_s:.1f} s, cold sync {cold_s:.1f} s ({cold_s / decode_s:.1f}x)"
        )
        click.echo(f"peak memory {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MB")
        click.echo(f"catalog {path.stat().st_size / len(photos) / 1024:.0f} kB a photo")
        click.echo(f"sync with nothing changed {command_s('sync', *folders, '--catalog', path):.2f} s")
        click.echo(f"query --json {command_s('query', '--json', '--catalog', path):.2f} s")
        with Catalog(path) as catalog:
            started_s = time.perf_counter()
            catalog.query()
            click.echo(f"Catalog.query {1000 * (time.perf_counter() - started_s):.0f} ms")


if __name__ == "__main__":
    main()
