"""An Immich album as an event's source."""

import hashlib
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path

from sqlite_utils import Database

from ...catalog import events, files, immich, ledger, sidecars
from ...catalog.immich import Member
from ...catalog.ledger import Row
from ...catalog.notices import Problem
from ...errors import SemsyncError
from ...pipeline.job import Job
from ...pipeline.scan import Listing
from ...pipeline.settings import Progress
from ...pipeline.sources import Source, Survey
from ...records import Publication, State
from ...text import counted
from ..names import plain
from ..writer import Writer
from . import Immich, finding, histories, kept, keys, retiming
from .albums import Albums
from .answers import RemoteAlbum, same
from .mirror import Mirror
from .previews import Previews
from .retiming import Retimer, Wish
from .server import Server
from .transport import Refused

_SERVER = "server"  # the ledger's key for the row that says that something was written, and with which keys
_MISSING = (
    "it was deleted, or none of the keys can see it. The catalog keeps its files. "
    'If it is gone for good: semsync undo "{name}", then semsync forget "{name}"'
)


class ImmichAlbum(Source):
    host = Immich.name

    def __init__(self, db: Database, path: Path, server: Server | None = None, choices: Immich | None = None) -> None:
        """With no `server`, it has only what is stored."""
        self.path, self._db, self._server, self._choices = path, db, server, choices or Immich([])
        self._id = finding.album_id(path)
        self._previews = Previews(immich.catalog_file(db), self._id)
        self._album: RemoteAlbum | None = None
        event = None if server else events.at(db, path)
        self._members = immich.members(db, event) if event else {}

    @cached_property
    def _by_path(self) -> dict[str, Member]:
        return {member.path: member for member in self._members.values()}

    def file(self, path: str) -> Path:
        return self._previews.folder / ((path in self._by_path and self._by_path[path].preview) or "none")

    def survey(self, progress: Progress) -> Survey:
        assert self._server
        server, event = self._server, events.at(self._db, self.path)
        problems: list[Problem] = [(State.FAILED, self.path, refusal) for refusal in server.refusals]
        if not (album := finding.album(server, self.path)):
            if not event:
                raise SemsyncError(f"None of the keys can see an album {self._id} on {server.url}.")
            return Survey(event, None, [*problems, (State.MISSING, self.path, _MISSING.format(name=event.name))])
        name = plain(album.name).replace("/", "-").strip(". ") or "Untitled"
        event = event or events.add(self._db, self.path, Path("Immich", name))
        readers = [account for account in finding.readers(server) if account.user.id in album.roles]
        mirror = Mirror(self._db, server, readers, album, event, self._previews)
        try:
            self._members, self._album = mirror.update(progress), mirror.album
        except Refused as error:
            return Survey(event, None, [*problems, (State.FAILED, self.path, f"it could not be listed. {error}")])
        lacking = finding.shortcomings(server, album, self._choices.times, self._choices.subevents)
        problems += [(State.SKIPPED, self.path, cause) for cause in lacking]
        if mirror.unlisted:
            cause = f"Immich counts {counted(mirror.unlisted, 'file')} more than it lists, so none is taken as removed"
            problems.append((State.PENDING, self.path, cause))
        return Survey(event, self._listing(mirror.failures), problems)

    def _listing(self, failures: Mapping[str, str]) -> Listing:
        listing, known = Listing(blank=False), immich.histories(self._db, self._members)
        for number, member in self._members.items():
            if number in failures:
                listing.problems[member.path] = f"it could not be fetched. {failures[number]}"
            elif not member.preview or number not in known:
                listing.problems[member.path] = "Immich has made no preview of it yet"
        ready = [member for member in self._members.values() if member.path not in listing.problems]
        listing.metadata = histories.described(ready, known)
        for member in ready:
            state = f"{member.preview} {listing.metadata[member.path]}"
            listing.stamps[member.path] = f"0:0:{hashlib.sha256(state.encode()).hexdigest()}"  # no size, and no time
        return listing

    def read_corrections(self, job: Job, listing: Listing) -> None:
        """Immich keeps an edit in a sidecar, and here it counts as one."""
        known, stored = immich.histories(self._db, self._members), sidecars.readings(self._db, job.event)
        changes: dict[sidecars.Key, sidecars.Reading | None] = {}
        for number, member in self._catalogued(job.event).items():
            said = histories.correction(known[member.asset_id]) if member.asset_id in known else None
            key, corrected = (number, Immich.name), said.isoformat() if said else None
            if corrected != (stored[key].corrected if key in stored else None):
                changes[key] = sidecars.Reading(member.asset_id, "", corrected, time.time(), None) if said else None
        sidecars.update(self._db, changes)

    def publish(self, event: Publication, writer: Writer, progress: Progress) -> None:
        own = events.at(self._db, self.path)
        assert self._server and self._album and own
        writer.dry_run |= not self._choices.write
        state = {"name": event.name, "keys_file": self._server.keys_file and str(self._server.keys_file)}
        if (row := Row("", _SERVER, self.path, state)) != writer.rows("").get(_SERVER):
            writer.note(row)
        members = self._catalogued(own)
        with self._unless_offline(writer):
            if self._choices.times:
                known = immich.histories(self._db, self._members)
                timed = [
                    (history, member.path, photo)
                    for photo in event.photos
                    if (member := members.get(photo.id)) and (history := known.get(member.asset_id))
                ]
                retimer = Retimer(self._db, self._server, event.name, writer, progress, self._choices.retry)
                retimer.grant(
                    lambda: [Wish(history, path, retiming.wanted(photo, history)) for history, path, photo in timed],
                    immich.kept_elsewhere(self._db, own),
                )
            if self._choices.subevents:
                Albums(self._server, self._id, writer).regroup(event, self._album, members)

    def withdraw(self, writer: Writer) -> None:
        row = writer.rows("")[_SERVER]
        with self._unless_offline(writer), _as_last_written(row) as server:
            sent = immich.sent_by(self._db, self.path).values()
            retimer = Retimer(self._db, server, row.state["name"], writer, lambda *_: None, retry=True)
            retimer.grant(lambda: [Wish(history, history.path or "", history.before) for history in sent], {})
            for history in sent:
                if history.corrected and history.sent and not same(history.corrected, history.before):
                    cause = "somebody has changed its time since, so it stays"
                    writer.problems.append((State.SKIPPED, self.path / (history.path or ""), cause))
            Albums(server, self._id, writer).withdraw()
            if not writer.rows(kept.PLACE) and all(h.corrected or same(h.seen, h.before) for h in sent):
                writer.drop(row)

    def present_name(self) -> str | None:
        """The album's, for an event that has been written to. None if the server does not tell."""
        row = next(row for row in ledger.rows(self._db, self.path, Immich.name) if row.key == _SERVER)
        with suppress(SemsyncError), _as_last_written(row) as server:
            return album.name.strip() if (album := finding.album(server, self.path)) else None
        return None

    def forget(self) -> None:
        immich.prune(self._db)
        self._previews.remove()

    def _catalogued(self, event: events.Event) -> dict[int, Member]:
        """By file id."""
        return {e.id: self._by_path[e.path] for e in files.entries(self._db, event) if e.path in self._by_path}

    @contextmanager
    def _unless_offline(self, writer: Writer) -> Iterator[None]:
        try:
            yield
        except SemsyncError as error:
            cause = f"{str(error).rstrip('.')}. The next run takes up what is left"
            writer.problems.append((State.FAILED, self.path, cause))


def _as_last_written(row: Row) -> closing[Server]:
    file = Path(row.state["keys_file"]) if row.state["keys_file"] else None
    return closing(Server(keys.load(file if file and file.exists() else None)))
