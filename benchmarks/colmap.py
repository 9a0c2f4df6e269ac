"""Time a cold sync of an event against pycolmap's extraction at 1,024 px and exhaustive matching. Needs pycolmap."""

import random
import tempfile
import time
from math import comb
from pathlib import Path

import click
import pycolmap
from speed import command_s

from semsync_plugin.pipeline.scan import scan


@click.command(help=__doc__)
@click.argument("event", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--sample", default=0, help="Give pycolmap only this many photos, and scale its times up.")
def main(event: Path, sample: int) -> None:
    photos = sorted(scan(event).stamps)
    chosen = random.Random(0).sample(photos, sample or len(photos))
    pycolmap.logging.minloglevel = 2
    with tempfile.TemporaryDirectory() as home:
        ours_s = command_s("sync", event, "--catalog", Path(home, "catalog.db"))
        database, options = Path(home, "colmap.db"), pycolmap.FeatureExtractionOptions(max_image_size=1024)
        started_s = time.perf_counter()
        pycolmap.extract_features(database, event, chosen, extraction_options=options)
        extracted_s = time.perf_counter()
        pycolmap.match_exhaustive(database)
        matching_s = (time.perf_counter() - extracted_s) * comb(len(photos), 2) / comb(len(chosen), 2)
    extraction_s = (extracted_s - started_s) * len(photos) / len(chosen)
    click.echo(f"{len(photos)} photos: pycolmap extracts in {extraction_s:.0f} s and matches in {matching_s:.0f} s")
    click.echo(f"Semsync takes {ours_s:.1f} s: {(extraction_s + matching_s) / ours_s:.0f} times faster")


if __name__ == "__main__":
    main()
