import pytest

from semsync_plugin import SemsyncError, Settings, State

both = pytest.mark.parametrize("major", [2, 3])


@pytest.fixture
def kept(shared):
    shared.sync(times=False)
    return shared.ours()


def regroup(shared, granularity=None):
    return shared.sync(settings=Settings(granularity=granularity), times=False)


@both
def test_albums_are_shared_like_their_source_and_follow_it(shared, kept):
    source, users = shared.album, {user.name: user.id for user in shared.server.users.values()}
    assert all((album.owner, album.roles) == (source.owner, source.roles) for album in kept)
    assert kept[0].name.startswith("Party: 2025-06-14 1")
    friend = kept[0].roles[shared.server.user("friend").id] = "viewer"
    del kept[1].roles[users["latecomer"]]  # has left this one
    del source.roles[users["aunt"]]
    source.roles |= {users["photographer"]: "viewer", shared.server.user("uncle").id: "editor"}
    shared.server.fail("PUT /albums/{id}/users", "drop", after=True)
    shared.server.fail("DELETE /albums/{id}/user/{userId}", "drop", after=True)
    assert State.FAILED not in {notice.state for notice in regroup(shared).notices}
    assert all(album.roles == source.roles for album in kept[2:])
    assert [kept[0].roles[who] for who in kept[0].roles.keys() - source.roles.keys()] == [friend]
    assert source.roles.keys() - kept[1].roles.keys() == {users["latecomer"]}


def test_regrouping_keeps_names_and_additions(shared, kept, party):
    server = shared.server
    extra = server.upload(shared.users["guest"], party.shots[0].path, kept[3], name="extra.jpg")
    kept[1].name = "First dance"
    regroup(shared, 0.01)
    assert shared.ours() == [kept[1]]
    assert (kept[1].name, len(kept[1].assets)) == ("First dance", len(shared.assets(*shared.keys)))
    assert (kept[3].assets, kept[3].description) == ([extra.id], "")
    assert set(server.albums) == {shared.album.id, kept[1].id, kept[3].id}
    regroup(shared, 1)
    shared.sync()
    shared.assert_done()
    assert "First dance" in [album.name for album in shared.ours()]
    shared.assert_at_rest()


def test_only_what_semsync_added_is_removed(shared, kept):
    server, (early, gone) = shared.server, shared.assets("photographer")[:2]
    server.add(kept[0], early)
    shared.use_keys(photographer=server.key(shared.users["photographer"]))
    regroup(shared)
    for asset in (early, gone):
        server.remove(shared.album, asset)
    regroup(shared)
    assert early.id in kept[0].assets and gone.id not in kept[0].assets
    shared.catalog.undo()
    assert (kept[0].assets, list(server.albums.values())) == ([early.id], [shared.album, kept[0]])


def test_what_people_took_out_stays_out(shared, kept):
    dropped = kept[0].assets.pop()
    del shared.server.albums[kept[1].id]
    shared.server.take_calls()
    assert regroup(shared).changes == []
    assert shared.server.take_writes() == [] and dropped not in kept[0].assets
    assert shared.catalog.undo().notices == []
    assert list(shared.server.albums.values()) == [shared.album]


def test_a_partner_adds_the_photos_of_somebody_with_no_key(shared):
    shared.users["traveller"].partners.append(shared.users["photographer"])
    report = shared.sync()
    assert sum(len(album.assets) for album in shared.ours()) == len(shared.truth)
    assert {notice.cause for notice in report.notices} == {
        "the time stays as it is, because photographer's key is missing"
    }


def test_without_the_owners_key_a_member_keeps_the_albums(shared):
    shared.use_keys(guest=None, latecomer=None)
    shared.sync()
    shared.assert_done("traveller")
    assert {(album.owner.name, album.roles[shared.users["guest"].id]) for album in shared.ours()} == {
        ("traveller", "editor")
    }
    shared.use_keys(guest=shared.server.key(shared.users["guest"]))
    shared.sync()
    shared.assert_done()
    shared.use_keys(traveller=None)
    assert {n.cause for n in shared.catalog.undo().notices} == {
        f"the {thing} stays as it is, because traveller's key is missing" for thing in ("time", "album")
    }
    shared.use_keys(traveller=shared.server.key(shared.users["traveller"]))
    shared.catalog.undo()
    assert shared.ours() == [] and shared.error_s("traveller") > 3600


def test_a_failure_inside_a_200_is_named_and_tried_again(shared):
    asset, owner = shared.assets("guest")[0], shared.users["guest"]
    shared.server.fail("PUT /albums/{id}/assets", lambda: setattr(asset, "owner", shared.users["photographer"]))
    (failed,) = [notice for notice in regroup(shared).notices if notice.state is State.FAILED]
    assert failed.path.name == asset.name and failed.cause.endswith("no permission")
    asset.owner = owner
    shared.sync()
    shared.assert_done()


def test_an_album_made_after_its_repeat_is_cleared_away(shared, kept):
    twin = shared.server.album(shared.users["guest"], kept[0].name)
    twin.description = kept[0].description
    regroup(shared)
    assert shared.ours() == kept


def test_undo_takes_the_albums_new_name(shared):
    recorded = shared.times()
    shared.sync()
    shared.album.name = "Summer fête"
    with pytest.raises(SemsyncError, match='Its events: "Party"'):
        shared.catalog.undo("Winter fête")
    shared.catalog.undo("summer FÊTE")
    assert (shared.times(), shared.ours()) == (recorded, [])
