import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image
from publishing import eventually, grouped, hold_back, linked
from support import COMMAND, semsync, semsync_json

from semsync_plugin import SemsyncError, State


def states(catalog):
    return {(notice.state, notice.path.name) for notice in catalog.status()}


def in_albums(tmp_path):
    return len(list((tmp_path / "albums").glob("*/*/*.jpg")))


def test_a_stalled_upload_is_read_once_it_is_whole(watch, catalog, folder, party, tmp_path):
    cut, unfilled = sorted((folder / "guest").glob("*.jpg"))[:2]
    whole = {path: path.read_bytes() for path in (cut, unfilled)}
    cut.write_bytes(whole[cut][:3000])
    unfilled.write_bytes(whole[unfilled][:3000].ljust(len(whole[unfilled]), b"\0"))
    reports = watch()
    eventually(lambda: reports)
    assert {skipped.path for skipped in reports[0].skipped} == {cut, unfilled}
    assert all("incomplete" in notice.cause for notice in catalog.status() if notice.state is State.SKIPPED)
    for path, data in whole.items():
        path.write_bytes(data)
    eventually(lambda: in_albums(tmp_path) == len(party.shots) and not catalog.status())
    eventually(lambda: linked(tmp_path / "albums") == grouped(catalog))
    assert len(catalog.query()) == len(party.shots)


def test_a_steady_stream_delays_nothing_else_and_status_names_it(watch, catalog, folder, party, tmp_path):
    slow = folder / "guest" / "slow.jpg"
    slow.touch()

    def while_uploading(condition):
        with slow.open("ab") as file:
            file.write(b"x")
        return condition

    reports = watch(settle_s=2, max_wait_s=2)
    eventually(lambda: while_uploading((State.PENDING, "slow.jpg") in states(catalog)))
    eventually(lambda: while_uploading(reports))
    assert (reports[0].files, reports[0].skipped) == (len(party.shots), [])


def test_without_events_the_scan_finds_uploads_and_outlasts_an_outage(watch, catalog, folder, party, tmp_path):
    upload = hold_back(sorted(folder.rglob("*.jpg"))[:3], tmp_path)
    reports = watch(events=False, scan_every_s=0.2)
    eventually(lambda: reports)
    upload()
    eventually(lambda: reports[-1].files == len(party.shots))
    before, done = catalog.query(), len(reports)
    away = folder.parent.rename(tmp_path / "away")
    folder.parent.mkdir()
    eventually(lambda: (State.OFFLINE, "Party") in states(catalog))
    assert (catalog.query(), in_albums(tmp_path)) == (before, len(before))
    away.rename(folder.parent)
    eventually(lambda: not catalog.status() and not reports[-1].offline)
    assert not any(report.work.read or report.work.solved for report in reports[done:])


def test_waking_finds_what_gave_no_event(watch, catalog, folder, party, tmp_path):
    upload = hold_back(sorted(folder.rglob("*.jpg"))[:1], tmp_path)
    assert not catalog.wake()
    reports = watch(events=False)
    eventually(lambda: reports)
    upload()
    assert catalog.wake()
    eventually(lambda: reports[-1].files == len(party.shots))


def test_one_events_failure_does_not_stop_the_others_and_is_retried(watch, catalog, folder, party):
    shutil.copytree(folder / "guest", folder.with_name("Broken") / "guest")
    with closing(sqlite3.connect(catalog.path)) as db:
        db.execute(
            """CREATE TRIGGER fault BEFORE INSERT ON files
            WHEN (SELECT name FROM events WHERE id = NEW.event_id) = 'Broken'
            BEGIN SELECT raise(ABORT, 'bad luck'); END"""
        )
        reports = watch()
        eventually(lambda: reports)
        assert (reports[0].event, reports[0].files) == ("Party", len(party.shots))
        eventually(lambda: any(n.state is State.FAILED and "bad luck" in n.cause for n in catalog.status("Broken")))
        db.execute("DROP TRIGGER fault")
    eventually(lambda: catalog.query("event:Broken") and not catalog.status())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_command_shares_its_catalog_and_ends_cleanly(catalog, folder, party, tmp_path, number):
    (tmp_path / "semsync.toml").write_text(
        'folders = ["uploads"]\neach = true\nalbums = "albums"\ncatalog = "catalog.db"\nsettle = 0.1\n'
    )
    config = ["--config", tmp_path / "semsync.toml"]
    with subprocess.Popen([*COMMAND, "watch", *config], stderr=subprocess.PIPE, text=True) as watcher:
        try:
            eventually(lambda: catalog.watched)
            if number == signal.SIGTERM:  # the other signal comes while it is still starting
                assert f"Watching {folder.parent}." in watcher.stderr.readline()
                assert f"Party: {len(party.shots)} photos" in watcher.stderr.readline()
                second = semsync("watch", *config, check=False)
                assert (second.returncode, "already running" in second.stderr) == (1, True)
                assert len(semsync_json("query", *config)) == in_albums(tmp_path) == len(party.shots)
                assert semsync("status", *config).stdout.startswith("A watcher is running.")
                assert catalog.sync(folder)[0].work.read == 0
                with pytest.raises(SemsyncError, match="Stop it first"):
                    catalog.undo()
            watcher.send_signal(number)
            assert watcher.wait(120) == 0
        finally:
            watcher.kill()
    assert not catalog.watched


@pytest.mark.skipif(sys.platform != "linux", reason="the faults need Linux")
def test_a_few_rounds_of_the_fault_benchmark():
    script = Path(__file__).parents[2] / "benchmarks" / "faults.py"
    done = subprocess.run([sys.executable, script, "--rounds", "3"], capture_output=True, text=True)
    assert "3 of 3 rounds" in done.stdout, done.stdout + done.stderr


def test_a_takeout_file_that_arrives_later_dates_its_photo(watch, catalog, folder, party):
    Image.open(party.shots[0].path).save(photo := folder / "guest" / "bare.png")
    reports = watch()
    eventually(lambda: reports)
    assert not catalog.query("recorded_time:2025-06-20")
    photo.with_name("bare.png.json").write_text('{"photoTakenTime": {"timestamp": "1750420800"}}')
    assert [file.path for file in eventually(lambda: catalog.query("recorded_time:2025-06-20"))] == [photo]
