"""The writes to one album. Each is on the record first, and none is made in a dry run."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from ...catalog.immich import Member
from ...catalog.ledger import Row
from ...records import Change, State
from ...text import counted
from ..writer import Writer
from . import kept as records
from .answers import RemoteAlbum
from .kept import Held, Kept
from .server import Account, Server


@dataclass
class Keeper:
    server: Server
    account: Account  # the album's owner
    source_id: str
    writer: Writer
    kept: Kept
    remote: RemoteAlbum | None  # None until it has been made
    stored: Row | None = None  # what the ledger has of it
    _new: bool = False

    def save(self) -> None:
        if (row := records.row(self.kept, self.writer)) != self.stored:
            self.writer.note(row)
            self.stored = row

    def create(self, name: str, holding: str) -> None:
        self.kept.names, self._new = [name], True
        if not self.writer.dry_run:
            self.save()
            description = records.description(self.source_id, self.kept.token)
            self.remote = self.server.create_album(self.account, name, description, self._find)
            self.kept.id = self.remote.id
            self.save()
        self.writer.changes.append(Change("create", self._path, detail=f"an album of {holding}"))

    def follow_name(self) -> bool:
        """Whether a person has given it a name since it was last seen."""
        assert self.remote
        theirs = self.remote.name not in self.kept.names
        self.kept.names = [self.remote.name]
        return theirs

    def rename(self, name: str) -> None:
        old, self.kept.names = self._path, [self.kept.names[-1], name]
        if self.remote and not self.writer.dry_run:
            self.save()
            self.server.change_album(self.account, self.remote.id, albumName=name)
        self.kept.names = [name]
        self.writer.changes.append(Change("move", old, self._path))

    def share(self, source: RemoteAlbum) -> None:
        """Pass on what has changed in the source. What people changed in this album is left alone."""
        roles = {who: role for who, role in source.roles.items() if who != self.kept.owner_id}
        for who in sorted(roles.keys() | self.kept.roles.keys() - {self.kept.owner_id}):
            old, new = self.kept.roles.get(who), roles.get(who)
            now = self.remote.roles.get(who) if self.remote else None
            if old != new and now != new and (now == old or (old and not new)):
                if self.remote and not self.writer.dry_run:
                    self.server.share(self.account, self.remote, who, new)
                user = source.users[who] if new or not self.remote else self.remote.users[who]
                self._report(f"share with {user.name} as {new}" if new else f"stop sharing with {user.name}")
        self.kept.roles = roles

    def add(self, adding: Mapping[Account, Sequence[Member]]) -> None:
        held = self.kept.assets
        there = self._there() if adding else set()
        for account, members in adding.items():
            for member in members:
                if member.asset_id in there:
                    held[member.asset_id] = Held.OURS if member.asset_id in held else Held.THEIRS
            paths = {member.asset_id: member.path for member in members if member.asset_id not in there}
            failures: Mapping[str, str] = {}
            if paths and self.remote and not self.writer.dry_run:
                held |= dict.fromkeys(paths, Held.ADDING)
                self.save()
                failures = self.server.add(account, self.remote.id, list(paths))
            for asset, path in paths.items():
                if asset in failures:
                    del held[asset]
                    cause = f'Immich would not put it into the album "{self.kept.names[-1]}": {failures[asset]}'
                    self.writer.problems.append((State.FAILED, self.writer.event_path / path, cause))
                else:
                    held[asset] = Held.OURS
            if len(paths) > len(failures):
                self._report(f"add {counted(len(paths) - len(failures), 'file')}")

    def remove(self, assets: Set[str]) -> bool:
        """Those that a person put there are only forgotten. Returns whether all went well."""
        ours = sorted(asset for asset in assets if self.kept.assets[asset] != Held.THEIRS)
        failures: Mapping[str, str] = {}
        if ours and self.remote and not self.writer.dry_run:
            self.kept.assets |= dict.fromkeys(ours, Held.ADDING)  # so that they return, should the groups go back
            self.save()
            failures = self.server.remove(self.account, self.remote.id, ours)
        for asset, why in failures.items():
            self.writer.problems.append((State.FAILED, self._path, f"Immich would not take {asset} out: {why}"))
        self.kept.assets = {a: held for a, held in self.kept.assets.items() if a not in assets or a in failures}
        if len(ours) > len(failures):
            self._report(f"take out {counted(len(ours) - len(failures), 'file')}")
        return not failures

    def give_up(self) -> None:
        """The album goes, unless it holds what people added. Then it is left to them, with only that."""
        if self.remote and self._there() - {asset for asset, held in self.kept.assets.items() if held != Held.THEIRS}:
            if not self.remove(set(self.kept.assets)):
                return self.save()
            ours = records.description(self.source_id, self.kept.token)
            if not self.writer.dry_run:
                description = self.remote.description.replace(ours, "").replace(ours.split()[-1], "").strip()
                self.server.change_album(self.account, self.remote.id, description=description)
            self._report("leave it to those who added to it")
        elif self.remote:
            if not self.writer.dry_run:
                self.server.delete_album(self.account, self.remote.id)
            self.writer.changes.append(Change("remove", self._path, detail="an album"))
        self.writer.drop(records.row(self.kept, self.writer))

    @property
    def _path(self) -> Path:
        return records.path(self.kept, self.writer)

    def _there(self) -> set[str]:
        """A Live Photo's hidden half is nobody's addition."""
        listed = self.server.assets(self.account, self.remote.id) if self.remote and not self._new else []
        return {asset.id for asset in listed if asset.visible}

    def _find(self) -> RemoteAlbum | None:
        own = self.server.albums(self.account, shared=False)
        return next((album for album in own if records.token_in(album, self.source_id) == self.kept.token), None)

    def _report(self, detail: str) -> None:
        if not self._new:
            self.writer.changes.append(Change("update", self._path, detail=detail))
