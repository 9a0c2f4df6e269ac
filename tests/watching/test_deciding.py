import threading
from datetime import timedelta

import filelock
from by_hand import clock_of
from publishing import eventually, sidecar_time, xmp
from support import offsets, statuses

from semsync_plugin import Catalog, Reference, SetOffset, Settings, Timing


def test_a_watcher_publishes_a_decision_that_was_stored_while_the_catalog_was_held(watch, catalog):
    reports = watch()
    eventually(lambda: reports)
    gallery, file = clock_of(catalog, "traveller").id, catalog.query("contributor:traveller")[0]

    def decide():
        with Catalog(catalog.path) as own:
            own.decide(SetOffset(gallery, 30000))

    thread = threading.Thread(target=decide)
    with filelock.FileLock(f"{catalog.path}.lock"):
        thread.start()
        eventually(catalog.decisions)
        assert offsets(catalog)["traveller"] != 30000
    thread.join()
    assert offsets(catalog)["traveller"] == 30000
    eventually(lambda: xmp(file.path).exists() and sidecar_time(file.path) == file.recorded_time + timedelta(0, 30000))


def test_a_watchers_reference_gives_way_to_a_later_decision(catalog, folder):
    reports, stop = [], threading.Event()

    def report(found):
        reports.append(found)
        if len(reports) > 1:
            return stop.set()
        with Catalog(catalog.path) as own:
            assert [decision.text for decision in own.decisions()] == ["guest is the reference."]
            own.decide(Reference(clock_of(own, "photographer").id))

    (timer := threading.Timer(120, stop.set)).start()  # only so that a failure ends
    catalog.watch(folder, settings=Settings("guest"), timing=Timing(0.1), report=report, stop=stop)
    timer.cancel()
    assert len(reports) == 2 and statuses(catalog)["photographer"] == "reference"
