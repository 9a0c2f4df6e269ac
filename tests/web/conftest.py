"""The demo event, with a camera that shares no scene, hostile names and other formats, behind a real server."""

import random
import shutil
from datetime import datetime, timedelta

import clips
import pytest
import serving
import stills

from semsync_plugin import Catalog
from semsync_plugin.evaluation import scenery, simulator


@pytest.fixture(scope="session")
def reviewed(party, tmp_path_factory):
    """Its catalog. Read it only."""
    home, rng = tmp_path_factory.mktemp("review"), random.Random(5)
    folder = shutil.copytree(party.folder, home / "Party")

    def view():
        return scenery.view(scenery.moment(scenery.place(rng), rng), rng)

    camera = simulator.Camera(serving.PERSON, "Acme", serving.MODEL)
    for minute, name in enumerate((serving.NAME, "second.jpg", "third.jpg")):
        simulator.save(
            view(), folder / camera.contributor / name, camera, datetime(2025, 6, 17, 9) + timedelta(0, 60 * minute)
        )
    (extra := folder / "formats").mkdir()
    (extra / "turned.heic").write_bytes(stills.encoded(view(), "HEIF", exif=stills.exif(orientation=6)))
    (extra / "sensor.dng").write_bytes(stills.dng(view()))
    clips.write(extra / "open.webm", [view().resize((320, 240))], each_s=2)
    clips.write(extra / "old.wmv", [view().resize((320, 240))], each_s=2)
    with Catalog(shutil.copy(party.catalog, home / "catalog.db")) as catalog:
        catalog.forget(party.folder)
        catalog.sync(folder)
    return catalog.path


@pytest.fixture
def review(reviewed, tmp_path):
    """A copy of that catalog to change."""
    with Catalog(shutil.copy(reviewed, tmp_path / "review.db")) as catalog:
        yield catalog


@pytest.fixture
def client(review):
    with serving.served(review.path) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    if not serving.CHROMIUM:
        pytest.skip("The browser tests need Chromium on the PATH (on Debian: apt-get install chromium).")
    with serving.chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, client):
    """In a zone far from the event's. A script error, an alert or a request elsewhere fails the test."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)  # never a measure of speed
    context = browser.new_context(
        base_url=client.url,
        timezone_id="Pacific/Auckland",
        reduced_motion="reduce",
        viewport={"width": 1100, "height": 900},
    )
    context.set_default_timeout(60_000)
    page, trouble = context.new_page(), []
    page.on("pageerror", trouble.append)
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: "Content Security Policy" in message.text and trouble.append(message.text))
    page.on("request", lambda request: request.url.startswith((client.url, "data:")) or trouble.append(request.url))
    yield page
    context.close()
    assert trouble == []
