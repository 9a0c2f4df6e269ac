"""Listening, and stopping at once."""

import errno
import secrets
import socket
import threading
import time
from collections.abc import Iterable
from ipaddress import ip_address
from pathlib import Path

import uvicorn

from ..errors import SemsyncError
from . import app
from .deciding import Deciding
from .guard import Access, Guard
from .media import Media

_GRACE_S = 0.4


class Server:
    """It serves from a thread of its own, between `start` and `stop`."""

    def __init__(
        self, catalog: Path, host: str = "127.0.0.1", port: int = 0, token: str | None = None, names: Iterable[str] = ()
    ) -> None:
        self._socket = _listen(host, port)
        address, port = self._socket.getsockname()[:2]
        self.access = access_for(address, host, token, names)
        shown = socket.gethostname() if ip_address(address).is_unspecified else host
        self.origin = f"http://{f'[{shown}]' if ':' in shown else shown}:{port}"
        self._media, self._deciding = Media(catalog), Deciding(catalog)
        application = app.create(catalog, self._media, self._deciding)
        application.middleware_stack = Guard(application.build_middleware_stack(), self.access)
        config = uvicorn.Config(application, log_level="warning", ws="none", proxy_headers=False, server_header=False)
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=[[self._socket]], daemon=True)

    @property
    def url(self) -> str:
        return f"{self.origin}/" + (f"?token={self.access.token}" if self.access.token else "")

    def start(self) -> None:
        self._thread.start()
        threading.Thread(target=self._media.trim, daemon=True).start()

    def wait(self) -> None:
        while self._thread.is_alive():
            time.sleep(1)  # not a join: one that Ctrl-C interrupts takes the thread for ended

    def stop(self) -> None:
        """Waits only a moment for a video that is playing, or a decision that is waiting its turn."""
        self._uvicorn.should_exit = True
        self._thread.join(_GRACE_S)
        self._deciding.close(_GRACE_S)
        self._media.close()


def access_for(address: str, host: str, token: str | None, names: Iterable[str]) -> Access:
    """Whatever other computers can reach, directly or through a proxy, needs a token."""
    known = {name.lower().removesuffix(".") for name in names}
    if not ip_address(address).is_loopback:
        own = socket.gethostname().lower()
        known |= {own, f"{own.partition('.')[0]}.local"}
    return Access(token or (secrets.token_urlsafe(24) if known else None), frozenset({*known, host.lower()}))


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise SemsyncError(
                f"Port {port} is in use, perhaps by another semsync serve. Choose another with --port."
            ) from error
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise SemsyncError(f'Cannot listen on "{host}", port {port}: {cause}.') from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each answer's body waits 40 ms
    return listener
