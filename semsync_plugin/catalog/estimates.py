"""What a method made of an event's clocks, so that a change which leaves its evidence alone costs no new estimate."""

import json
from collections.abc import Sequence

from sqlite_utils import Database

from ..clocks.status import ClockStatus, Estimate, Solution
from ..matching.connections import Connection
from .database import writing
from .events import Event

_KEPT = 4  # for each event. One solving may need two, and taking a decision back needs those before


def load(db: Database, event: Event, digest: str) -> tuple[Solution, list[Connection]] | None:
    found = db.execute("SELECT data FROM estimates WHERE event_id = ? AND digest = ?", [event.id, digest]).fetchone()
    if not found:
        return None
    solution, connections = json.loads(found[0])
    solution["estimates"] = [Estimate(**own | {"status": ClockStatus(own["status"])}) for own in solution["estimates"]]
    solution |= {"split_off": dict(solution["split_off"]), "doubtful": frozenset(solution["doubtful"])}
    return Solution(**solution), [Connection(*own) for own in connections]


def save(db: Database, event: Event, digest: str, solution: Solution, connections: Sequence[Connection]) -> None:
    """One that is saved again counts as the newest."""
    fields = vars(solution) | {
        "estimates": list(map(vars, solution.estimates)),
        "split_off": list(solution.split_off.items()),
        "doubtful": list(solution.doubtful),
    }
    data = json.dumps([fields, [list(vars(own).values()) for own in connections]], default=lambda scalar: scalar.item())
    with writing(db):
        db.execute("REPLACE INTO estimates (event_id, digest, data) VALUES (?, ?, ?)", [event.id, digest, data])
        db.execute(
            """DELETE FROM estimates
            WHERE id IN (SELECT id FROM estimates WHERE event_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
            [event.id, _KEPT],
        )
