import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from publishing import hold_back, publish

from semsync_plugin import SemsyncError, State

READY_MADE = Path(__file__).parents[2] / "hooks"
RECORDER = """
from pathlib import Path
from semsync_plugin import hookimpl

def say(line):
    with Path(__file__).with_suffix(".log").open("a") as log:
        print(line, file=log)

@hookimpl
def files_ingested(photos):
    say(f"ingested {len(photos)}")

@hookimpl
def clocks_changed(event):
    say(f"clocks {len(event.clocks)}")

@hookimpl
def subevents_changed(event):
    say(f"grouped {sum(len(album.photos) for album in event.albums)}")
"""


@pytest.fixture
def hooks(tmp_path):
    (tmp_path / "hooks").mkdir()
    return tmp_path / "hooks"


@pytest.fixture
def small(folder):
    """One camera's photos, which leave no clocks to set."""
    return folder / "guest"


def test_each_hook_hears_once_of_each_change(catalog, small, hooks, tmp_path):
    (hooks / "recorder.py").write_text(RECORDER)
    count = len(list(small.iterdir()))
    upload = hold_back(sorted(small.iterdir())[:2], tmp_path)
    publish(catalog, small, hooks=hooks, dry_run=True)
    assert not (hooks / "recorder.log").exists()
    for step in (lambda: None, lambda: None, upload):
        step()
        publish(catalog, small, hooks=hooks)
    first = [f"ingested {count - 2}", "clocks 1", f"grouped {count - 2}"]
    assert (hooks / "recorder.log").read_text().splitlines() == [*first, "ingested 2", f"grouped {count}"]


def test_failing_hooks_are_reported_and_retried_and_harm_nothing(catalog, small, hooks):
    (hooks / "good.py").write_text(RECORDER)
    (hooks / "exits.py").write_text(RECORDER.replace("def say(line):", "def say(line):\n    raise SystemExit(3)"))
    (hooks / "typo.py").write_text(RECORDER.replace("def files_ingested", "def files_ingestd"))
    (hooks / "unparsable.py").write_text("def (")
    report = publish(catalog, small, hooks=hooks, sidecars=True)
    assert report.retry
    assert {notice.state for notice in catalog.status()} == {State.RETRYING}
    causes = " ".join(notice.cause for notice in catalog.status())
    assert all(word in causes for word in ("exits failed: SystemExit", "files_ingestd", "SyntaxError"))
    assert len(list(small.glob("*.xmp"))) == report.files
    for path in hooks.glob("*.py"):
        path.write_text(RECORDER)
    assert not publish(catalog, small, hooks=hooks, sidecars=True).notices
    assert [len(path.read_text().splitlines()) for path in hooks.glob("*.log")] == [3] * 4


def test_a_plugins_writes_are_undone_and_never_hit_an_original(catalog, small, hooks):
    (hooks / "index.py").write_text(
        "from semsync_plugin import hookimpl\n@hookimpl\ndef publish(event, writer):\n"
        "    writer.write(event.path / 'index.txt', b'ours')\n    writer.write(event.photos[0].path, b'')\n"
    )
    (small / "index.txt").write_text("theirs")
    (notice,) = publish(catalog, small, hooks=hooks).notices
    assert "is an original" in notice.cause
    assert (small / "index.txt").read_text() == "ours"
    catalog.undo()
    assert (small / "index.txt").read_text() == "theirs"


def test_no_code_is_loaded_from_a_watched_folder(catalog, small, hooks):
    (small / "planted.py").write_text(RECORDER)
    (hooks / "planted.py").symlink_to(small / "planted.py")
    for place in (small, hooks):
        with pytest.raises(SemsyncError, match="could plant code"):
            publish(catalog, small, hooks=place)


@pytest.mark.parametrize("uploaded", [False, True])
def test_installed_plugins_load_unless_they_were_uploaded(catalog, small, hooks, monkeypatch, uploaded):
    site, module = small if uploaded else hooks, f"recorder_{uploaded}"
    (site / f"{module}.py").write_text(RECORDER)
    (info := site / "recorder-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: recorder\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[semsync]\nrecorder = {module}\n")
    monkeypatch.syspath_prepend(site)
    publish(catalog, small)
    assert (site / f"{module}.log").exists() != uploaded


def test_the_webhook_posts_json_until_it_is_taken(catalog, small, monkeypatch):
    answers, received = [500, 302], []

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            body, status = self.rfile.read(int(self.headers["Content-Length"])), answers.pop() if answers else 204
            received.extend([(self.headers["Authorization"], json.loads(body))] * (status == 204))
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        plugins = {"webhook": {"url": f"http://127.0.0.1:{server.server_port}/", "token": "secret"}}
        assert [len(publish(catalog, small, hooks=READY_MADE, plugins=plugins).notices) for _ in range(3)] == [2, 0, 0]
        server.shutdown()
    bodies = {body["hook"]: body for _, body in received}
    assert [token for token, _ in received] == ["Bearer secret"] * len(bodies) == ["Bearer secret"] * 3
    sent = [(photo["path"], photo["time"]) for photo in bodies["files_ingested"]["photos"]]
    assert sent == [(str(file.path), file.time.isoformat()) for file in catalog.query()]
    with pytest.raises(SemsyncError, match='no key "ulr"'):
        publish(catalog, small, hooks=READY_MADE, plugins={"webhook": {"ulr": "x"}})


def test_the_command_gets_names_as_text(catalog, small, tmp_path):
    small = small.rename(small.with_name("$(touch x); 'y'"))
    failing = {"command": {"run": "sh -c 'echo busy >&2; exit 4'"}}
    assert "status 4. busy" in publish(catalog, small, hooks=READY_MADE, plugins=failing).notices[0].cause
    run = ["sh", "-c", 'cat > "$0/event.json"; echo "$SEMSYNC_EVENT" >> "$0/calls"', str(tmp_path)]
    for _ in range(2):
        publish(catalog, small, hooks=READY_MADE, plugins={"command": {"run": run}})
    assert (tmp_path / "calls").read_text() == f"{small.name}\n"
    assert len(json.loads((tmp_path / "event.json").read_text())["photos"]) == len(catalog.query())


@pytest.mark.skipif(not shutil.which("sh"), reason="there is no shell")
def test_the_upload_script_does_a_pass_if_no_watcher_runs(catalog, small, tmp_path):
    publish(catalog, small)
    (tmp_path / "semsync.toml").write_text(f"folders = '{small}'\ncatalog = 'catalog.db'\nsidecars = true\n")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    script = [READY_MADE / "after-upload.sh", tmp_path / "semsync.toml", "IMG_0001.jpg"]
    subprocess.run(script, env=os.environ | {"PATH": path}, check=True, capture_output=True)
    assert len(list(small.glob("*.xmp"))) == len(catalog.query())
