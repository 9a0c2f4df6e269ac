"""Why a query found nothing, if a name in it is nobody's. That is no error: the person may upload later."""

from collections.abc import Sequence
from difflib import get_close_matches

from ..language import grammar
from ..language.words import Word
from ..records import GalleryClock
from ..text import capitalised, folded, unknown
from .queries import CONTROLS
from .terms import FIELDS


def advice(words: Sequence[Word], clocks: Sequence[GalleryClock]) -> str | None:
    people, cameras = {c.contributor for c in clocks if c.contributor}, {c.camera for c in clocks if c.camera}
    for term in (term for group in grammar.parse(words, [*FIELDS, *CONTROLS]) for term in group):
        name = folded(term.value.text)
        if term.negated or not name:
            continue
        if term.field == "contributor" and name not in map(folded, people):
            return capitalised(unknown("contributor", term.value.text, people))
        if term.field == "camera" and not any(name in folded(camera) for camera in cameras):
            parts = {part for camera in cameras for part in camera.lower().split()}
            close = get_close_matches(name, parts, 1)
            return capitalised(unknown("camera", term.value.text, close or cameras))
    return None
