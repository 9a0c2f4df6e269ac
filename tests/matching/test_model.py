import os
import shutil
import socketserver
import subprocess
import sys
import threading

from semsync_plugin import Catalog, Settings
from semsync_plugin.matching import model


def test_a_hub_that_cannot_be_reached_is_asked_only_once(tmp_path):
    calls = []
    with socketserver.TCPServer(("127.0.0.1", 0), lambda *_: calls.append(1)) as hub:  # it hangs up at once
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        own = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_address[1]}", "HF_HOME": str(tmp_path), "NO_PROXY": "*"}
        others = {k: v for k, v in os.environ.items() if not k.upper().startswith(("HF_", "HUGGING", "NO_PROXY"))}
        script = "from semsync_plugin.matching import model; model.locate(None)"
        done = subprocess.run(
            [sys.executable, "-c", script],
            env=others | own | {"HF_HUB_DISABLE_TELEMETRY": "1"},
            capture_output=True,
            text=True,
        )
        hub.shutdown()
    assert "--model FOLDER" in done.stderr.splitlines()[-1]
    assert len(calls) == 1


def test_an_unchanged_sync_does_not_read_the_weights(catalog, party, tmp_path, monkeypatch):
    event, folder = tmp_path / "Walk", shutil.copytree(model.locate(None), tmp_path / "model")
    event.mkdir()
    shutil.copy(party.shots[0].path, event)
    catalog.sync(event, settings=(settings := Settings(model=folder)))
    with Catalog(catalog.path) as again, monkeypatch.context() as patch:
        patch.delattr(model, "extractor")
        assert not again.sync(event, settings=settings)[0].work.solved
    with (folder / "model.safetensors").open("r+b") as weights:
        weights.seek(-4, os.SEEK_END)
        weights.write(bytes(4))
    with Catalog(catalog.path) as again:
        assert again.sync(event, settings=settings)[0].work.embedded == 1
