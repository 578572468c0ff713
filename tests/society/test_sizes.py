"""Input that is small on the wire or the disk, and huge in memory."""

import gzip
import sys
import tracemalloc
import zlib

import httpx2
import pytest

from habitat import config_file
from habitat.errors import BadInput
from habitat.settings import nesting
from society.models import reply_size
from tests.society.features.mcp.test_client import opened

ADA = '[[agents]]\nname = "Ada"\n'


async def fetched(body, packing):
    def answer(_):
        return httpx2.Response(
            200, headers={"content-encoding": packing}, stream=httpx2.ByteStream(body)
        )

    hooks = {"response": [reply_size.limit_size]}
    async with httpx2.AsyncClient(
        transport=httpx2.MockTransport(answer), event_hooks=hooks
    ) as http:
        return (await http.get("http://127.0.0.1/")).content


@pytest.mark.anyio
@pytest.mark.parametrize(("packing", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress)])
async def test_a_packed_reply_is_limited_as_it_unpacks(packing, pack, monkeypatch):
    monkeypatch.setattr(reply_size, "MAX_REPLY_BYTES", 2**20)
    assert await fetched(pack(b"{}"), packing) == b"{}"
    with pytest.raises(httpx2.ReadError, match="more than once"):
        await fetched(pack(pack(b"{}")), f"{packing}, {packing}")
    bomb = pack(bytes(40 * 2**20))
    tracemalloc.start()
    try:
        with pytest.raises(httpx2.ReadError, match="larger than the limit"):
            await fetched(bomb, packing)
        assert tracemalloc.get_traced_memory()[1] < 10 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.anyio
async def test_a_command_whose_line_never_ends_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(reply_size, "MAX_REPLY_BYTES", 2**20)
    talker = "import sys; print('x' * 2**21, end='', flush=True); sys.stdin.read()"
    async with opened(tmp_path, command=[sys.executable, "-c", talker]) as server:
        assert (server.tools, "closed" in server.problem) == (None, True), server.problem


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a" + ".a" * 100_000 + " = 1", "nested too deeply"),
        ("[" + "a . " * 100_000 + "a]", "nested too deeply"),
        ("x = { " + "\"a\".'b'." * 100_000 + "c = 1 }", "nested too deeply"),
        ("agents = [" + "{}," * 300_000 + "]", "keys and values"),
        (ADA + "".join(f"k{n} = 1\n" for n in range(5_000)), "many more problems"),
    ],
    ids=["key", "table", "quoted", "list", "slips"],
)
def test_a_config_past_a_size_or_a_depth_is_refused(text, words):
    with pytest.raises(BadInput, match=words):
        config_file.parse(text)


@pytest.mark.parametrize(
    "shape", ['"{}"', "'{}'", '"""\n"{}\\"""\n""""', "'''\n'{}''''", '"" # {}']
)
def test_what_a_text_or_a_comment_holds_is_not_nesting(shape):
    dots = "a." * 100 + "a"
    text = f"{ADA}soul = {shape.format(dots)}\n"
    assert "Ada" in config_file.parse(text).agents
    with pytest.raises(BadInput, match="nested too deeply"):
        nesting.check(f"{text}{dots} = 1", "society.toml")
