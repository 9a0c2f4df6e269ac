"""The calls that Semsync makes, and whose keys it has to make them with."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from ...errors import HostOffline, SemsyncError
from . import answers
from .answers import Asset, RemoteAlbum, User, understood
from .keys import Access
from .transport import Refused, Transport

# The rights that each job needs. Every key also needs user.read, which tells whose it is.
READ = ("album.read", "asset.read", "asset.view")
ORIGINALS = ("asset.download",)
RETIME = ("asset.read", "asset.update")
ADD = ("albumAsset.create",)
KEEP = (
    *("album.read", "asset.read", "album.create", "album.update", "album.delete", "albumAsset.delete"),
    *("albumUser.create", "albumUser.update", "albumUser.delete"),
)
PAGE = 1000  # the most that Immich gives


@dataclass(frozen=True)
class Account:
    key: str = field(repr=False)
    user: User
    rights: frozenset[str]
    partners: frozenset[str]  # users who share their whole library with this one

    def lacks(self, rights: Iterable[str]) -> list[str]:
        return [] if "all" in self.rights else [right for right in dict.fromkeys(rights) if right not in self.rights]


class Server:
    def __init__(self, access: Access) -> None:
        """Checks the version and the keys. `refusals` names the keys that cannot be used."""
        self.url, self.keys_file, self._http = access.url, access.file, Transport(access)
        self.accounts: list[Account] = []
        self.refusals: list[str] = []
        try:
            self.major, self.version = self._version()
            for number, key in enumerate(access.keys, start=1):
                self._sign_in(key, f"key {number} in {access.file or 'the environment'}")
            if not self.accounts:
                raise SemsyncError(f"No key works on {self.url}: {'; '.join(self.refusals)}.")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._http.close()

    def account(self, user_ids: Iterable[str], rights: Sequence[str]) -> Account | None:
        """That of the first of these users who has a key with these rights."""
        return next((a for who in user_ids for a in self.accounts if a.user.id == who and not a.lacks(rights)), None)

    def why_not(self, user_id: str, name: str, rights: Sequence[str]) -> str:
        own = [account.lacks(rights) for account in self.accounts if account.user.id == user_id]
        own.sort(key=len)
        return f"{name}'s key lacks {', '.join(own[0])}" if own else f"{name}'s key is missing"

    @understood
    def users(self, account: Account) -> list[User]:
        return [answers.user(said) for said in self._call(account, "GET", "/users")]

    @understood
    def albums(self, account: Account, shared: bool = True) -> list[RemoteAlbum]:
        """The user's own and, if `shared`, those that others share with them. 2.x gives these only when asked."""
        queries = [None, {"shared": "true"}] if self.major == 2 and shared else [None]
        found = [answers.album(said) for own in queries for said in self._call(account, "GET", "/albums", None, own)]
        return list({album.id: album for album in found if shared or album.owner_id == account.user.id}.values())

    @understood
    def album(self, account: Account, album_id: str) -> RemoteAlbum:
        query = {"withoutAssets": "true"} if self.major == 2 else None
        return answers.album(self._call(account, "GET", f"/albums/{album_id}", None, query))

    @understood
    def assets(self, account: Account, album_id: str, changed_after: datetime | None = None) -> list[Asset]:
        """Every member's. The search of 2.x sees only one's own, so there the album always comes whole."""
        if self.major == 2:
            return [answers.asset(said) for said in self._call(account, "GET", f"/albums/{album_id}")["assets"]]
        search: dict[str, Any] = {"albumIds": [album_id], "withExif": True, "size": PAGE, "page": 1}
        if changed_after:
            search |= {"updatedAfter": changed_after.isoformat(timespec="milliseconds"), "withDeleted": True}
        found = []
        while True:
            page = self._call(account, "POST", "/search/metadata", search)["assets"]
            found += [answers.asset(said) for said in page["items"]]
            if not page["items"] or page["nextPage"] is None or int(page["nextPage"]) <= search["page"]:
                return found
            search["page"] = int(page["nextPage"])

    @understood
    def asset(self, account: Account, asset_id: str) -> Asset:
        return answers.asset(self._call(account, "GET", f"/assets/{asset_id}"))

    def preview(self, account: Account, asset_id: str) -> bytes:
        return self._http.send(account.key, "GET", f"/assets/{asset_id}/thumbnail", query={"size": "preview"})

    def original(self, account: Account, asset_id: str, part: range) -> bytes:
        return self._http.send(account.key, "GET", f"/assets/{asset_id}/original", part=part)

    def set_time(self, account: Account, asset_id: str, time: datetime) -> None:
        """Absolute, so a repeat does no harm."""
        body = {"dateTimeOriginal": time.isoformat(timespec="milliseconds")}
        self._call(account, "PUT" if self.major == 2 else "PATCH", f"/assets/{asset_id}", body)

    @understood
    def create_album(
        self, account: Account, name: str, description: str, find: Callable[[], RemoteAlbum | None]
    ) -> RemoteAlbum:
        """`find` looks for it on the server, since a call whose answer is lost may have made it."""
        body = {"albumName": name, "description": description}
        said = self._http.json(account.key, "POST", "/albums", body=body, arrived=lambda: bool(find()))
        return (None if said else find()) or answers.album(said)

    def change_album(self, account: Account, album_id: str, **fields: str) -> None:
        self._call(account, "PATCH", f"/albums/{album_id}", fields)

    def delete_album(self, account: Account, album_id: str) -> None:
        def gone() -> bool:
            return all(album.id != album_id for album in self.albums(account, shared=False))

        self._http.send(account.key, "DELETE", f"/albums/{album_id}", arrived=gone)

    def add(self, account: Account, album_id: str, asset_ids: Sequence[str]) -> dict[str, str]:
        """Why, for each asset that is not in the album afterwards."""
        return self._in_bulk(account, "PUT", album_id, asset_ids, harmless="duplicate")

    def remove(self, account: Account, album_id: str, asset_ids: Sequence[str]) -> dict[str, str]:
        """Why, for each asset that is still in the album afterwards."""
        return self._in_bulk(account, "DELETE", album_id, asset_ids, harmless="not_found")

    def share(self, account: Account, album: RemoteAlbum, user_id: str, role: str | None) -> None:
        """None takes the user out."""
        path = f"/albums/{album.id}/user/{user_id}"
        call: tuple[str, str, Mapping[str, Any] | None] = ("DELETE", path, None)
        if role and user_id in album.roles:
            call = "PUT", path, {"role": role}
        elif role:
            call = "PUT", f"/albums/{album.id}/users", {"albumUsers": [{"userId": user_id, "role": role}]}
        self._http.send(account.key, *call, arrived=lambda: self.album(account, album.id).roles.get(user_id) == role)

    @understood
    def _in_bulk(self, account: Account, method: str, album_id: str, ids: Sequence[str], harmless: str) -> dict:
        failures = dict.fromkeys(ids, "no answer")
        for start in range(0, len(ids), PAGE):
            for said in self._call(account, method, f"/albums/{album_id}/assets", {"ids": ids[start : start + PAGE]}):
                failures[said["id"]] = "" if said["success"] else said.get("error") or "unknown"
        return {asset: why.replace("_", " ") for asset, why in failures.items() if why not in ("", harmless)}

    def _call(self, account: Account, method: str, path: str, body: object = None, query: object = None) -> Any:
        return self._http.json(account.key, method, path, body=body, query=query)

    @understood
    def _version(self) -> tuple[int, str]:
        try:
            said = self._http.json(None, "GET", "/server/version")
        except Refused as error:
            raise HostOffline(f"{self.url} does not tell its version, as Immich would ({error.status}).") from None
        version = "{major}.{minor}.{patch}".format(**said)
        if said["major"] not in (2, 3):
            raise SemsyncError(f"{self.url} runs Immich {version}. Semsync works with versions 2 and 3.")
        return said["major"], version

    @understood
    def _sign_in(self, key: str, label: str) -> None:
        try:
            rights = frozenset(self._http.json(key, "GET", "/api-keys/me")["permissions"])
            if not rights & {"all", "user.read"}:
                return self.refusals.append(f"{label} lacks user.read")
            user = answers.user(self._http.json(key, "GET", "/users/me"))
            may_ask, query = rights & {"all", "partner.read"}, {"direction": "shared-with"}
            partners = self._http.json(key, "GET", "/partners", query=query) if may_ask else []
        except Refused as error:
            if error.status not in (401, 403):
                raise HostOffline(f"Cannot check {label}: {error}.") from None
            return self.refusals.append(f"{label} is not accepted: it is mistyped, deleted or from another server")
        self.accounts.append(Account(key, user, rights, frozenset(answers.user(said).id for said in partners)))
