from semsync_plugin import Rename


def test_the_later_of_two_names_holds(shared):
    shared.sync(times=False)
    album, subevent = shared.ours()[1], shared.catalog.subevents()[1]
    for decided, on_server in (("Vows", "Ceremony"), ("First kiss", "Rings")):
        shared.catalog.decide(Rename(subevent.id, decided))
        shared.sync(times=False)
        assert album.name == decided
        album.name = on_server
        shared.sync(times=False)
        assert (album.name, shared.catalog.subevents()[1].name) == (on_server, on_server)
        assert shared.catalog.decisions() == []
