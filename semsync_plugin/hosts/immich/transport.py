"""HTTP with time-outs and bounded retries, to one server and no other."""

import json
import random
import ssl
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from ...errors import HostOffline, SemsyncError
from .keys import Access

TIMEOUT = httpx.Timeout(60.0, connect=10.0)
ATTEMPTS = 5
FIRST_PAUSE_S = 0.5  # doubles with each attempt
MAX_PAUSE_S = 120.0  # a server that asks for more is left for a later run
_CALLS_GIVEN_UP = 3  # of one method in a row; then its calls get one attempt each, until one succeeds
_MAX_BYTES = 1 << 30


class Refused(SemsyncError):
    """One call failed; others may succeed."""

    def __init__(self, status: int, cause: str) -> None:
        super().__init__(f"Immich answered {status}" + (f": {cause}" if cause else ""))
        self.status = status

    @property
    def absent(self) -> bool:
        """Immich answers 400 for what does not exist, and for what the user may not see."""
        return self.status in (400, 404)


class Transport:
    """It may be shared by threads."""

    def __init__(self, access: Access) -> None:
        self.url, self._keys = access.url, access.keys
        self._given_up: Counter[str] = Counter()
        secure = access.url.startswith("https")  # loading the certificates is slow, and plain HTTP needs none
        try:
            # A redirect or a proxy from the environment would take the key elsewhere. SSL_CERT_FILE still counts.
            self._client = httpx.Client(
                base_url=f"{access.url}/api",
                timeout=TIMEOUT,
                follow_redirects=False,
                trust_env=False,
                verify=httpx.create_ssl_context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            )
        except (OSError, httpx.InvalidURL) as error:
            raise SemsyncError(f"Cannot set up a connection to {access.url}: {error}") from None

    def close(self) -> None:
        self._client.close()

    def json(self, key: str | None, method: str, path: str, **request: Any) -> Any:
        try:
            return json.loads(self.send(key, method, path, **request) or "null")
        except ValueError:
            raise HostOffline(f"{self.url} does not answer as Immich does. Is a login page in the way?") from None

    def send(
        self,
        key: str | None,
        method: str,
        path: str,
        body: object = None,
        query: Mapping[str, str] | None = None,
        part: range | None = None,
        arrived: Callable[[], bool] | None = None,
    ) -> bytes:
        """The answer's bytes, or this `part` of them. If the server ignores ranges, only a first part is had.

        A call that must not happen twice gives `arrived`, which is asked before each repeat. If it says yes, the
        answer is empty.
        """
        headers = ({"x-api-key": key} if key else {}) | ({"range": f"bytes={part[0]}-{part[-1]}"} if part else {})
        attempts = ATTEMPTS if self._given_up[method] < _CALLS_GIVEN_UP else 1
        for attempt in range(attempts):
            pause_s = FIRST_PAUSE_S * 2**attempt * random.uniform(1, 1.25)
            failure: SemsyncError
            try:
                with self._client.stream(method, path, json=body, params=query, headers=headers) as response:
                    data = _body(response, part)
            except httpx.RequestError as error:
                cause = "it took too long" if isinstance(error, httpx.TimeoutException) else self._said(str(error))
                failure = HostOffline(f"Cannot reach Immich at {self.url}: {cause or 'the connection was dropped'}.")
            else:
                if response.is_success:
                    self._given_up[method] = 0
                    return data
                failure = self._failure(response, data)
                if response.status_code not in (408, 429) and not response.is_server_error:
                    raise failure
                pause_s = max(pause_s, _asked_pause_s(response))
            if pause_s > MAX_PAUSE_S:
                raise HostOffline(f"Immich at {self.url} asks for a pause of {pause_s:,.0f} s. Try again later.")
            if attempt < attempts - 1:
                time.sleep(pause_s)
                if arrived and arrived():
                    return b""
        self._given_up[method] += 1
        if isinstance(failure, Refused) and failure.status in (429, 502, 503, 504):  # not about this one call
            raise HostOffline(f"The server at {self.url} is down or too busy. {failure}.")
        raise failure

    def _failure(self, response: httpx.Response, data: bytes) -> SemsyncError:
        if 300 <= response.status_code < 400:
            target = self._said(response.headers.get("location", "").partition("?")[0])
            return HostOffline(
                f"{self.url} redirects to {target or 'another address'}. Keys never follow a redirect: "
                "if that is your Immich, give its address."
            )
        with suppress(ValueError, KeyError, TypeError):
            return Refused(response.status_code, self._said(str(json.loads(data)["message"])))
        return Refused(response.status_code, "")

    def _said(self, text: str) -> str:
        """A server or a proxy may quote the request."""
        for key in self._keys:
            text = text.replace(key, "[key]")
        return text[:200].rstrip(".")


def _body(response: httpx.Response, part: range | None) -> bytes:
    if part and part.start and response.status_code == 200:
        return b""
    data = bytearray()
    for chunk in response.iter_bytes():
        data += chunk
        if part and response.is_success and len(data) > len(part):  # the range was ignored
            return bytes(data[: len(part)])
        if len(data) > _MAX_BYTES:
            raise Refused(response.status_code, f"more than the limit of {_MAX_BYTES >> 30} GiB")
    return bytes(data)


def _asked_pause_s(response: httpx.Response) -> float:
    asked = response.headers.get("retry-after", "")
    with suppress(ValueError):
        return float(asked) if asked.isdigit() else parsedate_to_datetime(asked).timestamp() - time.time()
    return 0.0
