"""Deciding when a folder's uploads have come to rest. It goes by what scans see, never by the files' own times."""

from dataclasses import dataclass, field

from .scan import Listing
from .settings import Timing


@dataclass
class Settling:
    """One event's folder, from the first sign of a change until its update. Times are monotonic seconds."""

    since_s: float  # of the first change, or of the last update under a steady stream
    changed_s: float = 0.0
    _seen: dict[str, tuple[str, float]] = field(default_factory=dict)  # each file's stamp, and since when
    _fingerprint: str = ""

    def observe(self, listing: Listing, now_s: float) -> None:
        if listing.fingerprint != self._fingerprint:
            self._fingerprint, self.changed_s = listing.fingerprint, now_s
            self._seen = {
                path: old if (old := self._seen.get(path)) and old[0] == stamp else (stamp, now_s)
                for path, stamp in listing.stamps.items()
            }

    def quiet(self, timing: Timing, now_s: float) -> bool:
        return now_s - self.changed_s >= timing.settle_s

    def due(self, timing: Timing, now_s: float) -> bool:
        """Once nothing changes any more; but a steady stream must not put it off for ever."""
        return self.quiet(timing, now_s) or now_s - self.since_s >= max(timing.max_wait_s, timing.settle_s)

    def whole(self, timing: Timing, now_s: float) -> dict[str, str]:
        """The stamps of the files that have stopped changing."""
        return {path: stamp for path, (stamp, since_s) in self._seen.items() if now_s - since_s >= timing.settle_s}
