"""What each call does, and who may make it."""

from dataclasses import dataclass
from datetime import datetime

from . import shapes
from .library import Album, Library, User, instant, new_id

ROUTES = {}  # by method and path: the function, the right that the key needs, and the status


class Refuse(Exception):
    def __init__(self, message="Not found or no access", status=400):
        self.status, self.message = status, message


@dataclass
class Call:
    library: Library
    version: tuple
    user: User | None
    rights: list
    query: dict
    body: dict | None

    @property
    def major(self):
        return self.version[0]

    def role(self, album):
        return "owner" if album.owner is self.user else album.roles.get(self.user.id)

    def album(self, number, *roles):
        album = self.library.albums.get(number)
        if not album or self.role(album) not in (roles or ("owner", "editor", "viewer")):
            raise Refuse
        return album

    def may_share(self, number):
        asset = self.library.assets.get(number)
        return asset and (asset.owner is self.user or asset.owner in self.user.partners)

    def asset(self, number):
        in_album = any(self.role(album) and number in album.assets for album in self.library.albums.values())
        if number not in self.library.assets or not (self.may_share(number) or in_album):
            raise Refuse
        return self.library.assets[number]

    def said(self, album, with_assets=False):
        return shapes.album(self.library, album, self.major, with_assets)


def route(method, path, right=None, status=200):
    def register(function):
        ROUTES[method, path] = function, right, status
        return function

    return register


@route("GET", "/server/version")
def version(call):
    said = dict(zip(("major", "minor", "patch"), call.version, strict=True))
    return said | ({"prerelease": None} if call.major > 2 else {})


@route("GET", "/api-keys/me")
def key(call):
    dates = dict.fromkeys(("createdAt", "updatedAt"), "2026-01-01T00:00:00.000Z")
    return dates | {"id": new_id(), "name": "Semsync", "permissions": call.rights}


@route("GET", "/users/me", "user.read")
def me(call):
    return shapes.me(call.user)


@route("GET", "/users", "user.read")
def users(call):
    return [shapes.user(user) for user in call.library.users.values()]


@route("GET", "/partners", "partner.read")
def partners(call):
    return [shapes.user(user) for user in call.user.partners if call.query["direction"] == "shared-with"]


@route("POST", "/search/metadata", "asset.read")
def search(call):
    page, size, after = call.body.get("page", 1), call.body.get("size", 250), call.body.get("updatedAfter")
    if not isinstance(page, int) or size > 1000 or (after and not datetime.fromisoformat(after).tzinfo):
        raise Refuse("Validation failed")
    (album,) = map(call.album, call.body["albumIds"])
    found = [
        asset
        for asset in map(call.library.assets.get, album.assets)
        if asset and asset.visibility != "locked" and (call.body.get("withDeleted") or not asset.trashed)
        if call.major > 2 or (asset.owner is call.user and asset.visibility == "timeline")
        if not after or asset.updated >= datetime.fromisoformat(after)
    ]
    found.sort(key=lambda asset: instant(asset.time), reverse=True)
    items = [shapes.asset(a, call.major, call.body.get("withExif")) for a in found[(page - 1) * size : page * size]]
    counts = {"total": len(items), "count": len(items), "facets": []}
    return {
        "albums": {"total": 0, "count": 0, "facets": [], "items": []},
        "assets": counts | {"items": items, "nextPage": str(page + 1) if len(found) > page * size else None},
    }


@route("GET", "/assets/{id}", "asset.read")
def asset(call, number):
    return shapes.asset(call.asset(number), call.major)


@route("PATCH", "/assets/{id}", "asset.update")
@route("PUT", "/assets/{id}", "asset.update")
def update_asset(call, number):
    if (own := call.asset(number)).owner is not call.user:
        raise Refuse
    call.library.change(own, edit=datetime.fromisoformat(call.body["dateTimeOriginal"]))
    return shapes.asset(own, call.major)


@route("GET", "/assets/{id}/thumbnail", "asset.view")
def thumbnail(call, number):
    if not call.asset(number).preview or call.query.get("size") != "preview":
        raise Refuse("Asset media not found", 404)
    return call.asset(number).preview


@route("GET", "/assets/{id}/original", "asset.download")
def original(call, number):
    return call.asset(number).original


@route("GET", "/albums", "album.read")
def albums(call):
    seen = [album for album in call.library.albums.values() if call.role(album)]
    if call.major == 2:
        seen = [album for album in seen if (album.roles if call.query.get("shared") else album.owner is call.user)]
    return [call.said(album) for album in seen]


@route("POST", "/albums", "album.create", 201)
def create_album(call):
    album = Album(call.user, call.body["albumName"], description=call.body.get("description", ""))
    call.library.albums[album.id] = album
    return call.said(album)


@route("GET", "/albums/{id}", "album.read")
def album(call, number):
    return call.said(call.album(number), with_assets=call.query.get("withoutAssets") != "true")


@route("PATCH", "/albums/{id}", "album.update")
def update_album(call, number):
    own = call.album(number, "owner")
    own.name, own.description = call.body.get("albumName", own.name), call.body.get("description", own.description)
    own.updated = call.library.now()
    return call.said(own)


@route("DELETE", "/albums/{id}", "album.delete", 204)
def delete_album(call, number):
    del call.library.albums[call.album(number, "owner").id]


@route("PUT", "/albums/{id}/assets", "albumAsset.create")
def add_assets(call, number):
    own = call.album(number, "owner", "editor")

    def add(asset):
        if asset in own.assets or not call.may_share(asset):
            return "duplicate" if asset in own.assets else "no_permission"
        call.library.add(own, call.library.assets[asset])

    return _each(call, add)


@route("DELETE", "/albums/{id}/assets", "albumAsset.delete")
def remove_assets(call, number):
    own = call.album(number, "owner", "editor")

    def remove(asset):
        if asset not in own.assets or not (own.owner is call.user or call.may_share(asset)):
            return "no_permission" if asset in own.assets else "not_found"
        own.assets.remove(asset)

    return _each(call, remove)


@route("PUT", "/albums/{id}/users", "albumUser.create")
def add_users(call, number):
    own = call.album(number, "owner")
    for share in call.body["albumUsers"]:
        if share["userId"] in (own.owner.id, *own.roles):
            raise Refuse("User already added")
        own.roles[share["userId"]] = share["role"]
    return call.said(own)


@route("PUT", "/albums/{id}/user/{userId}", "albumUser.update", 204)
def update_user(call, number, who):
    call.album(number, "owner").roles[who] = call.body["role"]


@route("DELETE", "/albums/{id}/user/{userId}", "albumUser.delete", 204)
def remove_user(call, number, who):
    if not call.album(number, "owner").roles.pop(who, None):
        raise Refuse("Album not shared with user")


def _each(call, act):
    """Failures are reported one by one, inside a 200."""
    errors = [(asset, act(asset)) for asset in call.body["ids"]]
    return [{"id": asset, "success": not error} | ({"error": error} if error else {}) for asset, error in errors]
