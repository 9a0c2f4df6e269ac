"""Time a first and an unchanged run of `semsync immich sync --write` against the stand-in server, and count the calls.

FOLDER is an event of JPEGs, whose sub-folders become the album's members. Without it, one is simulated.
"""

import io
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from PIL import Image, ImageOps

from semsync_plugin.evaluation import simulator

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from standin import StandIn


def _preview(path: Path) -> bytes:
    """As Immich makes them by default."""
    with Image.open(path) as image:
        small = ImageOps.exif_transpose(image).convert("RGB")
    if min(small.size) > 1440:
        small = ImageOps.cover(small, (1440, 1440))
    small.save(data := io.BytesIO(), "JPEG", quality=80)
    return data.getvalue()


def _run(name: str, server: StandIn, *arguments: object) -> None:
    started_s, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "semsync_plugin", *map(str, arguments)], check=True, capture_output=True)
    cpu_s = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
    calls, writes = len(server.calls), len(server.take_writes())
    click.echo(f"{name}: {time.perf_counter() - started_s:.1f} s, {cpu_s:.1f} s of CPU, {calls} calls, {writes} writes")


@click.command(help=__doc__)
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--major", type=click.IntRange(2, 3), default=3, help="The server's version.")
def main(folder: Path | None, major: int) -> None:
    with tempfile.TemporaryDirectory() as home, StandIn(major, validate=False) as server:
        if folder is None:
            simulator.simulate(folder := Path(home, "Event"), moments=20)
        users = {path: server.user(path.name) for path in sorted(folder.iterdir()) if path.is_dir()}
        owner, *editors = users.values()
        album = server.album(owner, "Event", editors)
        for own, user in users.items():
            for path in sorted(own.rglob("*.[jJ][pP][gG]")):
                server.upload(user, path, album, preview=_preview(path))
        keys, catalog = server.keys_file(Path(home, "keys"), *map(server.key, users.values())), Path(home, "catalog.db")
        click.echo(f"{len(server.assets)} photos of {len(users)} people")
        for name in ("first run", "next run", "unchanged run"):  # the second lists what the first has changed
            _run(name, server, "immich", "sync", "Event", "--write", "--keys", keys, "--catalog", catalog)
        stored = sum(path.stat().st_size for path in Path(f"{catalog}.previews").rglob("*.jpg"))
        click.echo(f"previews {stored / len(server.assets) / 1024:.0f} kB a photo")
        _run("undo", server, "undo", "--catalog", catalog)


if __name__ == "__main__":
    main()
