"""From words to terms: `field:value`, with `not` and `or`."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

from ..errors import SemsyncError
from .words import Mistake, Word

_NOT = re.compile(r"(?:not\s+|not:|-(?=\w))?", re.IGNORECASE)
_ALIASES = {"status": "clock_status", "date": "time", "album": "subevent", "sub_event": "subevent"}


@dataclass(frozen=True)
class Term:
    field: str
    value: Word
    negated: bool
    word: Word  # all of it

    @contextmanager
    def blamed(self) -> Iterator[str]:
        """Gives the value, and points at it if it turns out to be wrong."""
        try:
            yield self.value.text
        except (ValueError, OverflowError, SemsyncError) as error:
            part = error.part if isinstance(error, Mistake) else ""
            at = self.value.text.find(part)
            culprit = self.value.cut(at, at + len(part)) if part and at >= 0 else self.value
            said = str(error) if str(error).endswith((".", "?")) else f"{error}."
            raise (culprit if culprit.text else self.word).error(f'In "{self.word.text}": {said}') from error


def parse(words: Sequence[Word], fields: Collection[str]) -> list[list[Term]]:
    """Every group must hold, and a group holds if any of its terms does."""
    groups: list[list[Term]] = []
    negated = either = False
    for index, word in enumerate(words):
        keyword = word.text.lower()
        if keyword not in ("not", "or", "and"):
            term = _term(word, negated, fields, groups[-1][-1] if groups else None)
            if either:
                groups[-1].append(term)
            else:
                groups.append([term])
            negated = either = False
        elif keyword != "not" and (not index or words[index - 1].text.lower() in ("not", "or", "and")):
            raise word.error(f'"{word.text}" needs a term before it.')
        elif index == len(words) - 1:
            raise word.error(f'"{word.text}" needs a term after it.')
        else:
            negated ^= keyword == "not"
            either |= keyword == "or"
    return groups


def _term(word: Word, negated: bool, fields: Collection[str], before: Term | None) -> Term:
    prefix = len(found[0]) if (found := _NOT.match(word.text)) else 0
    name, colon, _ = word.text[prefix:].partition(":")
    field = name.strip().lower().replace("-", "_")
    field = _ALIASES.get(field, field)
    if colon and field in fields:
        return Term(field, word.cut(prefix + len(name) + 1), negated != bool(prefix), word)
    listed = f"Write field:value, with one of these fields: {', '.join(fields)}."
    if colon and field[:1].isalpha():
        close = get_close_matches(field, fields, 1, 0.7)
        advice = f'Did you mean "{close[0]}"?' if close else listed
        raise word.cut(prefix, prefix + len(name)).error(f'There is no field "{name}". {advice}')
    if before:
        joined = f"{before.value.text} {word.text}".strip()
        listed = f'A value with spaces needs quotes: {before.field}:"{joined}". Or write field:value.'
    raise word.error(f'"{word.text}" is not a term. {listed}')
