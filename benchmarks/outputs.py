"""What albums and sidecars cost, apart from reading and solving: CPU seconds, on a copy of a synchronised event.

python benchmarks/outputs.py CATALOG [--copies] [--profile]
"""

import argparse
import cProfile
import pstats
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing, nullcontext
from pathlib import Path

from semsync_plugin import Outputs
from semsync_plugin.catalog import database, events, files
from semsync_plugin.hosts.plugins import Plugins
from semsync_plugin.pipeline import corrections, publishing, scan
from semsync_plugin.pipeline.folder_source import Folder
from semsync_plugin.pipeline.job import Job

RETIME = """UPDATE placements SET time_s = time_s + 600, order_s = order_s + 600 WHERE file_id IN
    (SELECT file_id FROM placements WHERE clock_status NOT IN ('likely', 'unsynced') ORDER BY file_id LIMIT 100)"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path, help="its first event is copied")
    parser.add_argument("--copies", action="store_true")
    parser.add_argument("--profile", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        with closing(sqlite3.connect(options.catalog)) as source, closing(sqlite3.connect(home / "copy.db")) as copy:
            source.backup(copy)
        db = database.connect(home / "copy.db")
        event = events.every(db)[0]
        event = events.move(db, event, shutil.copytree(event.path, home / event.path.name))
        plugins = Plugins(Outputs(albums=home / "albums", sidecars=True, copies=options.copies), [event.path])
        entries = files.entries(db, event)
        print(f"{len(entries):,} files")
        for name, change in (("first run", ""), ("unchanged", ""), ("100 retimed", RETIME)):
            with database.writing(db):
                db.execute(change)
            listing, start_s = scan.scan(event.path), time.process_time()
            with cProfile.Profile() if options.profile else nullcontext() as profile:
                corrections.read(Job(db, event, None, None, None), entries, listing)
                changes, problems = publishing.publish(db, event, Folder(db, event.path), plugins, lambda *_: None)
            assert not problems, problems[0]
            print(f"{name:12} {time.process_time() - start_s:6.2f} s, {len(changes):,} changes", flush=True)
            if profile:
                pstats.Stats(profile).sort_stats("cumulative").print_stats("semsync_plugin", 25)


if __name__ == "__main__":
    main()
