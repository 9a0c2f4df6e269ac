"""The whole plugin contract. A hook takes only the arguments that it needs.

`options` is the plugin's table in the settings file. A hook that raises is reported, and called again later.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pluggy

from .records import Photo, Publication

if TYPE_CHECKING:
    from .hosts.writer import Writer

hookspec = pluggy.HookspecMarker("semsync")
hookimpl = pluggy.HookimplMarker("semsync")


@hookspec
def files_ingested(event: Publication, photos: list[Photo], options: Mapping[str, Any]) -> None:
    """These photos are new in the event since this plugin was last told."""


@hookspec
def clocks_changed(event: Publication, options: Mapping[str, Any]) -> None:
    """A gallery came or went, its status changed, or its offset moved by more than its uncertainty."""


@hookspec
def subevents_changed(event: Publication, options: Mapping[str, Any]) -> None:
    """An album came or went, was renamed, or holds other photos."""


@hookspec
def publish(event: Publication, writer: "Writer", options: Mapping[str, Any]) -> None:
    """Bring a host in line with the event. What goes through `writer` can be undone."""
