"""One real cluster goes through its whole life in one test, so that parallel test runs do not each start their own."""

import os
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import timedelta

import clips
import pytest
import stills
from click.testing import CliRunner
from dask_cluster import DaskCluster, covered
from PIL import Image
from publishing import eventually
from sounds import RATE_HZ, chatter, heard
from standin import StandIn

from semsync_plugin import Catalog, SemsyncError, Settings, State, Timing
from semsync_plugin.cli import main
from semsync_plugin.evaluation import simulator
from semsync_plugin.matching import model
from semsync_plugin.pipeline import cluster, parcels, workers
from semsync_plugin.pipeline.machine import Machine

# Python runs this as each of the cluster's workers and decoders starts.
ON_WORKERS = """
import ctypes, os, sys, time
from semsync_plugin.media import photos
from semsync_plugin.pipeline import decoding

def blind(event, arguments):
    if event == "open" and str(arguments[0]).startswith(os.environ["UPLOADS"]):
        raise FileNotFoundError(arguments[0])

def decode(data, side_px, sound=photos.decode):
    if data.endswith(b"crash"):
        ctypes.string_at(0)
    if data.endswith(b"spin"):
        decoding.isolation.allow(0.2)
        while True:
            pass
    if data.endswith(b"wait") and not os.path.exists(note := os.environ["NOTE"]):
        with open(note, "w") as file:
            print(os.getppid(), file=file)
        time.sleep(999)
    return sound(data, side_px)

sys.addaudithook(blind)
photos.decode = decode
"""


DERIVED = (
    "SELECT digest, extractor, data FROM features JOIN pictures ON pictures.id = picture_id ORDER BY 1, 2",
    "SELECT * FROM matches ORDER BY 1, 2, 3",
    "SELECT * FROM frames ORDER BY 1, 2",
    "SELECT * FROM sounds ORDER BY 1",
    "SELECT * FROM sound_matches ORDER BY 1, 2",
)


class Farm(DaskCluster):
    """The cluster, with an event that its workers cannot see."""

    def __init__(self, home):
        super().__init__(home)
        self.home, self.event, self.note = home, home / "uploads" / "Party", home / "note"
        self.settings = Settings(device="cpu", scheduler=self.address)
        (home / "sitecustomize.py").write_text(ON_WORKERS)
        cameras = [replace(camera, parts=None) for camera in simulator.DEMO_CAMERAS[:2]]
        self.shots = simulator.simulate(self.event, cameras, parts=2, moments=2)
        picture, start, talk = Image.open(self.shots[0].path), self.shots[0].true_time, chatter(0, 16)
        (self.event / "guest" / "a.heic").write_bytes(stills.encoded(picture.resize((320, 240)), "HEIF"))
        for number, name in enumerate(("anna", "ben")):
            view = Image.open(self.shots[number + 1].path).resize((320, 240))
            tags = {"creation_time": f"{start + timedelta(seconds=500 * number):%Y-%m-%dT%H:%M:%S}Z"}
            sound = heard(talk, number, 2 * number)
            clips.write(self.event / name / "a.mp4", [view], each_s=14, fps=1, tags=tags, sound=sound, rate=RATE_HZ)

    def hire(self):
        path, uploads = os.pathsep.join([str(self.home), *sys.path]), str(self.event.parent)
        self.start_worker(covered(uploads), PYTHONPATH=path, UPLOADS=uploads, NOTE=str(self.note))

    def upload(self, name, ending=None):
        (self.event / "guest" / f"{name}.jpg").write_bytes(self.shots[0].path.read_bytes() + (ending or name).encode())

    def stuck_worker(self):
        """The one that is decoding a file which ends in "wait"."""
        pid = int(eventually(lambda: self.note.exists() and self.note.read_text()))
        return next(worker for worker in self.workers if worker.pid == pid)


def test_a_cluster_from_its_start_to_its_loss(tmp_path, monkeypatch):
    with closing(Farm(tmp_path)) as farm, Catalog(tmp_path / "catalog.db") as catalog:
        for step in (
            without_workers_it_is_refused,
            it_gives_what_a_local_run_gives,
            immichs_previews_go_there_too,
            workers_that_differ_are_refused,
            a_bad_file_costs_only_itself,
            a_large_file_is_read_beside_the_writer,
            a_killed_worker_loses_nothing,
            the_watcher_outlasts_the_scheduler,
        ):
            with monkeypatch.context() as patch:
                step(farm, catalog, patch)


def disable_the_writer(patch):
    """It can neither compute nor decode."""
    for name in ("network", "device"):
        patch.setattr(Machine, name, None)
    patch.setattr("semsync_plugin.pipeline.isolation.Processes.run", None)


def without_workers_it_is_refused(farm, catalog, patch):
    patch.setattr(cluster, "CONNECT_S", 2.0)
    (config := farm.home / "semsync.toml").write_text(f'scheduler = "{farm.address}"\ncatalog = "catalog.db"')
    done = CliRunner().invoke(main, ["sync", str(farm.event), "--config", str(config)])
    assert done.exit_code == 1 and f"has no workers. Start some with: dask worker {farm.address}" in done.stderr
    assert catalog.events() == []
    farm.hire()
    farm.hire()


def it_gives_what_a_local_run_gives(farm, catalog, patch):
    def outcomes(own, settings):
        for method in ("mrf", "jrs", "auto"):
            (report,) = own.sync(farm.event, settings=replace(settings, method=method))
            assert not report.skipped
            yield report.work, own.query(), own.clocks(), own.connections(), own.subevents()
        with closing(sqlite3.connect(own.path)) as db:
            for query in DERIVED:
                rows = db.execute(query).fetchall()
                assert rows
                yield rows

    with Catalog(farm.home / "local.db") as local:
        expected = list(outcomes(local, Settings(device="cpu")))
    farm.wait_for_workers(2)
    disable_the_writer(patch)
    assert list(outcomes(catalog, farm.settings)) == expected


def immichs_previews_go_there_too(farm, _, patch):
    disable_the_writer(patch)
    with StandIn(3, validate=False) as server:
        album = server.album(user := server.user("guest"), "Fair", [], [])
        for shot in farm.shots[:2]:
            server.upload(user, shot.path, album)
        keys, path = server.keys_file(farm.home / "keys.toml", server.key(user)), farm.home / "immich.db"
        command = ["immich", "sync", "Fair", "--keys", keys, "--catalog", path, "--scheduler", farm.address]
        done = CliRunner().invoke(main, [*map(str, command), "--device", "cpu"], catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    with Catalog(path) as catalog:
        assert [file.subevent is not None for file in catalog.query()] == [True, True]


def workers_that_differ_are_refused(farm, _, patch):
    def refused(words, **changes):
        with Catalog(farm.home / "other.db") as other, pytest.raises(SemsyncError, match=words):
            other.sync(farm.event, settings=replace(farm.settings, **changes))

    (folder := farm.home / "model").mkdir()
    for name in ("config.json", "model.safetensors"):
        (folder / name).write_text("another")
    refused(f"worker.*{model.extractor(model.locate(Settings().model))}.*SEMSYNC_MODEL", model=folder)
    if Machine("auto", None).device.type == "cpu":
        refused("worker.*no usable GPU", device="cuda")
    ours = parcels.VERSION
    patch.setattr(parcels, "VERSION", "99")
    refused(f"it has Semsync {ours}. Install Semsync 99 on every worker")


def a_bad_file_costs_only_itself(farm, catalog, _):
    before = len(catalog.query())
    for name in ("crash", "spin", "unharmed"):
        farm.upload(name)
    (report,) = catalog.sync(farm.event, settings=farm.settings)
    crash, spin = report.skipped
    assert "crashed" in crash.cause and "limit of" in spin.cause
    assert report.files == before + 1 and all(worker.poll() is None for worker in farm.workers)


def a_large_file_is_read_beside_the_writer(farm, catalog, patch):
    patch.setattr(workers, "MAX_SENT_BYTES", 1000)
    farm.upload("large", "this would make a worker's decoder crash")
    clips.write(farm.event / "anna" / "large.mp4", [Image.open(farm.shots[0].path).resize((160, 120))])
    (report,) = catalog.sync(farm.event, settings=farm.settings)
    assert (report.work.read, report.work.embedded, len(report.skipped)) == (2, 1, 2)


def a_killed_worker_loses_nothing(farm, catalog, _):
    before = len(catalog.query())
    for name in ("a", "b-wait", "c", "d"):
        farm.upload(name)
    with ThreadPoolExecutor() as pool:
        killed = pool.submit(lambda: farm.stuck_worker().kill())
        (report,) = catalog.sync(farm.event, settings=farm.settings)
        killed.result()
    assert (report.files, len(report.skipped)) == (before + 4, 2)


def the_watcher_outlasts_the_scheduler(farm, catalog, patch):
    def watch():
        with Catalog(catalog.path) as own:
            own.watch(farm.event, settings=farm.settings, timing=Timing(settle_s=0.1), stop=stop)

    def failing(words):
        return any(notice.state is State.FAILED and words in notice.cause for notice in catalog.status())

    before, stop = len(catalog.query()), threading.Event()
    farm.note.unlink()
    farm.upload("e-wait")
    with ThreadPoolExecutor() as pool:
        watcher = pool.submit(watch)
        try:
            farm.stuck_worker()
            patch.setattr(cluster, "CONNECT_S", 1.0)
            farm.close()
            eventually(lambda: failing(f"The scheduler at {farm.address} was lost"))
            eventually(lambda: failing(f"No Dask scheduler answers at {farm.address}"))
            patch.undo()
            farm.start_scheduler(farm.address.rpartition(":")[2])
            farm.hire()
            eventually(lambda: len(catalog.query()) == before + 1 and not failing(""))
        finally:
            stop.set()
        watcher.result()


@pytest.mark.parametrize("address", ["127.0.0.1:port", "smoke://127.0.0.1:0"])
def test_an_address_that_is_none_is_refused(address, tmp_path):
    with Catalog() as catalog, pytest.raises(SemsyncError, match="like tcp://HOST:8786"):
        catalog.sync(tmp_path, settings=Settings(scheduler=address))


def test_without_dask_the_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, cluster.__name__)
    monkeypatch.delattr("semsync_plugin.pipeline.cluster")
    with Catalog() as catalog:
        with pytest.raises(SemsyncError, match=r"\[cluster\]"):
            catalog.sync(tmp_path, settings=Settings(scheduler="127.0.0.1:0"))
        assert catalog.sync(tmp_path, settings=Settings(scheduler=" "))[0].files == 0
