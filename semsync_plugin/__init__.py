"""Semsync puts several people's photos of one event in the right order, whatever their cameras' clocks said."""

from .api import Catalog
from .choices import (
    Choice,
    Confirm,
    Decision,
    Explanation,
    Lock,
    Merge,
    Pair,
    Reference,
    RejectMatch,
    Rename,
    SameMoment,
    SetOffset,
    Split,
    TakenAt,
)
from .clocks.status import ClockStatus
from .errors import SemsyncError
from .hookspecs import hookimpl
from .hosts.immich import Immich
from .language.typed import parse_offset, parse_time
from .language.words import QueryError, split_query
from .media.metadata import Kind, TimeSource
from .pipeline.method_options import MethodOptions
from .pipeline.settings import Outputs, Settings, Timing
from .records import (
    Album,
    Change,
    EventReport,
    EventSummary,
    File,
    GalleryClock,
    GalleryConnection,
    Notice,
    Photo,
    PlacedBy,
    Publication,
    Skipped,
    State,
    Stretch,
    SubEvent,
    UndoReport,
    Work,
)
from .text import to_json

__all__ = [
    "Album",
    "Catalog",
    "Change",
    "Choice",
    "ClockStatus",
    "Confirm",
    "Decision",
    "EventReport",
    "EventSummary",
    "Explanation",
    "File",
    "GalleryClock",
    "GalleryConnection",
    "Immich",
    "Kind",
    "Lock",
    "Merge",
    "MethodOptions",
    "Notice",
    "Outputs",
    "Pair",
    "Photo",
    "PlacedBy",
    "Publication",
    "QueryError",
    "Reference",
    "RejectMatch",
    "Rename",
    "SameMoment",
    "SemsyncError",
    "SetOffset",
    "Settings",
    "Skipped",
    "Split",
    "State",
    "Stretch",
    "SubEvent",
    "TakenAt",
    "TimeSource",
    "Timing",
    "UndoReport",
    "Work",
    "hookimpl",
    "parse_offset",
    "parse_time",
    "split_query",
    "to_json",
]
