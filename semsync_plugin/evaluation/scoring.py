"""One event's results against its truth file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from ..clocks.status import ClockStatus
from ..errors import SemsyncError
from ..records import File
from ..times import to_seconds
from ..wording import gallery
from . import metrics, truth


@dataclass(frozen=True)
class GalleryError:
    contributor: str | None
    camera: str | None
    clock_status: ClockStatus
    error_s: float  # estimated less true offset, both against the reference


@dataclass(frozen=True)
class Evaluation:
    offsets: metrics.OffsetScore | None  # None if the truth gives none
    subevents: metrics.GroupingScore | None
    galleries: list[GalleryError]


def evaluate(files: Sequence[File], folder: Path, truth_file: Path) -> Evaluation:
    """`files` are those of the event in `folder`. Whatever the truth says nothing about is left out."""
    by_path = {file.path.relative_to(folder).as_posix(): file for file in files}
    known = truth.read(truth_file, by_path)
    errors = _errors(by_path, known.offsets_s) if known.offsets_s else []
    found = [by_path[path].subevent or path for path in known.subevents]  # a file in no sub-event is on its own
    return Evaluation(
        metrics.score_offsets([own.error_s for own in errors]) if errors else None,
        metrics.score_grouping(list(known.subevents.values()), found) if found else None,
        errors,
    )


def _errors(by_path: Mapping[str, File], offsets_s: Mapping[str, float]) -> list[GalleryError]:
    errors_s, statuses = defaultdict(list), defaultdict(list)
    for path, true_s in sorted(offsets_s.items()):
        file = by_path[path]
        if file.time and file.recorded_time:
            key = file.contributor, file.camera
            errors_s[key].append(to_seconds(file.time) - to_seconds(file.recorded_time) - true_s)
            statuses[key].append(file.clock_status)
    status = {key: max(own, key=own.count) for key, own in statuses.items()}
    references = [key for key in errors_s if status[key] is ClockStatus.REFERENCE]
    if not references:
        names = (gallery(f.contributor, f.camera) for f in by_path.values() if f.clock_status is ClockStatus.REFERENCE)
        raise SemsyncError(
            f"The truth gives no offset for the reference ({next(names, 'this event has none')}). "
            "Add a line for it, with 0 if the other offsets are measured against it."
        )
    if len(errors_s) == 1:
        raise SemsyncError("The truth gives an offset for the reference alone, so there is none to score.")
    base = max(references, key=lambda key: len(errors_s[key]))
    return [
        GalleryError(*key, status[key], round(median(own) - median(errors_s[base]), 3))
        for key, own in errors_s.items()
        if key != base
    ]
