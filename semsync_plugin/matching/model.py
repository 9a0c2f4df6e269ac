"""Finding the scene model's files."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from ..errors import SemsyncError
from . import looks

HUB_NAME = "facebook/dinov2-small"
_FILES = ("config.json", "model.safetensors")


def locate(folder: Path | None) -> Path:
    """The named folder, or else Hugging Face's cached copy, which is downloaded the first time."""
    if folder is not None:
        if lacking := [name for name in _FILES if not (folder / name).is_file()]:
            raise SemsyncError(f"The model folder {folder} lacks {' and '.join(lacking)}. {_how_to_get()}")
        return folder
    import huggingface_hub.errors

    cached = [huggingface_hub.try_to_load_from_cache(HUB_NAME, name) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        # A download tries for half a minute before it gives up on the network. Any answer shows that there is one.
        with suppress(huggingface_hub.errors.HfHubHTTPError):
            huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(HUB_NAME, _FILES[0]))
        config, _ = (huggingface_hub.hf_hub_download(HUB_NAME, name) for name in _FILES)
    except Exception as error:  # the hub's client has no one base class for network, proxy and disk failures
        raise SemsyncError(
            f"The scene model is not on this computer, and could not be downloaded ({type(error).__name__}). "
            f"Connect to the internet once and run this again. Or: {_how_to_get()}"
        ) from error
    return Path(str(config)).parent


def extractor(folder: Path) -> str:
    """The name under which this model's looks are stored: the same weights give the same, wherever they lie."""
    path = (folder / "model.safetensors").resolve()
    if path.parent.name == "blobs" and re.fullmatch("[0-9a-f]{64}", path.name):
        sha256 = path.name  # Hugging Face's cache names a large file by its hash
    else:
        with path.open("rb") as weights:
            sha256 = hashlib.file_digest(weights, "sha256").hexdigest()
    return f"look-{looks.SIDE_PX}-{sha256[:12]}"


def stamp(folder: Path) -> tuple[int, int, int]:
    """It changes whenever `extractor` may have, and the weights are not read for it."""
    status = (locate(folder) / "model.safetensors").stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _how_to_get() -> str:
    return (
        f"Copy {' and '.join(_FILES)} (88 MB) from https://huggingface.co/{HUB_NAME} into a folder, "
        "and name it with --model FOLDER or SEMSYNC_MODEL."
    )
