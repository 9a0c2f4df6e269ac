"""A query's words, each of which knows where it was typed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..errors import SemsyncError

MAX_CHARACTERS, MAX_WORDS = 20_000, 500
_SINGLE = "'\u2018\u2019"
_DOUBLE = '"“”„«»'  # phones and word processors curl them
_CLOSED = {
    **dict.fromkeys(_DOUBLE, re.compile(f'((?:""|[^{_DOUBLE}])*+)[{_DOUBLE}]')),
    **dict.fromkeys(_SINGLE, re.compile(rf"(.*?)[{_SINGLE}](?!\w)", re.DOTALL)),
}


class QueryError(SemsyncError):
    """A mistake in a query. It lies in `query[start:end]`."""

    def __init__(self, message: str, query: str = "", start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.query, self.start, self.end = query, start, end


class Mistake(ValueError):
    """A mistake in a value, and the part of it that is to blame."""

    def __init__(self, message: str, part: str = "") -> None:
        super().__init__(message)
        self.part = part


@dataclass(frozen=True)
class Word:
    text: str  # without its quotes
    query: str
    places: Sequence[int]  # of each character, in the query

    def cut(self, start: int, end: int | None = None) -> "Word":
        """A slice, without the blanks around it."""
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        return Word(text.strip(), self.query, self.places[start : start + len(text.strip())])

    def error(self, message: str) -> QueryError:
        start, end = (self.places[0], self.places[-1] + 1) if self.places else (0, len(self.query))
        return QueryError(message, self.query, start, end)


def given(terms: Iterable[str]) -> list[Word]:
    """Terms that a shell or a program has split. Positions count in the terms joined by spaces."""
    terms = list(terms)
    query, words, start = _checked(" ".join(terms)), [], 0
    for term in terms:
        words.append(Word(term, query, range(start, start + len(term))).cut(0))
        start += len(term) + 1
    return _counted(words)


def typed(query: str) -> list[Word]:
    """Split at blanks outside quotes. A quote opens only where a value can begin, so O'Brien needs none."""
    _checked(query)
    groups: list[list[int]] = [[]]
    at = 0
    while at < len(query):
        if query[at] in _CLOSED and (not groups[-1] or query[at - 1] in ":-.,"):
            if not (quoted := _CLOSED[query[at]].match(query, at + 1)):
                raise QueryError("This quotation mark is never closed.", query, at, at + 1)
            groups[-1] += [at + 1 + c.start() for c in re.finditer('""|.', quoted[1], re.DOTALL)]
            at = quoted.end()
            continue
        if query[at].isspace():
            groups.append([])
        else:
            groups[-1].append(at)
        at += 1
    return _counted([Word("".join(query[at] for at in places), query, places).cut(0) for places in groups if places])


def split_query(query: str) -> list[str]:
    """The terms in a search box's text."""
    return [word.text for word in typed(query)]


def _checked(query: str) -> str:
    if len(query) > MAX_CHARACTERS:
        raise QueryError(f"A query holds at most {MAX_CHARACTERS:,} characters.", query, MAX_CHARACTERS, len(query))
    if found := re.search("[\0\ud800-\udfff]", query):
        raise QueryError("The query holds a character that is not text.", query, *found.span())
    return query


def _counted(words: list[Word]) -> list[Word]:
    words = [word for word in words if word.text]
    if len(words) > MAX_WORDS:
        raise words[MAX_WORDS].error(f"A query holds at most {MAX_WORDS} words.")
    return words
