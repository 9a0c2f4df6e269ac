"""POSTs each change as JSON. In the settings file:

[plugins.webhook]
url = "https://example.org/semsync"
token = "sent as a bearer token; optional"
"""

from collections.abc import Mapping
from typing import Any

import httpx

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


def _post(options: Mapping[str, Any], body: Mapping[str, object]) -> None:
    if not options:
        return
    if not str(options.get("url")).startswith(("http://", "https://")):
        raise SemsyncError("its url must start with http:// or https://")
    headers = {"Content-Type": "application/json"}
    if "token" in options:
        headers["Authorization"] = f"Bearer {options['token']}"
    answer = httpx.post(options["url"], content=to_json(body), headers=headers, timeout=options.get("timeout", 10))
    if not answer.is_success:  # not raise_for_status, whose message shows the url, which may be a secret
        raise SemsyncError(f"its server answered {answer.status_code} {answer.reason_phrase}")
