"""The HTTP side: keys and rights, a log of the calls, and faults to order."""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from . import specs
from .library import Library
from .routes import ROUTES, Call, Refuse

VERSIONS = {2: (2, 3, 1), 3: (3, 0, 3)}


@dataclass
class Fault:
    call: str  # such as "POST /albums", or a regular expression for several
    does: object  # a status, "drop", a status with headers and a body, or a function to call before going on
    after: bool = False  # once the call has been carried out
    times: int = 1
    skip: int = 0  # calls to let through first


class StandIn(Library):
    def __init__(self, major=3, validate=True):
        super().__init__()
        self.version = VERSIONS.get(major, (major, 0, 0))
        self.spec = specs.load(major) if validate else None
        self.calls, self.faults, self.violations = [], [], []
        self.ranges = True  # a proxy may ignore the Range header
        self.lock = threading.RLock()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.immich = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def fail(self, *arguments, **options):
        self.faults.append(Fault(*arguments, **options))

    def take_calls(self):
        calls, self.calls = self.calls, []
        return calls

    def take_writes(self):
        return [call for call in self.take_calls() if not call.startswith(("GET", "POST /search"))]

    def keys_file(self, path, *keys):
        path.touch(0o600)
        path.write_text(f'url = "{self.url}"\nkeys = {json.dumps(keys)}\n')
        return path

    def answer(self, method, address, key, data):
        """The status, headers and body, or None to drop the connection."""
        parts = urlsplit(address)
        for (verb, path), own in ROUTES.items():
            found = re.fullmatch("/api" + re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", path), parts.path)
            if found and verb == method and (verb, path, self.version[0]) != ("PATCH", "/assets/{id}", 2):
                call = f"{method} {path}"
                self.calls.append(call)
                fault = self._fault(call)
                if fault and not fault.after and (broken := _broken(fault)) != "on":
                    return broken
                query, body = dict(parse_qsl(parts.query)), json.loads(data or "null")
                status, said = self._carry_out(path, own, found.groups(), key, query, body)
                if self.spec:
                    faults = self.spec.faults(method, path, found.groupdict(), query, body, own[1], status, said)
                    self.violations += [f"{call}: {fault}" for fault in faults]
                if call == "GET /assets/{id}" and self.calls[-2:-1] == [call]:
                    self.run_jobs()  # late, so that a write is never done at the first look
                if fault and fault.after and (broken := _broken(fault)) != "on":
                    return broken
                return (
                    status,
                    {},
                    said if isinstance(said, bytes) else b"" if said is None else json.dumps(said).encode(),
                )
        self.violations.append(f"{method} {address} is unknown")
        return 404, {}, b""

    def _carry_out(self, path, route, ids, key, query, body):
        (function, right, status), (user, rights) = route, self.keys.get(key, (None, []))
        try:
            if not user and path != "/server/version":
                raise Refuse("Invalid API key", 401)
            if right and not {"all", right} & set(rights):
                raise Refuse(f"Missing required permission: {right}", 403)
            return status, function(Call(self, self.version, user, rights, query, body), *ids)
        except Refuse as refusal:
            return refusal.status, {"message": refusal.message, "statusCode": refusal.status}

    def _fault(self, call):
        for fault in self.faults:
            if fault.times and re.fullmatch(fault.call.replace("{", r"\{"), call):
                fault.skip -= 1
                if fault.skip < 0:
                    fault.times -= 1
                    return fault
        return None


def _broken(fault):
    if callable(fault.does):
        fault.does()
        return "on"
    return None if fault.does == "drop" else (fault.does, {}, b"") if isinstance(fault.does, int) else fault.does


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        data = self.rfile.read(int(self.headers.get("content-length", 0)))
        with self.server.immich.lock:
            answer = self.server.immich.answer(self.command, self.path, self.headers.get("x-api-key"), data)
        if answer is None:
            self.close_connection = True
            return
        status, headers, body = answer
        wanted = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("range", ""))
        if status == 200 and wanted and self.server.immich.ranges:
            body = body[int(wanted[1]) : int(wanted[2]) + 1]
            status = 206 if body else 416
        self.send_response(status)
        for name, value in {**headers, "content-length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # the client gave up, or was killed
            return

    def log_message(self, *_):
        pass
