"""What a sandbox's one socket answers: the time, a wait, and all else as its world does."""

import json
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any
from urllib.parse import unquote

from actors.clock import Clock
from actors.time import SECOND, Duration, iso
from habitat.sandbox.http import Exchange
from habitat.text import to_json

Answer = tuple[int, str, bytes]
"""A status, a content type and a body."""
_Message = MutableMapping[str, Any]
World = Callable[
    [_Message, Callable[[], Awaitable[_Message]], Callable[[_Message], Awaitable[None]]],
    Awaitable[None],
]
"""An ASGI application."""


async def answer(
    exchange: Exchange, clock: Clock, world: World | None, longest_wait: Duration
) -> Answer:
    route = exchange.method, exchange.path
    if route == ("POST", "/wait"):
        seconds = _seconds(exchange.body)
        if seconds is None:
            return (
                400,
                "text/plain",
                b'Send just {"seconds": N}, where N is a number, zero or more.',
            )
        await clock.sleep(round(min(seconds * SECOND, longest_wait)))
    elif route != ("GET", "/time"):
        if world is None:
            return 404, "text/plain", b"There is no world here: only POST /wait and GET /time."
        return await _ask(world, exchange)
    now = clock.now()
    return 200, "application/json", to_json({"time": iso(now), "seconds": now / SECOND}).encode()


async def _ask(world: World, exchange: Exchange) -> Answer:
    """With no server between, so that the world runs in this task and may wait on its clock."""
    sent: list[_Message] = []

    async def receive() -> _Message:
        return {"type": "http.request", "body": exchange.body}

    async def send(message: _Message) -> None:
        sent.append(message)

    scope = {
        "type": "http",
        "method": exchange.method,
        "path": unquote(exchange.path),
        "query_string": exchange.target.partition("?")[2].encode(),
        "headers": [(k.encode(), v.encode("latin-1")) for k, v in exchange.headers.items()],
    }
    await world(scope, receive, send)
    start, *parts = sent
    kind = dict(start["headers"]).get(b"content-type", b"text/plain").decode()
    return start["status"], kind, b"".join(part.get("body", b"") for part in parts)


def _seconds(body: bytes) -> float | None:
    try:
        [(key, seconds)] = json.loads(body).items()
    except (ValueError, AttributeError, RecursionError):
        return None
    return seconds if key == "seconds" and type(seconds) in (int, float) and seconds >= 0 else None
