"""POSTs each change as JSON. In the settings file:

[plugins.webhook]
url = "https://example.org/semsync"
token = "sent as a bearer token; optional"
"""

import urllib.request
from collections.abc import Mapping
from typing import Any

from semsync_plugin import Photo, Publication, SemsyncError, hookimpl, to_json

OPTIONS = ("url", "token", "timeout")


@hookimpl
def files_ingested(event: Publication, photos: list[Photo], options: Mapping[str, Any]) -> None:
    _post(options, {"hook": "files_ingested", "event": event.name, "photos": photos})


@hookimpl
def clocks_changed(event: Publication, options: Mapping[str, Any]) -> None:
    _post(options, {"hook": "clocks_changed", "event": event.name, "clocks": event.clocks})


@hookimpl
def subevents_changed(event: Publication, options: Mapping[str, Any]) -> None:
    _post(options, {"hook": "subevents_changed", "event": event.name, "albums": event.albums})


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Following one would drop the body, pass the token on, and still look like success."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def _post(options: Mapping[str, Any], body: Mapping[str, object]) -> None:
    if not options:
        return
    if not str(options.get("url")).startswith(("http://", "https://")):
        raise SemsyncError("its url must start with http:// or https://")
    request = urllib.request.Request(options["url"], to_json(body).encode(), {"Content-Type": "application/json"})
    if "token" in options:
        request.add_header("Authorization", f"Bearer {options['token']}")
    urllib.request.build_opener(_NoRedirects).open(request, timeout=options.get("timeout", 10)).close()
