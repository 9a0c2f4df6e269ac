"""A made-up event: generated pictures from several cameras whose offsets are planted."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from PIL import ExifTags, Image

from ..times import DAY, HOUR, MINUTE
from . import scenery

START = datetime(2025, 6, 14, 13, 0)
_SHOOTS = 0.7  # chance that someone who is there photographs a moment


@dataclass(frozen=True)
class Camera:
    contributor: str
    make: str
    model: str
    offset_s: float = 0.0  # to add to its recorded times
    parts: Sequence[int] | None = None  # the sub-events, from 0, that it is present at; None for all


@dataclass(frozen=True)
class Shot:
    path: Path
    camera: Camera
    true_time: datetime
    part: int


DEMO_CAMERAS = (
    Camera("guest", "Apple", "iPhone 15", parts=(0, 1, 2)),
    Camera("traveller", "Canon", "Canon PowerShot G7 X", 9 * HOUR + 43 * MINUTE),
    Camera("photographer", "NIKON CORPORATION", "NIKON D750", -12 * MINUTE - 30),
    Camera("latecomer", "FUJIFILM", "FinePix F30", 9296 * DAY + 2 * HOUR + 5 * MINUTE, parts=(3, 4)),
)


def simulate(
    folder: Path, cameras: Sequence[Camera] = DEMO_CAMERAS, parts: int = 5, moments: int = 6, seed: int = 0
) -> list[Shot]:
    """Write an event of `parts` sub-events, each in a place of its own. The same arguments give the same files."""
    rng, time, shots = random.Random(seed), START, []
    for part in range(parts):
        backdrop = scenery.place(rng)
        for _ in range(moments):
            world = scenery.moment(backdrop, rng)
            for camera in cameras:
                if (camera.parts is None or part in camera.parts) and rng.random() < _SHOOTS:
                    taken = time + timedelta(seconds=rng.randint(-12, 12))
                    path = folder / camera.contributor / f"photo-{rng.getrandbits(32):08x}.jpg"
                    save(scenery.view(world, rng), path, camera, taken - timedelta(seconds=camera.offset_s))
                    shots.append(Shot(path, camera, taken, part))
            time += timedelta(seconds=rng.randint(50, 200))
        time += timedelta(minutes=rng.randint(35, 80))
    return shots


def save(photo: Image.Image, path: Path, camera: Camera, recorded: datetime) -> None:
    exif = Image.Exif()
    exif.update({ExifTags.Base.Make: camera.make, ExifTags.Base.Model: camera.model})
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{recorded:%Y:%m:%d %H:%M:%S}"
    path.parent.mkdir(parents=True, exist_ok=True)
    photo.save(path, quality=85, exif=exif)
