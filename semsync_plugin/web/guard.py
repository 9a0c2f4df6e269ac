"""Who is answered, and what a browser may do with the answer."""

import secrets
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_COOKIE_S = 30 * 86400


@dataclass(frozen=True)
class Access:
    token: str | None = None  # None only where nothing but this computer can connect
    names: frozenset[str] = frozenset()  # host names besides localhost, in lower case

    def knows(self, host: str) -> bool:
        """Another site can point a name of its own at this computer, and so read the page as its own."""
        try:
            parts = urlsplit(f"//{host}")
            name, _ = (parts.hostname or "").removesuffix("."), parts.port
            if parts.netloc != host or "@" in host:
                return False
            return name in {"localhost", *self.names} or ip_address(name).is_loopback or self.token is not None
        except ValueError:
            return False

    def admits(self, token: str) -> bool:
        return self.token is None or secrets.compare_digest(token.encode(), self.token.encode())


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = Request(scope)
        await (self._refusal(request) or self._sign_in(request) or self.app)(scope, receive, with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers, host = request.headers, request.headers.get("host", "")
        if not self.access.knows(host):
            return PlainTextResponse("Semsync does not answer to this host name. See: semsync serve --allow-host", 403)
        followed_link = request.scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
        from_elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and not followed_link
        if from_elsewhere or headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return PlainTextResponse("Semsync answers only its own page, not other sites.", 403)
        return None

    def _sign_in(self, request: Request) -> Response | None:
        """The token comes once in the address, and from then on in a cookie."""
        cookie = f"semsync-{request.scope['server'][1]}"  # browsers share cookies between a host's ports
        if self.access.token and self.access.admits(request.query_params.get("token", "")):
            response = RedirectResponse("./", 303)
            response.set_cookie(cookie, self.access.token, _COOKIE_S, httponly=True, samesite="lax")
            return response
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if self.access.admits(request.cookies.get(cookie, "")) or self.access.admits(bearer):
            return None
        advice = "This page needs its token. Open the whole address that semsync serve printed."
        return PlainTextResponse(advice, 401, {"WWW-Authenticate": "Bearer"})
