import os
import re
import signal
import stat
import subprocess
import sys
from contextlib import contextmanager

import httpx2
import pytest

from habitat.errors import BadInput, Failure
from society.observatory import api, app, keys, server
from tests.homes import small_home, table
from tests.society.observatory.serving import serving

ROUTES = [route for view in app.VIEWS for route in view.ROUTES]
ACTS = [route.path for route in ROUTES if "POST" in route.methods]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def client(served):
    yield served.client
    served.client.cookies.clear()


def test_no_route_answers_without_the_token(client):
    for route in ROUTES:
        method = "POST" if route.path in ACTS else "GET"
        for headers in ({}, bearer("wrong"), {"Cookie": "x=y"}):
            answer = client.request(method, route.path, headers=headers)
            assert (answer.status_code, list(answer.json())) == (401, ["error"]), route.path
    assert client.get("/api/status", params={"token": "ü\0"}).status_code == 401
    locked = client.get("/")
    assert locked.status_code == 401
    assert "set-cookie" not in locked.headers


def test_the_token_works_as_a_bearer_in_the_query_and_then_by_cookie(served, client):
    token = served.site.keys.operator
    by_header = client.get("/api/status", headers=bearer(token)).json()
    assert [agent["name"] for agent in by_header["agents"]] == ["Ada", "Bo"]
    assert client.get("/api/status", params={"token": token}).json() == by_header
    assert token not in client.get("/", params={"token": token}).headers["set-cookie"]
    assert client.get("/api/status").json()["agents"] == by_header["agents"]


def test_a_guest_and_a_cookie_can_never_act(served, client):
    tokens = served.site.keys
    stolen = {"Cookie": f"{served.site.cookie}={tokens.operator}"}
    for headers in (bearer(tokens.guest), stolen):
        assert {client.post(path, json={}, headers=headers).status_code for path in ACTS} == {403}
        pulse = client.get("/api/pulse", headers=headers)
        assert pulse.json()["role"] == "guest"
        assert tokens.operator not in pulse.text


def test_a_read_only_server_refuses_even_the_operator(lived):
    with serving(lived, read_only=True) as served:
        assert served.get("pulse")["role"] == "guest"
        for path in ACTS:
            assert "read-only" in served.post(path.removeprefix("/api/"), 403)["error"]


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "rebound.example", 403),
        ("Host", "localhost.rebound.example", 403),
        ("Host", "rebound.example@localhost", 403),
        ("Host", "192.0.2.1", 403),
        ("Host", "[", 403),
        ("Host", "LOCALHOST:9000", 200),
        ("Host", "[::1]:9000", 200),
        ("Origin", "https://elsewhere.example", 403),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
        ("Sec-Fetch-Site", "same-site", 403),
    ],
)
def test_host_and_origin_are_checked_even_with_the_token(served, header, value, status):
    headers = {header: value, **bearer(served.site.keys.operator)}
    assert served.client.get("/api/pulse", headers=headers).status_code == status


def test_a_proxy_s_name_can_be_allowed(lived):
    with serving(lived, names=["Lab.Example"]) as served:
        headers = {"Host": "lab.example", "Origin": "https://lab.example"}
        answer = served.client.get("/api/pulse", headers=headers | bearer(served.site.keys.guest))
        assert answer.status_code == 200


def test_every_answer_forbids_inline_code_and_no_file_outside_the_page_is_served(client):
    for path in ("/", "/api/status", "/static/main.js", "/static/%2e%2e/keys.py", "/nowhere"):
        answer = client.get(path)
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert (answer.status_code == 200) == (path == "/static/main.js")


def test_the_page_names_its_modules_at_once_and_a_browser_may_keep_them(served, client):
    page = client.get("/", params={"token": served.site.keys.guest}).text
    assert '<link rel="modulepreload" href="/static/vendor/preact/hooks.js" />' in page
    assert "three.js" not in page
    sheet = client.get("/static/css/all.css")
    assert "@font-face" in sheet.text
    assert "@import" not in sheet.text
    for tag, status in ((sheet.headers["etag"], 304), ('"an earlier edition"', 200)):
        assert client.get(sheet.url, headers={"If-None-Match": tag}).status_code == status


def test_a_body_that_is_too_long_too_deep_or_no_json_is_refused(served):
    headers = bearer(served.site.keys.operator)
    for body, status in (
        (b" " * (api.MAX_BODY_BYTES + 1), 413),
        (b"[" * 10**5, 400),
        (b"\xff", 400),
    ):
        assert served.client.post("/api/say", content=body, headers=headers).status_code == status


def test_tokens_are_private_to_the_user_and_the_home_until_renewed(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    first = keys.kept(tmp_path / "one")
    assert keys.kept(tmp_path / "other" / ".." / "one") == first
    assert keys.kept(tmp_path / "other") != first
    files = [file for file in (tmp_path / "state").rglob("*") if file.is_file()]
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    renewed = keys.kept(tmp_path / "one", renew=True)
    assert [renewed.role_of(token) for token in (first.operator, first.guest)] == [None, None]


def test_a_port_in_use_and_a_bad_address_are_named(served, monkeypatch):
    with pytest.raises(Failure, match=f"Port {served.port} is in use"):
        server.listen("127.0.0.1", served.port)
    with pytest.raises(BadInput, match="not an IP address"):
        server.listen("no address", 0)
    monkeypatch.setattr(server, "USUAL_PORT", served.port)
    with server.listen("127.0.0.1", None) as listener:
        assert listener.getsockname()[1] != served.port


@contextmanager
def viewing(home, *options):
    command = [sys.executable, "-m", "society", "view", str(home), "--no-browser", *options]
    state = {**os.environ, "XDG_STATE_HOME": str(home.parent / "state")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=state, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def test_the_command_prints_a_link_that_works_on_a_home_that_has_never_run(tmp_path):
    home = small_home(tmp_path / "new")
    with viewing(home, "--port", "0") as process, httpx2.Client(trust_env=False) as client:
        link = process.stdout.readline()
        address, token = re.fullmatch(r"(http://127\.0\.0\.1:\d+)/\?token=(\w+)\n", link).groups()
        status = client.get(f"{address}/api/status", headers=bearer(token), timeout=60).json()
        assert [agent["wakes"] for agent in status["agents"]] == [0, 0]
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
        assert "Traceback" not in process.stderr.read()
    assert [path.name for path in home.iterdir()] == ["society.toml"]
    assert table(home, "events") == []
