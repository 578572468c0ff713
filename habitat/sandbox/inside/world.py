"""The world, for a Python script.

    import world
    world.act("MoveTo", position=[10, 0, 5])
    world.wait(1.5)
    print(world.observe()["player"]["position"])

Any other program can speak HTTP to http://world:8080. `print(world.api())` describes it.
"""

import json
import socket
from typing import Any
from urllib.parse import urlencode


class WorldError(Exception):
    """The request was refused. An action that merely fails says so in its observation."""


def observe() -> Any:
    return json.loads(request("GET", "/observe"))


def act(type: str, data: Any = None, **fields: Any) -> Any:
    """Send one action, with its data as a dict or as keywords. Returns the next observation."""
    return json.loads(request("POST", "/input", {"type": type, "data": {**(data or {}), **fields}}))


def say(content: str) -> Any:
    return json.loads(request("POST", "/chat", {"content": content}))


def messages(**query: Any) -> Any:
    """What has been said, oldest first. Takes `after` and `limit`."""
    return json.loads(request("GET", f"/chat/messages?{urlencode(query)}"))["messages"]


def api() -> str:
    return request("GET", "/api.md")


def wait(seconds: float) -> None:
    """Let the world go on for a while."""
    request("POST", "/wait", {"seconds": seconds})


def now() -> float:
    """The world's time, in seconds since 1970."""
    return float(json.loads(request("GET", "/time"))["seconds"])


def request(method: str, path: str, body: Any = None) -> str:
    data = b"" if body is None else json.dumps(body).encode()
    head = (
        f"{method} {path} HTTP/1.0\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n"
    )
    with socket.socket() as connection, connection.makefile("rb") as reply:
        connection.connect(("127.0.0.1", 8080))
        connection.sendall(head.encode() + data)
        head, _, text = reply.read().decode().partition("\r\n\r\n")
    if head.split()[1:2] != ["200"]:
        raise WorldError(text or "The world did not answer.")
    return text
