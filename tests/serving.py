"""Running the review page's server, and a browser, for tests and benchmarks."""

import os
import shutil
import signal
from contextlib import contextmanager

import httpx

from semsync_plugin.web import rendering
from semsync_plugin.web.server import Server

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
# Names with markup in them. A folder's or a file's name cannot hold a slash.
PERSON, MODEL, NAME = "<b onclick=alert(1)>eve", "<script>alert(2)</script>", '<img src=x onerror="alert(3)">.jpg'


@contextmanager
def served(catalog, **options):
    """A client of a real server on a free port."""
    server = Server(catalog, **options)
    server.start()
    try:
        with httpx.Client(base_url=server.origin, trust_env=False, timeout=120) as client:
            client.url = server.url
            yield client
    finally:
        server.stop()


@contextmanager
def chromium():
    """The system's own, never a download. It can reach no host but this one."""
    from playwright.sync_api import sync_playwright

    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


def crashing_jpeg(path, at_s, side_px):
    """Stands in for the renderer, in its worker process."""
    if path.name == "second.jpg":
        os.kill(os.getpid(), signal.SIGUSR1)
    return rendering.jpeg(path, at_s, side_px)
