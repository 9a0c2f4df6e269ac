"""semsync evaluate"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from .. import wording
from ..text import counted
from . import options
from .printing import show_table

if TYPE_CHECKING:
    from ..evaluation.scoring import Evaluation


@click.command()
@click.argument("event")
@click.argument("truth", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@options.catalog
def evaluate(event: str, truth: Path, as_json: bool, catalog_path: Path | None) -> None:
    """Score an event's results with MediaEval's measures.

    EVENT is a name or a folder. TRUTH is a CSV file with the columns path (a photo or a folder within the event),
    offset_s (the seconds to add to its recorded times) and subevent (any label). Cells may be empty.
    """
    with options.existing_catalog(catalog_path) as catalog:
        scored = catalog.evaluate(event, truth)
    if as_json:
        click.echo(json.dumps(asdict(scored), indent=1))
    else:
        _show(scored)


def _show(scored: "Evaluation") -> None:
    if offsets := scored.offsets:
        click.echo(
            f"Offsets: precision {offsets.precision:.3f}, accuracy {offsets.accuracy:.3f} "
            f"({offsets.synchronised} of {offsets.galleries} synchronised)"
        )
        rows = [
            (wording.gallery(g.contributor, g.camera), wording.duration(g.error_s), g.clock_status)
            for g in scored.galleries
        ]
        show_table(("Clock", "Error", "Status"), rows)
    if groups := scored.subevents:
        click.echo(
            f"Sub-events: precision {groups.precision:.3f}, recall {groups.recall:.3f}, F1 {groups.f1:.3f}, "
            f"Rand {groups.rand:.3f}, Jaccard {groups.jaccard:.3f} ({counted(groups.photos, 'photo')})"
        )


COMMANDS = [evaluate]
