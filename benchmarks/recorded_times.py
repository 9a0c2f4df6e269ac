"""Compare the recorded time that Semsync reads with exiftool's DateTimeOriginal, for every photo in some folders.

    python benchmarks/recorded_times.py FOLDER...

Folders called `corrupted` or `invalid` are left out. The exit status is 1 if any file differs.
"""

import json
import subprocess
import sys
from collections import Counter
from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path

from semsync_plugin.errors import UnreadableFile
from semsync_plugin.media import formats
from semsync_plugin.pipeline import reading, scan
from semsync_plugin.pipeline.workers import Workers
from semsync_plugin.times import to_datetime

LEFT_OUT = {"corrupted", "invalid"}


def exiftool_times(folder: Path) -> dict[Path, datetime]:
    """To the second, of the files that have a valid one."""
    command = ["exiftool", "-json", "-recurse", "-DateTimeOriginal", str(folder)]
    times = {}
    for row in json.loads(subprocess.run(command, capture_output=True).stdout or "[]"):
        try:
            times[Path(row["SourceFile"])] = datetime.strptime(str(row["DateTimeOriginal"])[:19], "%Y:%m:%d %H:%M:%S")
        except (KeyError, ValueError):
            continue
    return times


def compare(folder: Path, workers: Workers) -> int:
    expected = exiftool_times(folder)
    listed = [Path(name) for name in scan.scan(folder).stamps]
    paths = [folder / p for p in listed if p.suffix.lower() in formats.PHOTO_SUFFIXES and not LEFT_OUT & set(p.parts)]
    compared, equal, skipped = Counter(), Counter(), 0
    for path, found in zip(paths, workers.map(partial(reading.read, workers, (), ()), paths), strict=True):
        if isinstance(found, UnreadableFile):
            ours, skipped = f"skipped: {found}", skipped + 1
        else:
            recorded_s = found.content.metadata.recorded_s
            ours = None if recorded_s is None else to_datetime(recorded_s).replace(microsecond=0)
        if path in expected:
            compared[path.suffix.lower()] += 1
            equal[path.suffix.lower()] += ours == expected[path]
        if ours != expected.get(path, ours) or isinstance(found, UnreadableFile):
            print(f"  {path.relative_to(folder)}: {ours}; exiftool: {expected.get(path)}")
    by_suffix = ", ".join(f"{suffix} {equal[suffix]}/{count}" for suffix, count in sorted(compared.items()))
    print(f"{folder.name}: {len(paths)} photos, {skipped} skipped. Equal: {equal.total()}/{compared.total()}")
    print(f"  ({by_suffix})")
    return compared.total() - equal.total()


if __name__ == "__main__":
    with closing(Workers("cpu", None)) as pool:
        sys.exit(1 if sum(compare(Path(folder).resolve(), pool) for folder in sys.argv[1:]) else 0)
