"""Who is answered."""

import os
import re
import signal
import socket
import subprocess

import httpx
import pytest
import serving
from support import COMMAND, semsync

from semsync_plugin.web.server import access_for


def test_only_local_names_and_the_own_origin_are_answered(client, review):
    own, port = str(client.base_url).rstrip("/"), client.base_url.port
    assert own.startswith("http://127.0.0.1:")
    for headers in ({"Host": f"localhost:{port}"}, {"Host": "[::1]:9"}, {"Origin": own}):
        assert client.get("/api/events", headers=headers).status_code == 200, headers
    hosts = "other.example", "127.0.0.1.other.example", "other.example@localhost", "localhost/x", "192.0.2.1", "[", ""
    refused = [{"Host": host} for host in hosts] + [{"Sec-Fetch-Site": site} for site in ("cross-site", "same-site")]
    refused += [{"Origin": origin} for origin in ("http://other.example", "null", "http://127.0.0.1:1")]
    lock = {"kind": "lock", "gallery": review.clocks()[0].id}
    for headers in refused:
        for path in ("/", "/api/events", f"/media/{review.query()[0].id}/small"):
            assert client.get(path, headers=headers).status_code == 403, (path, headers)
        assert client.post("/api/decisions", json=lock, headers=headers).status_code == 403
    assert client.post("/api/decisions", data=lock).status_code == 415
    assert review.decisions() == []


def test_every_answer_forbids_framing_sniffing_and_outside_content(client):
    for path in ("/", "/static/js/main.js", "/api/events", "/nothing"):
        headers = client.get(path).headers
        assert headers["x-content-type-options"] == "nosniff"
        assert headers["cross-origin-resource-policy"] == "same-origin"
        assert re.match("default-src 'none'.*frame-ancestors 'none'", headers["content-security-policy"])
        assert "unsafe" not in headers["content-security-policy"]


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.1"])
def test_any_other_address_needs_a_token(address):
    access = access_for(address, address, None, [])
    assert len(access.token) >= 32
    assert access.token != access_for(address, address, None, []).token
    assert not access.admits("")
    assert access.knows("192.0.2.1:8765")
    assert not access.knows("other.example")


def test_a_token_guards_everything_and_moves_into_a_cookie(review):
    with serving.served(review.path, names=["Photos.Example"]) as client:
        token, paths = (
            client.url.partition("token=")[2],
            ("/", "/api/events", f"/media/{review.query()[0].id}/original"),
        )
        assert {client.get(path + query).status_code for path in paths for query in ("", "?token=wröng")} == {401}
        assert client.delete("/api/decisions/1").status_code == 401
        assert client.get("/", headers={"Authorization": f"Bearer {token}", "Host": "photos.example"}).is_success
        welcome = client.get(client.url, follow_redirects=True)
        assert token not in str(welcome.url)
        assert "HttpOnly" in welcome.history[0].headers["set-cookie"]
        assert {client.get(path).status_code for path in paths} == {200}
        assert client.get("/", headers={"Host": "other.example"}).status_code == 403


def test_the_command_serves_and_stops_at_ctrl_c_with_a_request_open(review):
    command = [*COMMAND, "serve", "--port", "0", "--catalog", review.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = httpx.URL(process.stdout.readline().split()[-1])
            assert (url.host, url.query) == ("127.0.0.1", b"")
            with socket.create_connection((url.host, url.port)) as unfinished:
                head = "Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 9"
                unfinished.sendall(f"POST /api/decisions HTTP/1.1\r\n{head}\r\n\r\n".encode())
                assert "Semsync" in httpx.get(url, trust_env=False, timeout=60).text
                process.send_signal(signal.SIGINT)
                assert process.wait(60) == 0
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()


def test_the_command_names_what_keeps_it_from_starting(review):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = semsync("serve", "--port", port, "--catalog", review.path, check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert f"Port {port} is in use" in done.stderr
    assert "no catalog" in semsync("serve", check=False).stderr
    assert "16 to 200" in semsync("serve", check=False, env=os.environ | {"SEMSYNC_TOKEN": "1234"}).stderr
