import threading
from contextlib import ExitStack, contextmanager

import pytest

from semsync_plugin import Catalog, Outputs, Timing


@pytest.fixture
def watch(catalog, folder, tmp_path):
    """Starts a watcher on the upload root in a thread, and returns the list that its reports go into."""

    @contextmanager
    def running(timing, outputs):
        reports, stop = [], threading.Event()

        def run():
            with Catalog(catalog.path) as own:
                own.watch(folder.parent, each=True, outputs=outputs, timing=timing, report=reports.append, stop=stop)

        thread = threading.Thread(target=run)
        thread.start()
        yield reports
        stop.set()
        thread.join()

    with ExitStack() as stack:

        def start(hooks=None, **timing):
            timing = Timing(**{"settle_s": 0.1, "scan_every_s": 3600} | timing)
            return stack.enter_context(running(timing, Outputs(tmp_path / "albums", sidecars=True, hooks=hooks)))

        yield start
