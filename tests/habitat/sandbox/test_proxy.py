import socket
import threading
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from habitat.sandbox.http import Service
from habitat.sandbox.proxy import MAX_BODY, Proxy, Redactor, RequestProgress, Upstream, new_client
from tests.habitat.sandbox.provider import provider

pytestmark = pytest.mark.anyio

KEY = "plum/orchard+seven"


@asynccontextmanager
async def through(base_url):
    async def permit(_):
        return None

    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        async with (
            new_client() as upstream,
            httpx2.AsyncClient(base_url=address) as client,
            anyio.create_task_group() as tasks,
        ):
            proxy = Proxy(
                Upstream(base_url, KEY), upstream, permit, lambda _, send: send(RequestProgress())
            )
            tasks.start_soon(Service(proxy.answer, MAX_BODY).serve, listener)
            yield client
            tasks.cancel_scope.cancel()


def ok(request):
    request.begin()
    request.wfile.write(b"{}")


@pytest.mark.parametrize(
    ("header", "value"), [("authorization", f"Bearer {KEY}"), ("x-api-key", KEY)]
)
async def test_the_key_is_added_and_the_minds_own_is_dropped(header, value):
    theirs = {"authorization": "x", header: "x", "cookie": "x", "host": "x.invalid"}
    with provider(ok) as (address, requests):
        async with through(f"{address}/prefix/v1/") as client:
            headers = {**theirs, "anthropic-beta": "b"}
            await client.post("/v1/messages?beta=true", content=b'{"a": 1}', headers=headers)
    (seen,) = requests
    assert (seen.path, seen.body) == ("/prefix/v1/messages?beta=true", b'{"a": 1}')
    assert (seen.headers[header], seen.headers["anthropic-beta"]) == (value, "b")
    assert not set(theirs.values()) & set(seen.headers.values())


async def test_a_reply_streams():
    first_was_read = threading.Event()

    def slowly(request):
        request.begin(content_type="text/event-stream")
        request.wfile.write(b"data: one\n\n")
        request.wfile.write(b"data: two\n\n" if first_was_read.wait(20) else b"it was held back")

    with provider(slowly) as (address, _):
        async with through(address) as client, client.stream("POST", "/v1/responses", json={}) as r:
            received = b""
            async for chunk in r.aiter_bytes():
                received += chunk
                first_was_read.set()
    assert received == b"data: one\n\ndata: two\n\n"
    assert r.headers["content-type"] == "text/event-stream"


@pytest.mark.parametrize("status", [200, 400, 401, 500])
async def test_a_key_that_is_echoed_never_gets_back(status):
    def echo(request):
        request.begin(status, request_id=KEY, x_echo=KEY)
        request.wfile.write(f"{KEY} plum\\/orchard+seven plum%2Forchard%2Bseven".encode())

    with provider(echo) as (address, _):
        async with through(address) as client:
            reply = await client.post("/v1/messages", json={})
    assert reply.status_code == status
    assert "orchard" not in reply.text + str(reply.headers.raw)


async def test_only_the_providers_model_can_be_reached():
    with provider(ok) as (elsewhere, strays), provider(ok) as (address, requests):
        async with through(address) as client:
            for target in (
                "/v1/files",
                "/v1/messages/batches",
                "/v1/messages/../files",
                f"{elsewhere}/v1/messages",
                f"@{elsewhere.removeprefix('http://')}/v1/messages",
            ):
                reply = await client.post("/", json={}, extensions={"target": target.encode()})
                assert reply.status_code == 403
    assert requests == strays == []


@pytest.mark.parametrize(
    "body",
    [
        '{"tools": [{"type": "web_search_20250305"}]}',
        '{"tools": [{"type": "mcp"}]}',
        '{"tools": [{"type": "builtin_function", "function": {"name": "$web_search"}}]}',
        '{"tools": [{"type": "of_next_year"}]}',
        '{"tools": [{"type": "shell", "environment": {"type": "container_auto"}}]}',
        '{"tools": [{"type": "namespace", "tools": [{"type": "web_search"}]}]}',
        '{"input": [{"type": "additional_tools", "tools": [{"type": "web_search"}]}]}',
        '{"input": [{"type": "tool_search_output", "tools": [{"type": "mcp"}]}]}',
        '{"messages": [{"content": [{"type": "tool_addition", "tool":'
        ' {"type": "tool_definition", "definition": {"type": "web_fetch_20260318"}}}]}]}',
        '{"tools": [{"type": "mcp"}], "tools": []}',
        '{"mcp_servers": []}',
        '{"model": "gpt-4o-search-preview"}',
        '{"messages": [{"content": [{"type": "tool_result", "content":'
        ' [{"type": "document", "source": {"type": "url", "url": "https://a.example/b"}}]}]}]}',
        '{"messages": [{"content": [{"type": "image_url", "image_url": {"url": "http://a.b"}}]}]}',
        '{"messages": [{"content": [{"type": "file", "file": {"file_id": "file-1"}}]}]}',
        '{"input": [{"content": [{"type": "input_file", "file_url": "https://a.example/b"}]}]}',
        '{"input": [{"output": [{"type": "input_image", "image_url": "https://a.example/b"}]}]}',
        '{"tools": 3}',
        pytest.param("[" * 100_000, id="deep"),
    ],
)
async def test_the_providers_own_way_to_the_internet_is_refused(body):
    with provider(ok) as (address, requests):
        async with through(address) as client:
            assert (await client.post("/v1/messages", content=body)).status_code == 403
    assert requests == []


async def test_the_programs_own_tools_pass_wherever_they_are_declared():
    like_a_tool = {"tools": [{"type": "web_search"}]}
    own = [
        {"name": "dig", "input_schema": {"properties": like_a_tool}},
        {"type": "namespace", "tools": [{"type": "custom"}, {"type": "function"}]},
        {"type": "shell", "environment": {"type": "local"}},
        {"type": "bash_20250124"},
    ]
    body = {
        "tools": own,
        "input": ["Dig.", {"type": "additional_tools", "tools": own}],
        "messages": [
            {"content": [{"type": "tool_use", "input": like_a_tool}]},
            {"content": [{"type": "tool_use", "input": {"type": "image", "url": "http://a.b"}}]},
            {"content": [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AA"}}]},
        ],
    }
    with provider(ok) as (address, requests):
        async with through(address) as client:
            assert (await client.post("/v1/responses", json=body)).status_code == 200
    assert len(requests) == 1


async def test_a_redirect_is_not_followed():
    with (
        provider(ok) as (elsewhere, strays),
        provider(lambda request: request.begin(307, location=elsewhere)) as (address, _),
    ):
        async with through(address) as client:
            reply = await client.post("/v1/messages", json={})
    assert (reply.status_code, reply.headers.get("location"), strays) == (307, None, [])


async def test_a_provider_that_hangs_up_is_a_bad_gateway():
    with provider(lambda _: None) as (address, _):
        async with through(address) as client:
            assert (await client.post("/v1/messages", json={})).status_code == 502


async def test_a_reply_that_is_cut_short_does_not_look_whole():
    def cut(request):
        request.begin(content_length="100")
        request.wfile.write(b"half")

    with provider(cut) as (address, _):
        async with through(address) as client:
            with pytest.raises(httpx2.RemoteProtocolError):
                await client.post("/v1/messages", json={})


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("abc", max_size=6).map(str.encode)))
def test_a_secret_is_masked_however_the_stream_is_cut(chunks):
    redactor = Redactor([b"abab"])
    passed = b"".join(map(redactor.feed, chunks)) + redactor.rest()
    assert passed == b"".join(chunks).replace(b"abab", b"[secret]")
