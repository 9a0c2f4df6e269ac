import os
import signal
import subprocess
import sys
from contextlib import closing

import pytest
from publishing import eventually

from semsync_plugin import SemsyncError
from semsync_plugin.pipeline import reading
from semsync_plugin.pipeline.workers import Workers

# Python runs this as each worker starts. It gives the decoder the faults that real ones have had.
FAULTY_DECODER = """
import ctypes, os, re, signal, time
from semsync_plugin.media import photos
from semsync_plugin.pipeline import decoding

def decode(data, side_px, sound=photos.decode):
    if data.endswith(b"crash"):
        ctypes.string_at(0)
    if data.endswith(b"spin"):
        re.match("(a*)*b", "a" * 99)  # holds the GIL
    if data.endswith(b"stall"):
        time.sleep(999)
    if data.endswith(b"killed"):
        os.kill(os.getpid(), signal.SIGKILL)
    if data.endswith(b"raise"):
        raise KeyError("odd")
    return sound(data, side_px)

photos.decode, decoding.ALLOWED_S = decode, 1
"""
# With no guard around it, as in the README.
BUSY_PARENT = """
import os, time
from semsync_plugin.pipeline.workers import Workers

workers = Workers("cpu", None)
print(workers.isolated(os.getpid), flush=True)
workers.isolated(time.sleep, 999)
"""


def test_a_file_that_crashes_or_hangs_its_decoder_costs_only_itself(catalog, folder, party, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(FAULTY_DECODER)
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("crash", "killed", "raise", "sound", "spin", "stall", "unharmed"):
        (folder / "guest" / f"{name}.jpg").write_bytes(party.shots[0].path.read_bytes() + name.encode())
    (report,) = catalog.sync(folder)
    causes = {skipped.path.stem: skipped.cause for skipped in report.skipped}
    words = {"crash": "crashed", "killed": "memory", "raise": "KeyError", "spin": "limit of", "stall": "limit of"}
    assert causes.keys() == words.keys() and all(words[name] in causes[name] for name in words)
    assert report.files == len(party.shots) + 2
    (folder / "guest" / "stall.jpg").unlink()
    (report,) = catalog.sync(folder)
    assert (report.work.read, len(report.skipped)) == (1, 4)  # only the one that was killed is tried again


def test_workers_import_no_torch_and_one_that_has_left_is_replaced(party):
    with closing(Workers("cpu", None)) as workers:
        os.kill(first := workers.isolated(os.getpid), signal.SIGKILL)
        assert reading.read(workers, (), (), party.shots[0].path).content
        assert workers.isolated(os.getpid) != first
        assert not workers.isolated(eval, "{'torch', 'cv2', 'sqlite_utils'} & set(__import__('sys').modules)")


def test_known_files_start_no_worker_and_a_worker_that_cannot_start_blames_no_file(catalog, folder, monkeypatch):
    monkeypatch.setattr(sys, "executable", "false")
    assert not catalog.sync(folder)[0].skipped
    (folder / "new.jpg").write_bytes(b"new")
    with pytest.raises(SemsyncError, match="could not start"):
        catalog.sync(folder)


@pytest.mark.parametrize("typed_in", [False, True], ids=["script", "prompt"])
def test_a_busy_worker_ends_with_its_killed_parent(tmp_path, typed_in):
    (script := tmp_path / "script.py").write_text(BUSY_PARENT)
    with script.open() as lines:
        command = [sys.executable, "-qi" if typed_in else script]
        with subprocess.Popen(command, stdin=lines, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
            worker = parent.stdout.readline().decode().strip()
            parent.kill()
    assert int(worker) != parent.pid
    state = ["ps", "-o", "stat=", "-p", worker]
    eventually(lambda: subprocess.run(state, capture_output=True, text=True).stdout.strip()[:1] in ("", "Z"))
