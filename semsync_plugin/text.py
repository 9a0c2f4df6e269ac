"""Comparing and showing names that people typed."""

import json
import unicodedata
from collections.abc import Iterable
from dataclasses import is_dataclass
from datetime import datetime
from difflib import get_close_matches


def folded(text: str | None) -> str:
    """Equal for names that differ only in case, or in how macOS and Linux compose accents."""
    return unicodedata.normalize("NFC", (text or "").casefold())


def printable(text: object) -> str:
    """Safe for a terminal: control characters and undecodable bytes are shown as escapes."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") else c for c in str(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def unknown(noun: str, name: str, known: Iterable[str]) -> str:
    """Names a misspelt word, and what was probably meant."""
    choices = sorted(known)
    close = get_close_matches(name.lower(), choices, 1)
    help = f'Did you mean "{close[0]}"?' if close else f"The {noun}s: {', '.join(choices) or 'none'}."
    return f'there is no {noun} "{name}". {help}'


def to_json(value: object) -> str:
    """Records become objects, times ISO 8601, and paths text."""
    return json.dumps(value, default=_spelt)


def _spelt(value: object) -> object:
    return vars(value) if is_dataclass(value) else value.isoformat() if isinstance(value, datetime) else str(value)
