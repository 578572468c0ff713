import re
import socket
import sys
import threading
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import anyio
import pytest
import uvicorn
from starlette.responses import Response

from actors.real_clock import RealClock
from actors.time import MILLISECOND
from habitat.agent.outside_tools import offered_name
from habitat.errors import BadInput
from habitat.text import to_json
from society.features.mcp import client
from society.features.mcp.client import McpResult, ServerUnreachable, open_servers
from society.features.mcp.offers import offer
from society.features.mcp.portable import Unofferable
from society.features.mcp.settings import McpConfig
from society.ops import service
from tests.society.features.mcp import pond

pytestmark = pytest.mark.anyio

POND = [sys.executable, pond.__file__]
TOKEN = "words-of-the-pond-keeper"


@asynccontextmanager
async def opened(home, **table):
    def scrub(text):
        return text.replace(TOKEN, "[secret]")

    configs, keys = {"pond": McpConfig(**table)}, {"POND_TOKEN": TOKEN, "OTHER": "not for it"}
    async with open_servers(configs, keys, scrub, home, RealClock()) as servers:
        yield servers["pond"]


@pytest.fixture
def port():
    """Ours, but refusing connections until something serves on it."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound


def url(port):
    return f"http://127.0.0.1:{port.getsockname()[1]}/mcp"


@contextmanager
def serving(port):
    app = pond.pond().streamable_http_app()

    async def guarded(scope, receive, send):
        known = (b"authorization", f"Bearer {TOKEN}".encode()) in scope.get("headers", ())
        handler = app if known or scope["type"] != "http" else Response(status_code=401)
        await handler(scope, receive, send)

    port.listen()
    server = uvicorn.Server(uvicorn.Config(guarded, log_config=None, ws="none"))
    thread = threading.Thread(target=server.run, args=([port.dup()],))
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()


async def test_a_commands_tools_are_listed_and_called(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not for it")
    table = {"secret_env": "POND_TOKEN", "env": {"DEPTH": 3}, "max_result_bytes": 5_000}
    async with opened(tmp_path, command=POND, **table) as server:
        assert server.tools["fish"].name == "pond__fish"
        assert "$ref" not in to_json(server.tools["moor"].parameters)
        assert await server.call("moor", {"spot": {"name": "橋"}}) == McpResult(
            "Moored at 橋.", False
        )
        assert (await server.call("photograph", {})).text == "A heron.\n[image, not shown]"
        assert (await server.call("fish", {})).failed

        seen = (await server.call("environment", {})).text
        assert ("POND_TOKEN=[secret]" in seen, "DEPTH=3" in seen) == (True, True)
        assert "not for it" not in seen

        long = await server.call("echo", {"text": "橋", "times": 100_000})
        assert long.text == "橋" * 1_666 + "\n[Cut at 5,000 of 300,000 bytes.]"
        straddling = await server.call("echo", {"text": "x" * 4_990 + TOKEN})
        assert TOKEN[:5] not in straddling.text
    assert "Stray output" not in caplog.text


async def test_a_slow_call_is_given_up_and_a_dead_or_hung_server_is_replaced(tmp_path, monkeypatch):
    async with opened(tmp_path, command=POND) as server:
        patient, hasty = server.config, McpConfig(command=POND, timeout="100ms")
        for trouble, cast in (("dawdle", 1), ("dawdle", 2), ("sink", 1), ("freeze", 1)):
            server.config = patient if trouble == "sink" else hasty
            outcome = await server.call(trouble, {})
            assert (outcome.failed, "may have taken effect" in outcome.text) == (True, True)
            if trouble == "freeze":
                monkeypatch.setattr(client, "_LONGEST_PROBE", 0)
            server.config = patient
            assert (await server.call("fish", {"bait": "a worm"})).text.startswith(f"Cast {cast}:")


async def test_a_server_that_cannot_start_says_why_without_its_secret(tmp_path):
    dying = "import os; raise SystemExit('Bad token ' + os.environ['POND_TOKEN'])"
    async with opened(
        tmp_path, command=[sys.executable, "-c", dying], secret_env="POND_TOKEN"
    ) as it:
        assert (it.tools, "Bad token [secret]" in it.problem) == (None, True)
        with pytest.raises(ServerUnreachable):
            await it.call("fish", {})
    async with opened(tmp_path, command="./no-such-program") as it:
        assert "no-such-program" in it.problem


async def test_a_server_that_never_greets_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(client, "_LEAST_TIME_TO_START", 0)
    mute = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    async with opened(tmp_path, command=mute, timeout="200ms") as server:
        assert server.problem == "No answer came in time."


async def test_http_takes_a_bearer_token(tmp_path, port):
    with serving(port):
        async with opened(tmp_path, url=url(port), api_key_env="POND_TOKEN") as server:
            assert "perch with bread" in (await server.call("fish", {"bait": "bread"})).text
        async with opened(tmp_path, url=url(port)) as server:
            assert "HTTP 401" in server.problem


async def test_a_server_that_comes_up_late_is_found(tmp_path, port, monkeypatch):
    monkeypatch.setattr(client, "REST", 20 * MILLISECOND)
    async with opened(tmp_path, url=url(port), api_key_env="POND_TOKEN") as server:
        assert (server.tools, bool(server.problem)) == (None, True)
        with serving(port):
            while server.tools is None:
                await anyio.sleep(0.01)
            assert not (await server.call("fish", {"bait": "bread"})).failed


async def test_a_missing_secret_is_bad_input(tmp_path):
    with pytest.raises(BadInput, match="needs LAKE_TOKEN"):
        async with opened(tmp_path, command=POND, secret_env=["LAKE_TOKEN"]):
            pass


async def test_an_error_of_the_daemons_passes_through_unwrapped(tmp_path, port):
    with pytest.raises(BadInput):
        async with opened(tmp_path, url=url(port)):
            raise BadInput


def test_offered_names_are_distinct_and_fit_every_vendor():
    tools = ["a.b", "a_b", "a b", "釣り", "魚釣", "x" * 100, "x" * 101]
    names = {offered_name("pond", tool) for tool in tools}
    assert len(names) == len(tools)
    assert all(name.isascii() and name.isidentifier() and len(name) <= 64 for name in names)


DOUBLING = {
    f"d{n}": {"properties": {side: {"$ref": f"#/$defs/d{n + 1}"} for side in "abcdefgh"}}
    for n in range(4)
}


@pytest.mark.parametrize(
    ("schema", "why"),
    [
        ({"$ref": "#/$defs/d0", "$defs": DOUBLING | {"d4": {}}}, "over 500 parts"),
        ({"properties": {"a": {"$ref": "other.json"}}}, "malformed"),
        ({"properties": ["a"]}, "malformed"),
        ({"description": "x" * 20_000}, "larger than"),
    ],
)
def test_a_schema_that_would_swamp_a_prompt_is_not_offered(schema, why):
    with pytest.raises(Unofferable, match=why):
        offer("pond", "fish", "", schema)


async def test_a_command_is_told_where_a_system_unit_lets_it_write(tmp_path, monkeypatch):
    unit = Path(service.__file__).with_name("templates").joinpath("confinement.j2").read_text()
    folders = set(re.findall(r"(\w+)=%[Ct]/", unit)) - {"MPLCONFIGDIR"}
    assert {"TMPDIR", "XDG_CACHE_HOME", "npm_config_cache"} <= folders
    for name in (*folders, "UNRELATED"):
        monkeypatch.setenv(name, str(tmp_path))
    async with opened(tmp_path, command=POND) as server:
        seen = (await server.call("environment", {})).text.split()
    assert {each.partition("=")[0] for each in seen if each.endswith(f"={tmp_path}")} == folders
