"""Comparing and showing names that people typed."""

import json
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import is_dataclass
from datetime import datetime
from difflib import get_close_matches

_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff]")


def folded(text: str | None) -> str:
    """Equal for names that differ only in case, or in how macOS and Linux compose accents."""
    return unicodedata.normalize("NFC", (text or "").casefold())


def printable(text: object) -> str:
    """Safe for a terminal: control characters and undecodable bytes are shown as escapes."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def capitalised(text: str) -> str:
    """Only the first letter changes, as the rest may hold names."""
    return text[:1].upper() + text[1:]


def unknown(noun: str, name: str, known: Iterable[str]) -> str:
    """Names a misspelt word, and what was probably meant."""
    choices = sorted(known)
    close = get_close_matches(name.lower(), choices, 1)
    help = f'Did you mean "{close[0]}"?' if close else f"The {noun}s: {', '.join(choices) or 'none'}."
    return f'there is no {noun} "{name}". {help}'


def to_json(value: object) -> str:
    """Records become objects, times ISO 8601, and paths text."""
    return _ENCODER.encode(value)


def _spelt(value: object) -> object:
    return value.isoformat() if isinstance(value, datetime) else vars(value) if is_dataclass(value) else str(value)


_ENCODER = json.JSONEncoder(default=_spelt)
