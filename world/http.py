"""The HTTP protocol of "Is this machine playing?". Bodies are JSON, and errors are plain text."""

import base64
import json
import math
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, datetime
from typing import Any, Protocol

import anyio
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from actors.time import SECOND, Instant, iso, to_instant
from world.avatar import Avatar, Message
from world.errors import Halted, Refused
from world.protocol import player_id

MAX_BODY_BYTES = 16_000
MAX_WAIT_SECONDS = 60
_MAX_NESTING = 16
_INSTANCE = player_id("")


class Lobby(Protocol):
    """Says who is asking. Either method may raise an HTTPException."""

    async def join(self, name: str, session: str | None) -> tuple[str, Avatar]: ...

    def find(self, session: str | None) -> Avatar: ...


def lobby_app(lobby: Lobby) -> Starlette:
    async def join(request: Request) -> Response:
        refuse_others(request.query_params, ("name",), "query", 400)
        name, session = request.query_params.get("name", ""), request.headers.get("x-session")
        session, avatar = await lobby.join(name, session)
        return JSONResponse({"session": session, "agent_id": avatar.id})

    def route(
        method: str, path: str, answer: _Answer, keys: _Names = (), query: _Names = ()
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            avatar = lobby.find(request.headers.get("x-session"))
            body = await _read_body(request) if method == "POST" else {}
            refuse_others(request.query_params, query, "query", 400)
            refuse_others(body, keys, "body", 422)
            with anyio.CancelScope(shield=True):  # A wait on a virtual clock is never cancelled.
                response = await answer(avatar, request, body)
            return response  # noqa: RET504

        return Route(path, endpoint, methods=[method])

    return Starlette(
        routes=[
            Route("/join", join, methods=["POST"]),
            route("POST", "/input", _input, ("type", "data"), query=("image",)),
            route("GET", "/observe", _observe, query=("image",)),
            route("GET", "/observe/image", _image),
            route("POST", "/wait", _wait, ("seconds",)),
            route("POST", "/chat", _chat, ("content",)),
            route("GET", "/chat/messages", _messages, query=("after", "limit")),
            route("GET", "/api.md", _manual),
        ],
        exception_handlers={
            Refused: lambda _, error: PlainTextResponse(str(error), 400),
            Halted: lambda _, error: PlainTextResponse(f"Game halted: {error}", 503),
            ClientDisconnect: lambda *_: PlainTextResponse("The body was cut short", 400),
        },
    )


def avatar_app(avatar: Avatar) -> ASGIApp:
    """For a private socket, which needs no session.

    It answers one request at a time, since on a virtual clock they all share one turn.
    """
    app, turn = lobby_app(_Private(avatar)), anyio.Lock()

    async def in_turn(scope: Scope, receive: Receive, send: Send) -> None:
        async with turn:
            await app(scope, receive, send)

    return in_turn


class _Private:
    def __init__(self, avatar: Avatar) -> None:
        self._avatar = avatar

    async def join(self, name: str, session: str | None) -> tuple[str, Avatar]:
        return self._avatar.id, self._avatar

    def find(self, session: str | None) -> Avatar:
        return self._avatar


_Body = dict[str, Any]
_Names = tuple[str, ...]
_Answer = Callable[[Avatar, Request, _Body], Awaitable[Response]]


async def _input(avatar: Avatar, request: Request, body: _Body) -> Response:
    with_image = _wants_image(request)
    return await _show(
        avatar, await avatar.input(_text(body, "type"), body.get("data")), with_image
    )


async def _observe(avatar: Avatar, request: Request, body: _Body) -> Response:
    with_image = _wants_image(request)
    return await _show(avatar, await avatar.observe(), with_image)


async def _image(avatar: Avatar, request: Request, body: _Body) -> Response:
    return Response(await avatar.image(), media_type="image/png")


async def _wait(avatar: Avatar, request: Request, body: _Body) -> Response:
    seconds = body.get("seconds")
    if not isinstance(seconds, int | float) or not 0 <= seconds <= MAX_WAIT_SECONDS:
        raise HTTPException(422, f"`seconds` must be a number from 0 to {MAX_WAIT_SECONDS}")
    await avatar.wait(round(seconds * SECOND))
    return JSONResponse({})


async def _chat(avatar: Avatar, request: Request, body: _Body) -> Response:
    message = _message_json(await avatar.chat(_text(body, "content")))
    return JSONResponse({key: message[key] for key in ("id", "created_at")})


async def _messages(avatar: Avatar, request: Request, body: _Body) -> Response:
    try:
        limit = min(max(int(request.query_params.get("limit") or 50), 1), 100)
    except ValueError:
        raise Refused("`limit` must be a whole number") from None
    messages = await avatar.messages(_instant(request.query_params.get("after")), limit)
    return JSONResponse({"messages": [_message_json(message) for message in messages]})


async def _manual(avatar: Avatar, request: Request, body: _Body) -> Response:
    if not avatar.manual:
        raise HTTPException(404, "This world has no api.md")
    return Response(avatar.manual, media_type="text/markdown")


def _wants_image(request: Request) -> bool:
    said = request.query_params.get("image", "").lower()
    if said not in ("1", "true", "yes", "", "0", "false", "no"):
        raise Refused("`image` must be 1 or 0")
    return said in ("1", "true", "yes")


async def _show(avatar: Avatar, observation: _Body, with_image: bool) -> Response:
    if with_image:
        data = base64.b64encode(await avatar.image()).decode()
        observation = {**observation, "image": {"media_type": "image/png", "data": data}}
    return JSONResponse(observation)


def _message_json(message: Message) -> dict[str, str]:
    return {
        "id": f"local_{message.number}",
        "instance_id": _INSTANCE,
        "agent_id": player_id(message.player),
        "agent_name": message.player,
        "message_type": "text",
        "content": message.text,
        "created_at": iso(message.at),
    }


def _instant(text: str | None) -> Instant | None:
    if not text:
        return None
    # An offset's plus sign that was not escaped arrives as a space.
    spelled = text[:19] + text[19:].replace(" ", "+")
    try:
        moment = datetime.fromisoformat(spelled.upper())
        return to_instant(moment if moment.tzinfo else moment.replace(tzinfo=UTC))
    except (ValueError, OverflowError):
        raise Refused("`after` must be a time like 2026-03-27T08:00:00Z") from None


def refuse_others(given: Iterable[str], known: _Names, where: str, status: int) -> None:
    if (other := next((key for key in given if key not in known), None)) is not None:
        takes = " and ".join(f"`{key}`" for key in known) or "nothing"
        raise HTTPException(status, f"The {where} takes {takes}, and not {other[:40]!a}")


def _text(body: _Body, key: str) -> str:
    value = body.get(key)
    if not isinstance(value, str):
        raise HTTPException(422, f"The body needs `{key}`, a string")
    return value


async def _read_body(request: Request) -> _Body:
    data = b""
    async for chunk in request.stream():
        data += chunk
        if len(data) > MAX_BODY_BYTES:
            raise HTTPException(413, f"A body may have {MAX_BODY_BYTES:,} bytes")
    try:
        body = json.loads(data, parse_constant=_finite, parse_float=_finite)
    except (ValueError, RecursionError) as error:
        raise Refused(f"The body is not valid JSON: {error}") from None
    if not isinstance(body, dict):
        raise HTTPException(422, "The body must be a JSON object")
    if _nested_beyond(body, _MAX_NESTING):
        raise Refused(f"A body may be nested {_MAX_NESTING} deep")
    return body


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:20]} is not a finite number")
    return number


def _nested_beyond(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_nested_beyond(one, levels - 1) for one in inner)
