"""What a run left on disk, read without Semsync's own XMP code, and compared with a clean run."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from PIL import ExifTags, Image

from semsync_plugin import Catalog


@dataclass(frozen=True)
class Outcome:
    """Photos are known by their pixels, so that names and ids do not matter."""

    statuses: dict[str, str]
    uncertainties_s: dict[str, float]
    subevents: list[list[str]]
    albums: list[list[str]]  # as a file browser sorts them
    times: dict[tuple[str, str], datetime | None]  # by where it is written, and photo


def files(folder: Path) -> set[Path]:
    return {path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir()}


def read(catalog: Catalog, uploads: Path, albums: Path) -> Outcome:
    """Raises AssertionError if anything is left over, or the keywords do not name the album."""
    rows = catalog.query()
    key = {row.path: _pixels(row.path) for row in rows}
    spread_s = {clock.contributor: clock.uncertainty_s or 0.0 for clock in catalog.clocks()}
    times = {("catalog", key[row.path]): row.time for row in rows}
    listed, keyword_of, expected = [], {}, {albums / ".semsync-album"}
    for folder in sorted(path for path in albums.glob("*/*") if path.is_dir()):
        entries = sorted(folder.glob("*.jpg"))
        listed.append([_pixels(entry) for entry in entries])
        expected |= {*entries, folder / ".semsync-album", folder.parent / ".semsync-album"}
        for entry, photo in zip(entries, listed[-1], strict=True):
            keyword_of[photo] = f"Events|{folder.parent.name}|{folder.name}"
            if entry.is_symlink():
                expected.add(Path(f"{entry}.xmp"))
                times["album", photo] = _time(Path(f"{entry}.xmp").read_bytes(), keyword_of[photo])
            else:
                times["album", photo] = _copy_time(entry, keyword_of[photo])
    for path, photo in key.items():
        expected |= {path, Path(f"{path}.xmp")}
        times["sidecar", photo] = _time(Path(f"{path}.xmp").read_bytes(), keyword_of.get(photo))
    assert not (stray := (files(uploads) | files(albums)) ^ expected), f"left over or missing: {sorted(stray)}"
    return Outcome(
        {key[row.path]: row.clock_status for row in rows},
        {key[row.path]: spread_s[row.contributor] for row in rows},
        [[key[row.path] for row in rows if row.subevent == subevent.id] for subevent in catalog.subevents()],
        listed,
        times,
    )


def compare(found: Outcome, clean: Outcome) -> None:
    for part in ("statuses", "subevents", "albums"):
        assert getattr(found, part) == getattr(clean, part), f"other {part} than a clean run"
    for (where, photo), time in clean.times.items():
        own = found.times[where, photo]
        apart_s = abs((own - time).total_seconds()) if own and time else 0.0
        assert (own is None) == (time is None) and apart_s <= clean.uncertainties_s[photo] + 0.001, f"{where}: {own}"


def _pixels(path: Path) -> str:
    with Image.open(path) as image:
        return hashlib.sha256(image.tobytes()).hexdigest()


def _time(xmp: bytes, keyword: str | None) -> datetime | None:
    assert re.findall(">(Events[|].*?)<", xmp.decode()) == [keyword], f"the keyword is not {keyword}"
    found = re.search("<exif:DateTimeOriginal>(.*?)<", xmp.decode())
    return datetime.fromisoformat(found[1]) if found else None


def _copy_time(path: Path, keyword: str) -> datetime:
    with Image.open(path) as image:
        _time(image.info["xmp"], keyword)
        tags = image.getexif().get_ifd(ExifTags.IFD.Exif)
    text = f"{tags[ExifTags.Base.DateTimeOriginal]}.{tags.get(ExifTags.Base.SubsecTimeOriginal, 0)}"
    return datetime.strptime(text, "%Y:%m:%d %H:%M:%S.%f")
