"""The stand-in's users, assets and albums, and what people do to them in Immich's own apps."""

import base64
import hashlib
import io
import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from PIL import ExifTags, Image

UPLOADED = datetime(2026, 1, 5, 9, 30, 12, 345000, UTC)


def new_id():
    return str(uuid4())


@dataclass
class User:
    name: str
    id: str = field(default_factory=new_id)
    partners: list = field(default_factory=list)  # who share their library with this user


@dataclass
class Asset:
    owner: User
    name: str
    original: bytes
    preview: bytes | None  # None until the file has been processed
    time: datetime  # as shown; naive if no zone is known
    make: str | None = None
    model: str | None = None
    modified: datetime = UPLOADED
    place: tuple | None = None  # latitude, longitude, and the name of the zone there
    video: bool = False
    visibility: str = "timeline"
    trashed: bool = False
    read_only: bool = False  # in an external library that cannot take a sidecar
    keeps_zone: bool = False  # an edit moves only its instant, as some versions do where the file gives a zone
    edit: datetime | None = None  # accepted, and waiting for the background job
    updated: datetime = UPLOADED
    id: str = field(default_factory=new_id)

    @property
    def checksum(self):
        return base64.b64encode(hashlib.sha1(self.original).digest()).decode()

    @property
    def wall(self):
        return self.time.replace(tzinfo=None)


@dataclass
class Album:
    owner: User
    name: str
    roles: dict = field(default_factory=dict)  # by user id, without the owner
    assets: list = field(default_factory=list)  # ids
    description: str = ""
    updated: datetime = UPLOADED
    id: str = field(default_factory=new_id)


def instant(time):
    """A time with no zone is stored as UTC."""
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def without_exif(jpeg):
    """The same pixels."""
    start = jpeg.find(b"Exif\0\0") - 4
    return jpeg if start < 0 else jpeg[:start] + jpeg[start + 2 + int.from_bytes(jpeg[start + 2 : start + 4]) :]


class Library:
    def __init__(self):
        self.users, self.keys, self.assets, self.albums = {}, {}, {}, {}
        self.paused = False  # the queue of background jobs
        self.clock = UPLOADED

    def now(self):
        self.clock += timedelta(minutes=10)
        return self.clock

    def user(self, name):
        user = User(name)
        self.users[user.id] = user
        return user

    def key(self, user, rights=("all",)):
        key = secrets.token_hex(20)
        self.keys[key] = user, list(rights)
        return key

    def album(self, owner, name, editors=(), viewers=()):
        roles = {user.id: "editor" for user in editors} | {user.id: "viewer" for user in viewers}
        album = Album(owner, name, roles, updated=self.now())
        self.albums[album.id] = album
        return album

    def upload(self, owner, path, album=None, **fields):
        """A JPEG. With no date in it, the file's own time is taken, and nothing says so."""
        data = path.read_bytes()
        tags = Image.open(io.BytesIO(data)).getexif()
        own = tags.get_ifd(ExifTags.IFD.Exif)
        time = fields.get("modified", UPLOADED).replace(tzinfo=None)
        if said := own.get(ExifTags.Base.DateTimeOriginal):
            time = datetime.fromisoformat(said.replace(":", "-", 2) + own.get(ExifTags.Base.OffsetTimeOriginal, ""))
        make, model = tags.get(ExifTags.Base.Make), tags.get(ExifTags.Base.Model)
        read = {"name": path.name, "original": data, "preview": without_exif(data), "make": make, "model": model}
        return self.put(Asset(owner, **read | {"time": time} | fields), album)

    def put(self, asset, album=None):
        self.assets[asset.id] = asset
        self.change(asset)
        if album:
            self.add(album, asset)
        return asset

    def change(self, asset, **fields):
        vars(asset).update(fields, updated=self.now())

    def add(self, album, asset):
        album.assets.append(asset.id)
        album.updated = self.now()

    def remove(self, album, asset):
        album.assets.remove(asset.id)

    def run_jobs(self):
        """Immich writes a sidecar and then reads the file again. If it could not write one, the edit is gone."""
        for asset in [] if self.paused else list(self.assets.values()):
            if asset.edit:
                time = asset.edit.astimezone(asset.time.tzinfo) if asset.keeps_zone else asset.edit
                self.change(asset, time=asset.time if asset.read_only else time, edit=None)

    def shown(self, album):
        assets = (self.assets[number] for number in album.assets if number in self.assets)
        return [asset for asset in assets if not asset.trashed and asset.visibility in ("timeline", "archive")]
