import logging
from pathlib import Path

import pytest
from standin import StandIn, specs

from semsync_plugin import Immich, SemsyncError, State
from semsync_plugin.hosts.immich import keys, server

KEY = "s3cr3tKey"


def test_no_key_reaches_a_log_a_message_or_the_catalog(shared, caplog):
    caplog.set_level(logging.DEBUG)
    shared.use_keys(stranger=KEY)
    echo = f'{{"message": "Bad header x-api-key: {shared.keys["traveller"]}"}}'.encode()
    shared.server.fail("PATCH /assets/{id}", (422, {}, echo))
    report = shared.sync()
    failures = sorted(notice.cause for notice in report.notices if notice.state is State.FAILED)
    assert failures[0].endswith("x-api-key: [key]") and failures[1].startswith(f"key 4 in {shared.keys_file} is not")
    stored = b"".join(path.read_bytes() for path in shared.catalog.path.parent.glob("catalog.db*") if path.is_file())
    for key in shared.keys.values():
        assert key not in f"{report} {caplog.text} {keys.load(shared.keys_file)}" and key.encode() not in stored


def test_no_key_follows_a_redirect_or_a_proxy_variable(shared, monkeypatch):
    with StandIn() as other:
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        shared.server.fail("GET /users/me", (307, {"location": f"{other.url}/api/users/me"}, b""))
        with pytest.raises(SemsyncError, match=f"redirects to {other.url}"):
            shared.sync()
        assert shared.sync(write=False).changes
        assert other.calls == other.violations == []


def test_another_servers_keys_undo_nothing_and_lose_nothing(shared, monkeypatch):
    recorded = shared.times()
    shared.sync()
    shared.keys_file.unlink()
    with StandIn() as other:
        monkeypatch.setenv(keys.URL, other.url)
        monkeypatch.setenv(keys.KEYS, other.key(other.user("guest")))
        shared.server.take_calls()
        assert shared.catalog.undo().changes == shared.server.calls == []
    monkeypatch.setenv(keys.URL, f"{shared.server.url}/albums/{shared.album.id}")
    monkeypatch.setenv(keys.KEYS, ", ".join(shared.keys.values()))
    shared.catalog.undo()
    assert (shared.times(), shared.ours()) == (recorded, [])


@pytest.mark.parametrize("major", [2, 3])
def test_the_least_rights_suffice_and_missing_ones_are_named(shared):
    own, users = ["user.read", *server.RETIME, *server.ADD], shared.users
    keeper = shared.server.key(users["guest"], [*own, *server.READ, *server.ORIGINALS, *server.KEEP])
    shared.use_keys(guest=keeper, traveller=shared.server.key(users["traveller"], own))
    shared.use_keys(latecomer=shared.server.key(users["latecomer"], ["user.read", "asset.read"]))
    said = {notice.cause for notice in shared.sync().notices}
    assert "latecomer's key lacks asset.update, albumAsset.create, which their photos need" in said
    shared.assert_done("guest", "traveller")
    assert shared.catalog.undo().notices == []
    shared.use_keys(guest=None)
    with pytest.raises(SemsyncError, match=r"No key can read albums: traveller's key lacks album\.read, asset\.view"):
        shared.sync()
    shared.use_keys(traveller=shared.server.key(users["traveller"], ["asset.read"]), latecomer=KEY)
    with pytest.raises(SemsyncError, match=r"key 1 in .* lacks user\.read; key 2 in .* is not accepted"):
        shared.sync()


@pytest.mark.parametrize("major", [1, 4])
def test_other_versions_are_refused_before_a_key_is_sent(server, major, catalog, tmp_path):
    with pytest.raises(SemsyncError, match=f"runs Immich {major}.0.0"):
        catalog.sync_host(Immich(["Party"], keys_file=server.keys_file(tmp_path / "keys", KEY)))
    assert server.calls == ["GET /server/version"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (KEY, "not valid TOML"),
        (f'url = "http://nas"\nkeys = [{KEY}]', r"not valid TOML \(at line 2"),
        (f'url = "http://nas"\n{KEY} = "anna"', "wrong form"),
        (f'url = "nas:2283"\nkeys = ["{KEY}"]', "must look like"),
        (f'url = "http://me:{KEY}@nas"\nkeys = ["a"]', "no user name"),
        (f'url = "http://nas"\nkeys = ["a", "{KEY}…"]', "Key 2"),
        ('url = "http://nas"\nkeys = []', "no key"),
    ],
)
def test_a_bad_keys_file_is_explained_and_not_quoted(tmp_path, text, cause):
    (path := tmp_path / "keys").touch(0o600)
    path.write_text(text, encoding="utf-8")
    with pytest.raises(SemsyncError, match=cause) as error:
        keys.load(path)
    assert KEY not in str(error.value).replace(str(path), "")


def test_a_key_given_in_place_of_the_file_is_not_quoted():
    with pytest.raises(SemsyncError, match="not a key") as error:
        keys.load(Path(KEY * 4))
    assert KEY not in str(error.value)


def test_where_keys_come_from(monkeypatch):
    with pytest.raises(SemsyncError, match="No Immich key"):
        keys.load(None)
    (path := keys.default_file()).parent.mkdir(parents=True)
    path.write_text(f'url = " https://nas/api/ "\r\nkeys = " {KEY} "\r\n', encoding="utf-8-sig")
    path.chmod(0o640)
    with pytest.raises(SemsyncError, match="chmod 600"):
        keys.load(None)
    path.chmod(0o600)
    assert keys.load(None) == keys.Access("https://nas", (KEY,), path)
    monkeypatch.setenv(keys.KEYS, "a b")
    with pytest.raises(SemsyncError, match="Set both"):
        keys.load(None)
    monkeypatch.setenv(keys.URL, "http://[::1]:2283")
    assert (keys.load(None).keys, keys.load(path).keys) == (("a", "b"), (KEY,))


@pytest.mark.parametrize("major", [2, 3])
def test_the_descriptions_catch_a_wrong_call(major):
    if not (spec := specs.load(major)):
        pytest.skip("Immich's OpenAPI descriptions are not at hand")
    body = {"page": "2", "size": 1001, "updatedAfter": "2025-06-14T13:00:00", "album": ""}
    faults = list(spec.faults("POST", "/search/metadata", {}, {"a": "b"}, body, "asset.view", 200, {}))
    for word in ("parameters", "right", "$.page", "$.size", "$.updatedAfter", "'album'", "'assets' is a required"):
        assert any(word in fault for fault in faults), word
