"""The protocol, over loopback on the real clock, and in process on the virtual one."""

import base64
import socket
import uuid
import zlib
from contextlib import aclosing, asynccontextmanager

import anyio
import httpx2
import pytest
from starlette.exceptions import HTTPException

from actors.real_clock import RealClock
from actors.time import SECOND
from tests.world.paper import THROWS
from tests.world.scenes import flat
from tests.world.stages import islands, on_island
from world.http import avatar_app
from world.recording import LoneLog
from world.server import REQUESTS_PER_SECOND, PublicLobby, serve_alone

pytestmark = pytest.mark.anyio

ONE_CUBE = flat((3, 0.375, 0))


@asynccontextmanager
async def served(scene=ONE_CUBE, capacity=2):
    clock = RealClock()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        async with (
            aclosing(islands(scene)) as kind,
            httpx2.AsyncClient(base_url=address, trust_env=False, timeout=30) as client,
            anyio.create_task_group() as tasks,
        ):
            tasks.start_soon(serve_alone, kind, clock, LoneLog(), listener, capacity)
            client.headers["X-Session"] = (await client.post("/join?name=Eko")).json()["session"]
            yield client
            clock.stop()


def answer(response):
    return response.status_code, response.text


async def test_sessions():
    async with served() as client:
        mine = client.headers["X-Session"]
        again = (await client.post("/join?name=Other")).json()
        assert again["session"] == str(uuid.UUID(mine))
        assert (await client.get("/observe")).json()["player"]["id"] == again["agent_id"]
        assert (await client.get("/observe", headers={"Origin": "null"})).status_code == 403
        client.headers["X-Session"] = "stale"
        assert answer(await client.get("/observe")) == (401, "Invalid session")
        del client.headers["X-Session"]
        assert answer(await client.get("/api.md")) == (401, "Missing X-Session header")
        assert (await client.post("/join?name=" + "x" * 65)).status_code == 400
        assert (await client.post("/join?name=Eko")).json()["agent_id"] != again["agent_id"]
        assert answer(await client.post("/join?name=Third")) == (400, "Instance is full")


async def test_a_reset_restores_the_island_and_keeps_the_session():
    async with served() as client:
        take = {"type": "Pickup", "data": {"position": [3, 0.4, 0]}}
        await client.post("/wait", json={"seconds": 0.3})
        held = (await client.post("/input", json=take)).json()
        assert held["player"]["attributes"]["lastActionResult"] == "PickupSuccess"
        assert (await client.post("/reset", headers={"X-Session": "stale"})).status_code == 401
        fresh = (await client.post("/reset")).json()
        assert fresh["player"]["attributes"]["lastActionResult"] == "Ready"
        assert fresh["world"]["entities"][-1]["position"] == pytest.approx([3, 0.375, 0], abs=0.01)


async def test_an_observation_has_the_papers_shape():
    async with served(scene=None) as client:
        seen = (await client.post("/input", json={"type": "Pickup"})).json()
        manual = (await client.get("/api.md")).text
    assert list(seen) == ["tick", "game_status", "player", "other_players", "world"]
    assert seen["player"]["attributes"]["lastActionResult"] == "PickupFailed:MissingPosition"
    plateau = seen["world"]["entities"][0]
    assert len(plateau["obb"].pop("corners")) == 8
    assert plateau == {
        "id": 0,
        "name": "SmallPlateau",
        "entity_type": "part",
        "position": [-30, 1, 28],
        "size": [10, 2, 8],
        "rotation": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
        "aabb": {"min": [-35, 0, 24], "max": [-25, 2, 32]},
        "obb": {"center": [-30, 1, 28], "half_extents": [5, 1, 4]},
        "color": pytest.approx([0.7843, 0.6275, 0.3922]),
        "shape": "block",
        "anchored": True,
        "attributes": {"RenderRole": "Mesa"},
    }
    assert manual.startswith("# Mesa World")


async def test_an_observation_can_hold_what_the_avatar_sees():
    async with served() as client:
        png = base64.b64decode((await client.get("/observe?image=1")).json()["image"]["data"])
        assert (await client.get("/observe/image")).content[:8] == png[:8] == b"\x89PNG\r\n\x1a\n"
    pixels = zlib.decompress(png[41:-16])
    assert len(pixels) == 240 * (1 + 320 * 3)
    assert tuple(pixels[1:4]) == (170, 210, 240) != tuple(pixels[-3:])


async def test_bad_requests_get_an_error_and_the_world_goes_on():
    bodies = [
        (b"", 400),
        (b"{", 400),
        (b"\xff\xfe\xfd", 400),
        (b'{"type": "MoveTo", "data": {"position": [NaN, 0, 0]}}', 400),
        (b'{"type": "MoveTo", "data": {"position": [1e999, 0, 0]}}', 400),
        (b'{"type": "Throw", "data": {"speed": ' + b"9" * 5000 + b"}}", 400),
        (b"[" * 15_000, 400),
        (b'{"type": "Jump", "data": ' + b"[" * 500 + b"]" * 500 + b"}", 400),
        (b"[]", 422),
        (b'{"type": 7}', 422),
        (b'{"type": "Throw", "speed": 2}', 422),
        (b" " * 20_000, 413),
        (b'{"type": "\\ud800", "data": "\\ud800"}', 200),
        (b'\xef\xbb\xbf{"type": "Jump", "data": null}', 200),
    ]
    async with served() as client:
        for body, status in bodies:
            assert (await client.post("/input", content=body)).status_code == status, body[:60]
        assert (await client.post("/wait", json={"seconds": 1e9})).status_code == 422
        for query in ("limit=many", "after=yesterday", "since=2026-03-27"):
            assert (await client.get(f"/chat/messages?{query}")).status_code == 400
        assert (await client.get("/observe?image=png")).status_code == 400
        assert (await client.post("/reset?player=Ada")).status_code == 400
        whisper = await client.post("/chat", json={"content": "A secret.", "to": "Bo"})
        assert whisper.text == "The body takes `content`, and not 'to'"
        assert (await client.get("/observe")).json()["game_status"] == "active"


async def test_a_flood_is_refused_and_spares_the_other_players():
    async def scenario(stage):
        lobby = PublicLobby(stage, 2)
        (loud, _), (quiet, _) = await lobby.join("Loud", None), await lobby.join("Quiet", None)
        for _ in range(REQUESTS_PER_SECOND + 1):
            lobby.find(loud)
        with pytest.raises(HTTPException, match="429"):
            lobby.find(loud)
        lobby.find(quiet)
        await stage.wait(SECOND)
        lobby.find(loud)

    await on_island(scenario, scene=ONE_CUBE)


async def private(stage):
    transport = httpx2.ASGITransport(avatar_app(await stage.join("Eko")))
    return httpx2.AsyncClient(transport=transport, base_url="http://world")


async def test_a_halted_world_answers_503(monkeypatch):
    async def scenario(stage):
        async with await private(stage) as client:
            await stage.kind.aclose()
            monkeypatch.setattr("sys.executable", "/bin/false")
            return answer(await client.post("/input", json={"type": "Jump"}))

    status, text = await on_island(scenario, scene=ONE_CUBE)
    assert status == 503
    assert text.startswith("Game halted: ")


async def test_chat():
    async def scenario(stage):
        async with await private(stage) as client:

            async def read(query):
                messages = (await client.get(f"/chat/messages?{query}")).json()["messages"]
                return [message["content"] for message in messages]

            said = []
            for content in (" one\n", "два", "x" * 500):
                said.append((await client.post("/chat", json={"content": content})).json())
                await client.post("/wait", json={"seconds": 1})
            assert said[0] == {"id": "local_1", "created_at": "2026-03-27T08:00:00Z"}
            assert await read("") == ["one", "два", "x" * 500]
            assert await read("limit=-3") == ["x" * 500]
            assert await read("after=2026-03-27T09:00:00+01:00") == ["два", "x" * 500]
            assert answer(await client.post("/chat", json={"content": " "})) == (
                400,
                "content must be 1-500 non-whitespace characters",
            )
            too_long = await client.post("/chat", json={"content": "x" * 501})
            assert answer(too_long) == (400, "content exceeds 500 characters")

    await on_island(scenario, scene=ONE_CUBE)


async def test_the_papers_delay_gives_its_highest_throw_through_http():
    _, delay, apex = THROWS[1]

    async def scenario(stage):
        async with await private(stage) as client:
            await client.post("/wait", json={"seconds": 1})
            await client.post("/input", json={"type": "Pickup", "data": {"position": [3, 0, 0]}})
            await client.post("/input", json={"type": "Jump"})
            await client.post("/wait", json={"seconds": delay})
            await client.post("/input", json={"type": "Throw", "data": {"direction": [0, 1, 0]}})
            seen = [(await client.get("/observe")).json() for _ in range(170)]
            return max(one["world"]["entities"][1]["position"][1] for one in seen)

    assert await on_island(scenario, scene=ONE_CUBE) == pytest.approx(apex, abs=0.15)
