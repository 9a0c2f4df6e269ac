"""What a file's bytes are known by."""

from dataclasses import dataclass

from .metadata import Metadata


@dataclass(frozen=True)
class Content:
    sha256: str
    picture: str  # digest of the pixels
    width: int
    height: int
    metadata: Metadata
    frames: tuple[tuple[float, str], ...] = ()  # of a video: how far in each key frame lies, and its digest
