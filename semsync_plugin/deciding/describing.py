"""Decisions in a photographer's words."""

from datetime import datetime

from .. import wording
from ..catalog.decisions import Row
from ..choices import Decision
from . import standing
from .anchors import Present

_ON_FILES = ("same", "taken", "reject", "split")


def record(row: Row, event: str, present: Present) -> Decision:
    named = tuple(filter(None, present.ids(row))) if row.kind in _ON_FILES else ()
    galleries = tuple(standing.galleries_of(row, present))
    if row.kind in _ON_FILES:
        gone = len(named) < len(row.anchors["files"])
    else:
        gone = not galleries if row.kind in ("reference", *standing.SETTING) else not any(present.ids(row) or [1])
    waiting = " It has no effect while its files are away." * gone
    return Decision(row.id, event, row.kind, text(row, present) + waiting, named, galleries)


def cited(row: Row, present: Present) -> str:
    return f'decision {row.id} ("{text(row, present).removesuffix(".")}")'


def text(row: Row, present: Present) -> str:
    paths, gallery = [file["path"] for file in row.anchors.get("files", [])], row.anchors.get("gallery")
    who = wording.gallery(gallery["key"][0], gallery["camera"]) if gallery else ""
    match row.kind:
        case "reference":
            return f"{who or row.value} is the reference."
        case "granularity":
            return f"The granularity is {row.value:g}."
        case "same":
            return f"{paths[0]} and {paths[1]} are the same moment."
        case "reject":
            return f"{paths[0]} and {paths[1]} are not the same moment."
        case "taken":
            return f"{paths[0]} was taken at {datetime.fromisoformat(row.value['time']):%Y-%m-%d %H:%M:%S}."
        case "split":
            return f"A sub-event starts at {paths[0]}."
        case "rename":
            return f'The sub-event around {paths[len(paths) // 2]} is called "{row.value}".'
        case "merge":
            *first, last = (f'"{name}"' for name in row.value["names"])
            return f"{', '.join(first)} and {last} are one sub-event."
    offset_s = standing.settings(row, present)[0].offset_s
    state = "as recorded" if offset_s is None else wording.clock_error(offset_s)
    if row.kind == "offset":
        return f"{who} is {state}."
    several = ", and its other stretches too" * (len(row.value["settings"]) > 1)
    done = "confirmed" if row.kind == "confirm" else "locked"
    return f"{who} is {done} {'as ' * (offset_s is not None)}{state}{several}."
