"""Scoring against truth files, and learning from them."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..catalog import events
from ..pipeline.settings import Progress, Settings
from .listing import Listing
from .opened import StrPath, quietly

if TYPE_CHECKING:
    from ..evaluation.scoring import Evaluation


class Evaluating(Listing):
    def evaluate(self, event: StrPath, truth: StrPath) -> "Evaluation":
        """MediaEval's measures of an event's results against a truth file."""
        from ..evaluation import scoring

        found = events.find(self._db, event)
        return scoring.evaluate(self.query(f"event:{found.name}"), found.path, Path(truth))

    def learn_mrf_weights(
        self, *lessons: tuple[StrPath, StrPath], settings: Settings | None = None, progress: Progress | None = None
    ) -> tuple[float, ...]:
        """Weights for `MethodOptions`, from pairs of an event and its truth file."""
        from ..pipeline import training
        from ..pipeline.job import Job

        settings, progress = settings or Settings(), progress or quietly
        (workers := self._warm_workers(settings)).check(settings)
        with self._alone(progress):
            return training.learn(
                [
                    (Job(self._db, events.find(self._db, event), settings, workers, progress), Path(truth))
                    for event, truth in lessons
                ]
            )
