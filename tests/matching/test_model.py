import os
import socketserver
import subprocess
import sys
import threading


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
