"""The demo event as a shared album. It is previewed once, and each test gets a copy of the server and the catalog."""

import copy
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from standin import StandIn
from standin.library import Album, new_id

from semsync_plugin import Catalog, Immich, Work
from semsync_plugin.hosts.immich import keys, retiming, transport


@dataclass
class Shared:
    """The guest owns the album and has the right clock. The photographer has given no key."""

    server: StandIn
    album: Album
    users: dict
    keys: dict  # by name
    truth: dict  # each asset's shot, by id
    keys_file: Path
    catalog: Catalog

    def sync(self, albums=("Party",), settings=None, outputs=None, **choices):
        host = Immich(albums, **{"write": True, "keys_file": self.keys_file} | choices)
        return self.catalog.sync_host(host, settings, outputs)[0]

    def use_keys(self, **changes):
        self.keys = {name: key for name, key in (self.keys | changes).items() if key}
        self.server.keys_file(self.keys_file, *self.keys.values())

    def assets(self, *names):
        """In order of time."""
        own = (a for a in self.server.assets.values() if a.id in self.truth and a.owner.name in names)
        return sorted(own, key=lambda asset: self.truth[asset.id].true_time)

    def renew(self, asset):
        """Delete it and upload it again, so that the catalog has never seen it."""
        self.server.remove(self.album, self.server.assets.pop(asset.id))
        new = self.server.put(replace(asset, id=new_id()), self.album)
        self.truth[new.id] = self.truth.pop(asset.id)
        return new

    def error_s(self, *names):
        return max(abs((a.wall - self.truth[a.id].true_time).total_seconds()) for a in self.assets(*names))

    def times(self):
        return {asset.id: asset.wall for asset in self.server.assets.values()}

    def ours(self):
        """In order of time."""
        albums = (album for album in self.server.albums.values() if "semsync:" in album.description)
        return sorted(albums, key=lambda album: min(self.truth[a].true_time for a in album.assets if a in self.truth))

    def assert_done(self, *names):
        """These people's times are right, and each part of the event is one album."""
        names = names or tuple(self.keys)
        assert self.error_s(*names) < 30
        parts = [{a.id for a in self.assets(*names) if self.truth[a.id].part == part} for part in range(5)]
        assert [set(album.assets) for album in self.ours()] == parts

    def assert_at_rest(self):
        self.server.take_calls()
        report = self.sync()
        assert (report.changes, report.work) == ([], Work())
        assert self.server.take_writes() == []


@pytest.fixture(autouse=True)
def impatient(monkeypatch, tmp_path):
    monkeypatch.setattr(transport, "FIRST_PAUSE_S", 0.001)
    monkeypatch.setattr(retiming, "READ_BACK_S", 0.6)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    for name in (keys.URL, keys.KEYS):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def major():
    return 3


@pytest.fixture
def server(major):
    """Where the descriptions are at hand, each test also checks all its calls against them."""
    with StandIn(major) as running:
        yield running
    assert running.violations == []


@pytest.fixture(scope="session")
def previewed(party, tmp_path_factory):
    home = tmp_path_factory.mktemp("immich")
    with StandIn(3, validate=False) as server, Catalog(shutil.copy(party.catalog, home / "catalog.db")) as catalog:
        users = {name: server.user(name) for name in ("guest", "traveller", "photographer", "latecomer")}
        album = server.album(users["guest"], "Party", list(users.values())[1:], [server.user("aunt")])
        truth = {server.upload(users[shot.camera.contributor], shot.path, album).id: shot for shot in party.shots}
        own = {name: server.key(user) for name, user in users.items() if name != "photographer"}
        catalog.forget(party.folder)
        catalog.sync_host(Immich(["Party"], keys_file=server.keys_file(home / "keys.toml", *own.values())))
    state = {name: getattr(server, name) for name in ("users", "keys", "assets", "albums", "clock")}
    return home, state, album, users, own, truth


@pytest.fixture
def shared(previewed, server, tmp_path):
    home, state, *rest = copy.deepcopy(previewed)
    vars(server).update(state)
    with Catalog(shutil.copytree(home, tmp_path / "home") / "catalog.db") as catalog:
        own = Shared(server, *rest, tmp_path / "home" / "keys.toml", catalog)
        own.use_keys()
        yield own
