"""Comparing and showing names that people typed."""

import unicodedata


def folded(text: str | None) -> str:
    """Equal for names that differ only in case, or in how macOS and Linux compose accents."""
    return unicodedata.normalize("NFC", (text or "").casefold())


def printable(text: object) -> str:
    """Safe for a terminal: control characters and undecodable bytes are shown as escapes."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs") else c for c in str(text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
