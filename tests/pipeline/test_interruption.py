import signal
import subprocess
import sys

import pytest
from support import COMMAND, offsets

from semsync_plugin import Catalog, Work
from semsync_plugin.evaluation import simulator

# Kills itself just after the Nth statement that starts with some text, so also in the middle of a transaction.
KILLED_RUN = """
import os, signal, sqlite3, sys
from semsync_plugin import Catalog

catalog, folder, statement, count = sys.argv[1:]
seen, connect = [], sqlite3.connect

def trace(sql):
    if len(seen) == int(count):
        os.kill(os.getpid(), signal.SIGKILL)
    seen.extend([sql] if statement in sql else [])

def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(trace)
    return connection

sqlite3.connect = traced
Catalog(catalog).sync(folder)
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    home = tmp_path_factory.mktemp("small")
    simulator.simulate(home / "Party", simulator.DEMO_CAMERAS[:2], parts=2, moments=4)
    with Catalog(home / "clean.db") as catalog:
        catalog.sync(home / "Party")
        assert all(
            offsets(catalog)[camera.contributor] == pytest.approx(camera.offset_s, abs=30)
            for camera in simulator.DEMO_CAMERAS[:2]
        )
        return home / "Party", catalog.query(), catalog.connections()


@pytest.mark.parametrize(
    ("statement", "count"),
    [
        ("CREATE TABLE", 4),
        ("INSERT INTO files", 3),
        ("'look-126", 8),
        ("'sift-512-600', ", 3),
        ("INSERT INTO matches", 2),
        ("INSERT INTO offsets", 1),
        ("INSERT INTO placements", 3),
    ],
)
def test_a_run_killed_at_any_stage_finishes_next_time(small, tmp_path, statement, count):
    folder, files, connections = small
    killed = subprocess.run([sys.executable, "-c", KILLED_RUN, tmp_path / "catalog.db", folder, statement, str(count)])
    assert killed.returncode == -signal.SIGKILL
    with Catalog(tmp_path / "catalog.db") as catalog:
        catalog.sync(folder)
        assert catalog.query() == files
        assert [c.matches for c in catalog.connections()] == [c.matches for c in connections]
        assert catalog.sync(folder)[0].work == Work()


def test_two_runs_at_once_take_turns(small, tmp_path):
    folder, files, _ = small
    command = [*COMMAND, "sync", folder, "--catalog", tmp_path / "catalog.db"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    said = "".join(run.communicate(timeout=300)[1] for run in runs)
    assert [run.returncode for run in runs] == [0, 0], said
    assert said.count("Setting clocks") == 1
    with Catalog(tmp_path / "catalog.db") as catalog:
        assert catalog.query() == files
