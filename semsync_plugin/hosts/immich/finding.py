"""Which album somebody means, and who can read it."""

import re
from pathlib import Path

from sqlite_utils import Database

from ...catalog import events
from ...errors import SemsyncError
from ...text import folded, unknown
from .answers import RemoteAlbum
from .kept import MARK
from .server import ADD, KEEP, ORIGINALS, READ, RETIME, Account, Server
from .transport import Refused

PREFIX = "immich:"
_ID = re.compile(rf"(?:^|^{PREFIX}|/albums/)([0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}})(?:$|[/?#])")


def event_path(db: Database, server: Server, name: str) -> Path:
    """A catalogued event's name comes first, so that renaming its album, or making a namesake, changes nothing."""
    if found := _ID.search(name.strip().lower()):
        return Path(PREFIX + found[1])
    wanted = folded(name.strip())
    known = next((e.path for e in events.every(db) if folded(e.name) == wanted and album_id(e.path)), None)
    if known and album(server, known):
        return known
    albums = visible(server)
    fitting = [album for album in albums if folded(album.name.strip()) == wanted]
    if len(fitting) > 1:
        choices = ", ".join(f"{a.id} ({a.users[a.owner_id].name}'s, {a.count:,} files)" for a in fitting)
        raise SemsyncError(f'Several albums are called "{name}". Name one by its id: {choices}.')
    if not (fitting or known):
        raise SemsyncError(f"On {server.url} {unknown('album', name, {album.name for album in albums})}")
    return Path(PREFIX + fitting[0].id) if fitting or not known else known


def album_id(path: Path) -> str:
    """Empty for another kind of event."""
    return path.name.removeprefix(PREFIX) if str(path).startswith(PREFIX) else ""


def album(server: Server, path: Path) -> RemoteAlbum | None:
    for account in readers(server):
        try:
            return server.album(account, album_id(path))
        except Refused as error:
            if not error.absent:
                raise
    return None


def visible(server: Server) -> list[RemoteAlbum]:
    """Without those that Semsync keeps."""
    found = {a.id: a for account in readers(server) for a in server.albums(account) if MARK not in a.description}
    return sorted(found.values(), key=lambda album: (folded(album.name), album.id))


def readers(server: Server) -> list[Account]:
    if able := [account for account in server.accounts if not account.lacks(READ)]:
        return able
    users = {account.user.id: account.user.name for account in server.accounts}
    lacking = "; ".join([*(server.why_not(who, name, READ) for who, name in users.items()), *server.refusals])
    raise SemsyncError(f"No key can read albums: {lacking}.")


def shortcomings(server: Server, source: RemoteAlbum | None, times: bool = True, albums: bool = True) -> list[str]:
    """What the keys lack for the work on this album, or on any."""
    users = {a.user.id: a.user.name for a in server.accounts if source is None or a.user.id in source.roles}
    own = (RETIME if times else ()) + (ADD if albums else ())
    said = [
        f"{server.why_not(who, name, own)}, which their photos need"
        for who, name in users.items()
        if not server.account([who], own)
    ]
    for rights, loss in (
        (READ + ORIGINALS, "times that were edited before Semsync saw them are taken for the camera's"),
        (KEEP if albums else (), "no albums are kept"),
    ):
        if not server.account(users, rights):
            best = min((a for a in server.accounts if a.user.id in users), key=lambda a: len(a.lacks(rights)))
            said.append(f"{loss}, because {server.why_not(best.user.id, best.user.name, rights)}")
    return said
