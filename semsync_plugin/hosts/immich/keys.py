"""The server's address and its API keys. They always come together, so no key goes to an address from elsewhere."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from ...errors import SemsyncError

URL, KEYS = "SEMSYNC_IMMICH_URL", "SEMSYNC_IMMICH_KEYS"
MAX_BYTES = 1 << 20
_KEY = re.compile(r"[!-~]+")  # what a header can hold
_FORM = 'It takes two lines: url = "https://…" and keys = ["…", "…"].'


@dataclass(frozen=True)
class Access:
    url: str
    keys: tuple[str, ...] = field(repr=False)
    file: Path | None  # None for the environment


def default_file() -> Path:
    return platformdirs.user_config_path("semsync", False) / "immich.toml"


def load(file: Path | None) -> Access:
    """From `file`, else the environment, else the default file. No message here quotes what it read."""
    url, keys = os.environ.get(URL), os.environ.get(KEYS)
    if file is None and (url or keys):
        if not (url and keys):
            raise SemsyncError(f"Set both {URL} and {KEYS}, or neither.")
        return Access(_address(url, URL), _keys(keys.replace(",", " ").split(), KEYS), None)
    if file is None and not default_file().exists():
        raise SemsyncError(f"No Immich key was given. Write {default_file()}, or set {URL} and {KEYS}. {_FORM}")
    if file and re.fullmatch(r"[A-Za-z0-9, ]{20,255}", str(file)) and not file.exists():  # it may be a key
        raise SemsyncError(f"There is no such keys file. --keys takes a file's path, and not a key. {_FORM}")
    file = (file or default_file()).expanduser().absolute()
    table = _read(file)
    given = [table["keys"]] if isinstance(table.get("keys"), str) else table.get("keys")
    if table.keys() != {"url", "keys"} or not isinstance(table["url"], str) or not isinstance(given, list):
        raise SemsyncError(f"The keys file {file} has the wrong form. {_FORM}")
    return Access(_address(table["url"], file), _keys(given, file), file)


def _read(file: Path) -> dict:
    try:
        if os.name == "posix" and file.is_file() and file.stat().st_mode & 0o077:
            raise SemsyncError(f"Other users can get at the keys file {file}. Make it private: chmod 600 {file}")
        if file.stat().st_size > MAX_BYTES:
            raise SemsyncError(f"{file} is larger than the limit of {MAX_BYTES >> 20} MiB for a keys file.")
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise SemsyncError(f"Cannot read the keys file {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SemsyncError(f"The keys file {file} is not UTF-8 text. Save it as that.") from None
    except tomllib.TOMLDecodeError as error:
        place = "".join(re.findall(r" \(at [\w, ]+\)$", str(error)))
        raise SemsyncError(f"The keys file {file} is not valid TOML{place}. {_FORM}") from None


def _keys(given: list, source: object) -> tuple[str, ...]:
    for number, key in enumerate(given, start=1):
        if not isinstance(key, str) or not _KEY.fullmatch(key.strip()):
            raise SemsyncError(f"Key {number} in {source} is empty, or has characters that no key has. Copy it again.")
    if not given:
        raise SemsyncError(f"There is no key in {source}.")
    return tuple(key.strip() for key in given)


def _address(text: str, source: object) -> str:
    """Any address copied from the browser will do: Immich always lies at the root of its host."""
    try:
        parts = urlsplit(text.strip())
        fits = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        fits = False
    if not fits or not re.fullmatch(r"[\w.:\[\]-]+", parts.netloc):
        raise SemsyncError(
            f"The address in {source} must look like https://photos.example.org or http://nas:2283, "
            "with no user name or password in it."
        )
    return f"{parts.scheme}://{parts.netloc}"
