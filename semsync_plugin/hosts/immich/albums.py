"""One album on the server for each sub-event, shared like its source and regrouped in place."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from ...catalog.immich import Member
from ...catalog.ledger import Row
from ...records import Album, Publication, State
from ...text import counted
from ..writer import Writer
from . import kept as records
from .answers import RemoteAlbum
from .keeping import Keeper
from .kept import Held, Kept
from .server import ADD, KEEP, Account, Server
from .transport import Refused

_DEFAULT_NAME = r"(Part \d+|\d{4}-\d\d-\d\d \d\d\.\d\d \w+day \w+( \d+)?)"


@dataclass
class Albums:
    server: Server
    source_id: str
    writer: Writer
    _listed: dict[str, list[RemoteAlbum]] = field(default_factory=dict)  # each user's own

    def regroup(self, event: Publication, source: RemoteAlbum, members: Mapping[int, Member]) -> None:
        """`members` are by file id."""
        maker = self.server.account([source.owner_id, *sorted(source.roles)], KEEP)
        if maker is None:
            return  # the survey has said so
        groups = [[members[photo.id] for photo in album.photos if photo.id in members] for album in event.albums]
        known = records.load(self.writer)
        strays = [] if known else self._strays(source)
        stored = self.writer.rows(records.PLACE)
        keepers = {kept.token: self._keeper(kept, stored.get(kept.token)) for kept in known + strays}
        heirs = records.heirs([[member.asset_id for member in group] for group in groups], known + strays)
        for album, group, heir in zip(event.albums, groups, heirs, strict=True):
            name = f"{event.name}: {album.name}" if album.name == album.default_name else album.name
            if heir and heir in strays:  # of what is in it, only what belongs there is taken for Semsync's own
                heir.assets = {m.asset_id: Held.OURS for m in group if m.asset_id in heir.assets}
                heir.renamed = not re.fullmatch(rf"{re.escape(event.name)}: {_DEFAULT_NAME}", heir.names[-1])
            keeper = keepers[heir.token] if heir else self._new(maker, name)
            if keeper and not keeper.kept.deleted:
                with self._attempt(keeper.kept):
                    self._fill(keeper, event, source, album, name, group)
        for kept in known:
            if kept not in heirs and (keeper := keepers[kept.token]):
                with self._attempt(kept):
                    keeper.give_up()

    def withdraw(self) -> None:
        for kept in records.load(self.writer):
            if keeper := self._keeper(kept):
                with self._attempt(kept):
                    keeper.give_up()

    def _fill(
        self, keeper: Keeper, event: Publication, source: RemoteAlbum, album: Album, name: str, group: Sequence[Member]
    ) -> None:
        kept, adding = keeper.kept, defaultdict(list)
        for member in group:
            if kept.assets.get(member.asset_id, Held.ADDING) != Held.ADDING:
                continue
            if isinstance(adder := self._adder(member, source, kept), Account):
                adding[adder].append(member)
            else:
                cause = f"it is in no album, because {adder}"
                self.writer.problems.append((State.SKIPPED, event.path / member.path, cause))
        if keeper.remote is None and not adding:
            return
        if keeper.remote is None:
            keeper.create(name, counted(sum(map(len, adding.values())), "file"))
        elif keeper.follow_name() or (kept.renamed and album.name == album.default_name):
            self.writer.name_album(album.id, kept.names[-1])
        elif kept.names[-1] != name:
            keeper.rename(name)
        keeper.share(source)
        keeper.add(adding)
        keeper.remove(kept.assets.keys() - {member.asset_id for member in group})
        keeper.save()

    def _adder(self, member: Member, source: RemoteAlbum, kept: Kept) -> Account | str:
        """Only an asset's owner, or somebody with whom they share their library, may put it into an album."""
        editors = [who for who, role in source.roles.items() if role == "editor" or who == kept.owner_id]
        partners = [account.user.id for account in self.server.accounts if member.owner_id in account.partners]
        name = member.path.partition("/")[0]
        if account := self.server.account([who for who in (member.owner_id, *partners) if who in editors], ADD):
            return account
        if member.owner_id not in editors:
            return f"{name} is no editor of the source album"
        return self.server.why_not(member.owner_id, name, ADD)

    def _new(self, maker: Account, name: str) -> Keeper:
        kept = Kept(maker.user.id, maker.user.name, [name])
        return Keeper(self.server, maker, self.source_id, self.writer, kept, None)

    def _keeper(self, kept: Kept, stored: Row | None = None) -> Keeper | None:
        if not (account := self.server.account([kept.owner_id], KEEP)):
            cause = f"the album stays as it is, because {self.server.why_not(kept.owner_id, kept.owner, KEEP)}"
            self.writer.problems.append((State.SKIPPED, records.path(kept, self.writer), cause))
            return None
        own = self._own(account)
        marked = [album for album in own if records.token_in(album, self.source_id) == kept.token]
        remote = next((album for album in own if album.id == kept.id), None) if kept.id else next(iter(marked), None)
        keeper = Keeper(self.server, account, self.source_id, self.writer, kept, remote, stored)
        kept.deleted = bool(kept.id and not remote)
        if remote:
            kept.id = remote.id
            kept.renamed |= remote.name not in kept.names
        for twin in marked:  # a call that timed out may have been carried out after its repeat
            if twin is not remote and not twin.count and not self.writer.dry_run:
                with self._attempt(kept):
                    self.server.delete_album(account, twin.id)
        return keeper

    def _strays(self, source: RemoteAlbum) -> list[Kept]:
        """Albums that an earlier catalog made from this source."""
        tokens, found = set(), []
        for account in filter(None, (self.server.account([who], KEEP) for who in source.roles)):
            for album in self._own(account):
                if (token := records.token_in(album, self.source_id)) and token not in tokens:
                    tokens.add(token)
                    held = {asset.id: Held.THEIRS for asset in self.server.assets(account, album.id)}
                    roles = {who: role for who, role in album.roles.items() if who in source.roles}
                    user = account.user
                    found.append(Kept(user.id, user.name, [album.name], token, album.id, assets=held, roles=roles))
        return found

    def _own(self, account: Account) -> list[RemoteAlbum]:
        if account.user.id not in self._listed:
            self._listed[account.user.id] = self.server.albums(account, shared=False)
        return self._listed[account.user.id]

    @contextmanager
    def _attempt(self, kept: Kept) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            cause = f"the album could not be brought up to date. {error}"
            self.writer.problems.append((State.FAILED, records.path(kept, self.writer), cause))
