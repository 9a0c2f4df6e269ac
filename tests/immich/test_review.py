"""An album's event on the review page."""

import serving


def test_the_page_shows_the_stored_previews_and_asks_the_server_nothing(shared):
    shared.sync(write=False)
    shared.server.take_calls()
    (event,), file = shared.catalog.events(), shared.catalog.query()[0]
    with serving.served(shared.catalog.path) as client:
        assert len(client.get(f"/api/events/{event.id}").json()["files"]) == event.files
        assert client.get(f"/media/{file.id}/small").headers["content-type"] == "image/jpeg"
        assert "stays on its server" in client.get(f"/media/{file.id}/original").json()["error"]
    assert not shared.server.take_calls()
