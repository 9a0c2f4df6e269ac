import os
import signal
import subprocess
import threading
import time

import pytest
from support import COMMAND

from semsync_plugin import SemsyncError, State
from semsync_plugin.hosts.immich import transport

WRITES = "(PUT|PATCH) /assets/{id}", "POST /albums", "PUT /albums/{id}/users", "PUT /albums/{id}/assets"


@pytest.mark.parametrize("major", [2, 3])
def test_429s_500s_and_dropped_connections_cost_nothing(shared):
    recorded = shared.times()
    for preview in list(shared.catalog.path.parent.glob("*.previews/*/*"))[:8]:
        preview.unlink()
    for call in (*WRITES, "GET /server/version", "GET /albums/{id}", "GET /assets/{id}", "GET /assets/{id}/thumbnail"):
        shared.server.fail(call, (429, {"retry-after": "0"}, b""))
        shared.server.fail(call, 500)
        shared.server.fail(call, "drop", after=True)
        shared.server.fail(call, 502, after=True, skip=1)
    assert State.FAILED not in {notice.state for notice in shared.sync().notices}
    shared.assert_done()
    assert len(shared.server.albums) == 6
    shared.assert_at_rest()
    shared.server.fail("DELETE /albums/{id}", "drop", after=True)
    assert shared.catalog.undo().notices == []
    assert (shared.times(), len(shared.server.albums)) == (recorded, 1)


@pytest.mark.parametrize("call", [WRITES[0], WRITES[1], WRITES[3]])
def test_a_run_killed_before_it_hears_an_answer_finishes_next_time(shared, call):
    recorded, started = shared.times(), threading.Event()
    shared.server.fail(call, lambda: started.wait() and os.kill(run.pid, signal.SIGKILL), after=True, skip=2)
    arguments = ["immich", "sync", "Party", "--write", "--keys", shared.keys_file, "--catalog", shared.catalog.path]
    run = subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.DEVNULL)
    started.set()
    assert run.wait(300) == -signal.SIGKILL
    shared.sync()
    shared.assert_done()
    assert [album.roles for album in shared.server.albums.values()] == [shared.album.roles] * 6
    shared.assert_at_rest()
    shared.catalog.undo()
    assert (shared.times(), len(shared.server.albums)) == (recorded, 1)


def test_one_asset_that_keeps_failing_is_named_and_the_rest_are_done(shared):
    shared.server.fail(WRITES[0], 500, times=transport.ATTEMPTS)
    (failed,) = [notice for notice in shared.sync().notices if notice.state is State.FAILED]
    assert failed.cause == "its time could not be changed. Immich answered 500"
    assert [change.path for change in shared.sync().changes] == [failed.path]
    shared.assert_done()


@pytest.mark.parametrize("fault", [503, "drop"])
def test_a_server_that_goes_down_is_given_up_soon(shared, fault):
    shared.server.fail(WRITES[0], fault, times=1000, skip=2)
    assert any("next run takes up" in notice.cause for notice in shared.sync().notices)
    assert len(shared.server.take_writes()) == 2 + transport.ATTEMPTS
    shared.server.faults.clear()
    shared.sync()
    shared.assert_done()


def test_calls_that_all_fail_are_not_each_repeated(shared):
    shared.server.fail(WRITES[0], 500, times=1000)
    failed = [notice for notice in shared.sync(subevents=False).notices if notice.state is State.FAILED]
    assert len(failed) == len(shared.assets("traveller", "latecomer"))
    assert len(shared.server.take_writes()) == len(failed) + 3 * (transport.ATTEMPTS - 1)


def test_a_preview_that_fails_is_fetched_next_time(shared):
    next(shared.catalog.path.parent.glob("*.previews/*/*")).unlink()
    shared.server.fail("GET /assets/{id}/thumbnail", 404)
    report = shared.sync(write=False)
    assert (report.files, len(report.skipped)) == (len(shared.truth), 1)
    assert shared.sync(write=False).skipped == []


def test_pauses_grow_and_follow_retry_after(shared, monkeypatch):
    pauses = []
    monkeypatch.setattr(transport.time, "sleep", pauses.append)
    shared.server.fail("GET /server/version", 503, times=3)
    shared.server.fail("GET /server/version", (429, {"retry-after": "7"}, b""))
    shared.sync(write=False)
    assert pauses[0] < pauses[1] < pauses[2] < 1 and pauses[3:] == [7]
    shared.server.fail("GET /server/version", (429, {"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}, b""))
    with pytest.raises(SemsyncError, match="asks for a pause"):
        shared.sync()


def test_a_server_that_hangs_times_out(shared, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT", 0.02)
    shared.server.fail("GET /server/version", lambda: time.sleep(1))
    with pytest.raises(SemsyncError, match="took too long"):
        shared.sync()


@pytest.mark.parametrize("body", [b"<html>Sign in</html>", b'{"hello": 1}', b"[]"])
def test_something_else_at_the_address_is_named(shared, body):
    shared.server.fail("GET /server/version", (200, {}, body))
    with pytest.raises(SemsyncError, match=r"as Immich does|not one that Immich"):
        shared.sync()
