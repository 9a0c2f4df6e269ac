"""A real Dask scheduler and workers, on loopback only."""

import json
import os
import subprocess
import sys
from contextlib import suppress

from publishing import eventually

DASK = [sys.executable, "-m", "dask"]
_QUIET = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# An empty file system covers the folder in $1, in a mount namespace of the command's own.
_COVERING = ["unshare", "-Urm", "sh", "-c", 'mount -t tmpfs none "$1" && shift && exec "$@"', "sh"]


def covered(folder):
    """The start of a command to which the folder is empty; nothing where the system has no user namespaces."""
    with suppress(OSError):
        if not subprocess.run([*_COVERING, folder, "true"], capture_output=True).returncode:
            return [*_COVERING, folder]
    return []


class DaskCluster:
    def __init__(self, home):
        self._home, self.workers = home, []
        self.start_scheduler(0)

    def start_scheduler(self, port):
        (file := self._home / "scheduler.json").unlink(missing_ok=True)
        self.scheduler = self._start([*DASK, "scheduler", *_QUIET, "--port", str(port), "--scheduler-file", file])
        eventually(lambda: file.exists() and file.read_text().strip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start_worker(self, prefix=(), **environment):
        """Without a nanny, so that one which is killed stays dead."""
        command = [*prefix, *DASK, "worker", self.address, *_QUIET, "--no-nanny", "--nthreads", "1"]
        self.workers.append(self._start([*command, "--local-directory", self._home], **environment))

    def wait_for_workers(self, count):
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def close(self):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()

    def _start(self, command, **environment):
        with (self._home / "dask.log").open("a") as log:
            return subprocess.Popen(command, stdout=log, stderr=log, env=os.environ | environment)
