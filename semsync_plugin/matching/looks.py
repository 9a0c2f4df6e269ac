"""A picture's look: its scene embedding and its colours, as one vector."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SIDE_PX = 126  # with colour and exposure beside it, as good at finding a moment as 224 px, in a third of the time
_LUMA_EDGES = (64, 128, 192)
_CHROMA_EDGES = (104, 116, 124, 132, 140, 152)  # finest around grey, where the colour of the light shows
_COLOUR_BINS = (len(_LUMA_EDGES) + 1) * (len(_CHROMA_EDGES) + 1) ** 2
_SHARES = (0.42, 0.42, 0.16)  # of the class token, the mean patch token and the colours in a cosine
_MEAN_DOUBT = 3  # the mean of a few pictures is mostly those pictures, so it is shrunk as if this many more were zero


def describe(tokens: NDArray[np.float32], square: NDArray[np.uint8]) -> bytes:
    """The stored look, from the model's (2, size) tokens and the picture that it saw."""
    luma, blue, red = np.asarray(Image.fromarray(square).convert("YCbCr")).reshape(-1, 3).T
    steps = len(_CHROMA_EDGES) + 1
    bins = (np.digitize(luma, _LUMA_EDGES) * steps + np.digitize(blue, _CHROMA_EDGES)) * steps
    colours = np.sqrt(np.bincount(bins + np.digitize(red, _CHROMA_EDGES), minlength=_COLOUR_BINS))
    return np.concatenate([_unit(part) for part in (*tokens, colours)]).astype("<f2").tobytes()


def centred(stored: list[bytes]) -> NDArray[np.float32]:
    """Unit rows, less what the whole event has in common; their dot products are the cosines used everywhere."""
    if not stored:
        return np.zeros((0, 0), np.float32)
    looks = _rows(stored)
    looks -= looks.sum(axis=0) / (len(looks) + _MEAN_DOUBT)
    size = (looks.shape[1] - _COLOUR_BINS) // 2
    for share, part in zip(_SHARES, np.split(looks, [size, 2 * size], axis=1), strict=True):
        part *= share**0.5 / _lengths(part)
    return looks


def plain(stored: list[bytes]) -> NDArray[np.float32]:
    """Unit rows, with no regard to their event."""
    return _unit(_rows(stored))


def cosine(first: bytes, second: bytes) -> float:
    a, b = plain([first, second])
    return float(a @ b)


def _rows(stored: list[bytes]) -> NDArray[np.float32]:
    return np.frombuffer(b"".join(stored), "<f2").reshape(len(stored), -1).astype(np.float32)


def _unit(vectors: NDArray) -> NDArray:
    return vectors / _lengths(vectors)


def _lengths(vectors: NDArray) -> NDArray:
    return np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-9)[..., None]
