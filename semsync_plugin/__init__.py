"""Semsync puts several people's photos of one event in the right order, whatever their cameras' clocks said."""

from .api import Catalog
from .clocks.status import ClockStatus
from .errors import SemsyncError
from .pipeline.settings import Settings
from .records import EventReport, File, GalleryClock, GalleryConnection, Skipped, SubEvent, Work

__all__ = [
    "Catalog",
    "ClockStatus",
    "EventReport",
    "File",
    "GalleryClock",
    "GalleryConnection",
    "SemsyncError",
    "Settings",
    "Skipped",
    "SubEvent",
    "Work",
]
