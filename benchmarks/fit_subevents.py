"""Search the sub-event weights on events with labelled sub-events, also leaving one event out at a time."""

from itertools import product
from pathlib import Path

import click
import known_events
import numpy as np

from semsync_plugin.evaluation.metrics import score_grouping
from semsync_plugin.matching import looks
from semsync_plugin.subevents.segmentation import Timeline, Weights, segment
from semsync_plugin.times import MINUTE

GRID = [Weights(m * MINUTE, *rest) for m, *rest in product([30, 50, 80], [0.2, 0.5, 0.8], [0.5, 1, 1.5], [0, 0.5, 1])]


def f1(photos: list[known_events.Photo], weights: Weights) -> float:
    timeline = Timeline(
        np.array([photo.true_s for photo in photos]),
        looks.centred([photo.look for photo in photos]),
        np.array([(photo.entry.metadata.latitude, photo.entry.metadata.longitude) for photo in photos], float),
    )
    groups = segment(timeline, np.array([photo.entry.gallery_id for photo in photos]), weights=weights)
    rows = [(photos[i].label, number) for number, group in enumerate(groups) for i in group if photos[i].label]
    return score_grouping(*zip(*rows, strict=True)).f1


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    known = known_events.load(folder, folder / "features.db")
    labelled = [photos for photos in known.values() if any(photo.label for photo in photos)]
    scores = np.array([[f1(photos, weights) for photos in labelled] for weights in GRID])
    held_out = [scores[np.delete(scores, event, axis=1).mean(axis=1).argmax(), event] for event in range(len(labelled))]
    click.echo(f"In use: {Weights()}, F1 {np.mean([f1(photos, Weights()) for photos in labelled]):.3f}")
    click.echo(f"Best:   {GRID[scores.mean(axis=1).argmax()]}, F1 {scores.mean(axis=1).max():.3f}")
    click.echo(f"Leaving one event out: F1 {np.mean(held_out):.3f}")


if __name__ == "__main__":
    main()
