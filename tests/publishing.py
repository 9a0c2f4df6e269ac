"""Helpers for the tests of albums, sidecars, hooks and the watcher."""

import json
import re
import shutil
import subprocess
import time
from datetime import datetime
from pathlib import Path

import pytest

from semsync_plugin import Outputs

needs_exiftool = pytest.mark.skipif(not shutil.which("exiftool"), reason="exiftool is not installed")


def publish(catalog, folder, **outputs):
    (report,) = catalog.sync(folder, outputs=Outputs(**outputs))
    return report


def snapshot(folder):
    """Every name below a folder, with its bytes or its link's target."""
    return {
        path.relative_to(folder): path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


def album_folders(albums):
    return sorted(path for path in albums.glob("*/*") if path.is_dir())


def linked(albums):
    """Each album's originals, as a file browser sorts their links."""
    return [[path.resolve() for path in sorted(folder.glob("*.jpg"))] for folder in album_folders(albums)]


def grouped(catalog):
    return [[file.path for file in catalog.query(f"subevent:{subevent.id}")] for subevent in catalog.subevents()]


def xmp(path):
    return Path(f"{path}.xmp")


def sidecar_time(path, name="exif:DateTimeOriginal"):
    found = re.search(f'{name}(?:>|=")([^<"]+)', xmp(path).read_text())
    return found and datetime.fromisoformat(found[1])


def foreign(attributes="", elements=""):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
 <!-- another program's -->
 <rdf:Description rdf:about="" xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:exif="http://ns.adobe.com/exif/1.0/"
  xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:darktable="http://darktable.sf.net/" {attributes}>{elements}
 </rdf:Description></rdf:RDF></x:xmpmeta>"""


def set_time(path, time):
    """Edit the time in a photo's sidecar, as a person's manager would."""
    text = xmp(path).read_text() if xmp(path).exists() else foreign('exif:DateTimeOriginal="-"')
    xmp(path).write_text(re.sub('(?<!/)(exif:DateTimeOriginal(?:>|="))[^<"]+', rf"\g<1>{time}", text))


def exiftool(*arguments):
    done = subprocess.run(["exiftool", "-json", "-G1", *map(str, arguments)], capture_output=True, check=True)
    return {Path(row["SourceFile"]): row for row in json.loads(done.stdout)}


def hold_back(paths, tmp_path):
    """Take files out of an event; the function that is returned uploads them again."""
    moves = [(path, path.rename(tmp_path / path.name)) for path in list(paths)]
    return lambda: [away.rename(path) for path, away in moves]


def eventually(condition):
    deadline_s = time.monotonic() + 120  # only so that a failure ends
    while not (found := condition()):
        assert time.monotonic() < deadline_s, "it never happened"
        time.sleep(0.05)
    return found
