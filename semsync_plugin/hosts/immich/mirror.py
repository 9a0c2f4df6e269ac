"""Bringing the catalog's picture of an album up to date: its members, their histories and their previews."""

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from sqlite_utils import Database

from ...catalog import immich
from ...catalog.events import Event
from ...catalog.immich import Member, Watermark
from ...pipeline.settings import Progress
from ...text import folded
from ...times import HOUR
from ..names import safe
from . import histories, originals
from .answers import Asset, RemoteAlbum
from .originals import Original
from .previews import Previews
from .server import ORIGINALS, Account, Server
from .transport import Refused

FULL_EVERY_S = HOUR
_OVERLAP = timedelta(minutes=5)  # a change may be committed well after the time that it is stamped with
_AT_ONCE = 4


@dataclass
class Mirror:
    db: Database
    server: Server
    readers: Sequence[Account]  # those who can see the album
    album: RemoteAlbum
    event: Event
    previews: Previews
    failures: dict[str, str] = field(default_factory=dict)  # by asset id: why it could not be fetched
    unlisted: int = 0  # assets that Immich counts and does not list

    def update(self, progress: Progress) -> dict[str, Member]:
        old, mark = immich.members(self.db, self.event), immich.watermark(self.db, self.event)
        full = mark.members_at != self.album.members_at or abs(time.time() - mark.listed_s) > FULL_EVERY_S
        changed = self._everything() if full else self._changed_since(mark.assets_at)
        kept = {} if full and not self.unlisted else old
        members = {number: member for number, member in kept.items() if number not in changed}
        shown = {number: asset for number, asset in changed.items() if asset.visible}
        members |= _as_members(shown.values(), old)
        names = self._owner_names(members.values())
        members = {n: replace(m, path=f"{names[m.owner_id]}/{m.path.partition('/')[2]}") for n, m in members.items()}

        # Only what has just come from the server says anything about edits.
        known = immich.histories(self.db, shown)
        for number, history in known.items():
            if histories.observe(history, shown[number]):
                immich.save(self.db, history)
        self._fetch(members, {n: asset for n, asset in shown.items() if n not in known and asset.preview}, progress)
        mark = Watermark(self.album.members_at, self.album.assets_at, time.time() if full else mark.listed_s)
        immich.set_members(self.db, self.event, members, Watermark() if self.failures or self.unlisted else mark)
        self.previews.keep_only({member.preview for member in members.values()})
        return members

    def _everything(self) -> dict[str, Asset]:
        """Pages are ordered by time, so an edit during the listing can hide an asset. The album's count shows that."""
        found: dict[str, Asset] = {}
        for reader in [self.readers[0], *self.readers]:
            found |= {asset.id: asset for asset in self.server.assets(reader, self.album.id)}
            self.unlisted = max(0, self.album.count - sum(asset.visible for asset in found.values()))
            if not self.unlisted:
                break
            self.album = self.server.album(reader, self.album.id)
        return found

    def _changed_since(self, assets_at: str) -> dict[str, Asset]:
        if assets_at == self.album.assets_at:
            return {}
        after = datetime.fromisoformat(assets_at) - _OVERLAP if assets_at else None
        return {asset.id: asset for asset in self.server.assets(self.readers[0], self.album.id, after)}

    def _owner_names(self, members: Iterable[Member]) -> dict[str, str]:
        """Somebody who has left the album keeps their name. Namesakes get their addresses."""
        names = {member.owner_id: member.path.partition("/")[0] for member in members}
        users = dict(self.album.users)
        if any(not name and who not in users for who, name in names.items()):
            with suppress(Refused):
                users = {user.id: user for user in self.server.users(self.readers[0])} | users
        names = {
            who: safe(users[who].name or users[who].email) if who in users else name or f"user {who[:8]}"
            for who, name in names.items()
        }
        uses = Counter(map(folded, names.values()))
        return {
            who: safe(f"{name} ({users[who].email if who in users else who[:8]})") if uses[folded(name)] > 1 else name
            for who, name in names.items()
        }

    def _fetch(self, members: Mapping[str, Member], new: Mapping[str, Asset], progress: Progress) -> None:
        stored = self.previews.names() | {""}
        wanted = [member for number, member in members.items() if number in new or member.preview not in stored]
        downloader = next((reader for reader in self.readers if not reader.lacks(ORIGINALS)), None)

        def fetch(member: Member) -> Original | Refused:
            try:
                if member.preview not in stored:
                    self.previews.store(member.preview, self.server.preview(self.readers[0], member.asset_id))
                if member.asset_id in new and downloader:
                    return originals.fetch(self.server, downloader, new[member.asset_id])
            except Refused as error:
                return error
            return Original()

        pool, begun, stamped = ThreadPoolExecutor(_AT_ONCE), {}, set()
        try:
            for done, (member, original) in enumerate(zip(wanted, pool.map(fetch, wanted), strict=True)):
                progress(self.event.name, "Fetching previews", done, len(wanted))
                if isinstance(original, Refused):
                    self.failures[member.asset_id] = str(original)
                elif member.asset_id in new:
                    begun[member.asset_id] = histories.begin(new[member.asset_id], original)
                    stamped |= {member.asset_id} if original.stamps else set()
        finally:
            pool.shutdown(cancel_futures=True)
        histories.spare_untold([history for number, history in begun.items() if number not in stamped], new)
        immich.save(self.db, *begun.values())


def _as_members(assets: Iterable[Asset], old: Mapping[str, Member]) -> dict[str, Member]:
    """An asset keeps its path. One whose name its owner has used before gets a folder of its own."""
    taken = {(member.owner_id, member.path.partition("/")[2]) for member in old.values()}
    members = {}
    for asset in sorted(assets, key=lambda asset: asset.id):
        name = safe(asset.name, 255)
        name = f"{asset.id}/{name}" if (asset.owner_id, name) in taken else name
        taken.add((asset.owner_id, name))
        path = old[asset.id].path if asset.id in old else f"/{name}"
        members[asset.id] = Member(asset.id, asset.owner_id, path, asset.preview, asset.metadata)
    return members
