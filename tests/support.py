"""Helpers that tests share."""

import json
import subprocess
import sys

COMMAND = [sys.executable, "-m", "semsync_plugin"]


def semsync(*arguments, check=True, **options):
    """Run the real command in a process of its own."""
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0 or not check, done.stderr
    return done


def semsync_json(*arguments, **options):
    return json.loads(semsync(*arguments, "--json", **options).stdout)


def offsets(catalog, event=None):
    return {clock.contributor: clock.offset_s for clock in catalog.clocks(event)}


def statuses(catalog, event=None):
    return {clock.contributor: clock.clock_status for clock in catalog.clocks(event)}
