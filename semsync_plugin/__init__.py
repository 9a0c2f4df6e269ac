"""Semsync puts several people's photos of one event in the right order, whatever their cameras' clocks said."""

from .api import Catalog
from .clocks.status import ClockStatus
from .errors import SemsyncError
from .hookspecs import hookimpl
from .media.metadata import Kind
from .pipeline.method_options import MethodOptions
from .pipeline.settings import Outputs, Settings, Timing
from .records import (
    Album,
    Change,
    EventReport,
    File,
    GalleryClock,
    GalleryConnection,
    Notice,
    Photo,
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
    "ClockStatus",
    "EventReport",
    "File",
    "GalleryClock",
    "GalleryConnection",
    "Kind",
    "MethodOptions",
    "Notice",
    "Outputs",
    "Photo",
    "Publication",
    "SemsyncError",
    "Settings",
    "Skipped",
    "State",
    "Stretch",
    "SubEvent",
    "Timing",
    "UndoReport",
    "Work",
    "hookimpl",
    "to_json",
]
