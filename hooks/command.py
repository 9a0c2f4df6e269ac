"""Runs a command once an event's albums and sidecars are up to date, such as a manager's scan. In the settings file:

[plugins.command]
run = ["photoprism", "index"]

The event comes as JSON on standard input, and as SEMSYNC_EVENT and SEMSYNC_EVENT_PATH. No shell is involved, so no
folder's name can become a command.
"""

import os
import shlex
import subprocess
from collections.abc import Mapping
from typing import Any

from semsync_plugin import Publication, SemsyncError, hookimpl, to_json

OPTIONS = ("run", "timeout")


@hookimpl
def publish(event: Publication, options: Mapping[str, Any]) -> None:
    if not (command := options.get("run")):
        return
    done = subprocess.run(
        shlex.split(command) if isinstance(command, str) else command,
        input=to_json(event).encode(),
        env=os.environ | {"SEMSYNC_EVENT": event.name, "SEMSYNC_EVENT_PATH": str(event.path)},
        capture_output=True,
        timeout=options.get("timeout", 300),
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()[-300:]
        raise SemsyncError(f"{done.args[0]} ended with status {done.returncode}. {said}".strip())
