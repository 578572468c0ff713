"""Serves an app on a socket, and admits the public to a stage."""

import contextlib
import socket
import uuid
from collections.abc import Iterator
from dataclasses import dataclass

import anyio
import uvicorn
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from actors.actor import Child
from actors.clock import Clock
from actors.real_clock import RealClock
from actors.supervision import Branch, Tree
from actors.time import SECOND, Instant
from world.avatar import Avatar
from world.errors import Refused
from world.http import lobby_app, refuse_others
from world.protocol import Reset, WorldKind
from world.stage import Log, Stage

REQUESTS_PER_SECOND = 200
MAX_CONNECTIONS = 256
MAX_NAME_CHARACTERS = 64


async def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Until cancelled. It then hangs up, but lets what the app has begun come to its end."""
    config = uvicorn.Config(
        app,
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        proxy_headers=False,
        server_header=False,
        date_header=False,
        limit_concurrency=MAX_CONNECTIONS,
    )
    server = _Server(config)

    async def run() -> None:
        with anyio.CancelScope(shield=True):
            await server.serve([listener])

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(run)
        try:
            await anyio.sleep_forever()
        finally:
            server.should_exit = True


async def serve_alone(
    kind: WorldKind, clock: RealClock, log: Log, listener: socket.socket, capacity: int
) -> None:
    """Run one world for whoever joins it, until the clock is stopped. Raises Halted."""
    # asyncio sets this only on sockets of its own making. Without it, an answer can be 40 ms late.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    stage = Stage(kind, clock, log, lambda: tree.nudge("world"))
    tree = Tree(Branch("root", [Child("world", lambda: stage)]), clock, lambda _: None)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(serve, _for_programs(_public_app(stage, capacity)), listener)
        tree.start()
        await clock.run()
        tasks.cancel_scope.cancel()
    if tree.failure is not None:
        raise tree.failure.error


def _public_app(stage: Stage, capacity: int) -> ASGIApp:
    """Only here can a client reset the world. In a society that is not up to an agent."""
    lobby = PublicLobby(stage, capacity)

    async def reset(request: Request) -> Response:
        avatar = lobby.find(request.headers.get("x-session"))
        refuse_others(request.query_params, (), "query", 400)
        await stage.advance(Reset())
        return JSONResponse(await avatar.observe())

    app = lobby_app(lobby)
    app.add_route("/reset", reset, methods=["POST"])
    return app


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # A client that stalls in the middle of a body would otherwise be waited for without end.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def _for_programs(app: ASGIApp) -> ASGIApp:
    """Any web page can send a request to loopback. A browser marks those that it sends for one."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        from_a_page = any(name == b"origin" for name, _ in scope["headers"])
        refusal = PlainTextResponse("Web pages may not play here", 403)
        await (refusal if from_a_page else app)(scope, receive, send)

    return guarded


@dataclass(slots=True)
class _Allowance:
    """A second's worth of requests may come at once."""

    spent_until: Instant = 0

    def take(self, clock: Clock) -> None:
        now = clock.now()
        if self.spent_until > now + SECOND:
            message = f"Too many requests: the limit is {REQUESTS_PER_SECOND} a second"
            raise HTTPException(429, message, headers={"Retry-After": "1"})
        self.spent_until = max(self.spent_until, now) + SECOND // REQUESTS_PER_SECOND


class PublicLobby:
    """Anyone may join while there is room. One player's flood leaves the others their share."""

    def __init__(self, stage: Stage, capacity: int) -> None:
        self._stage = stage
        self._capacity = capacity
        self._names: set[str] = set()
        self._sessions: dict[str, tuple[Avatar, _Allowance]] = {}

    async def join(self, name: str, session: str | None) -> tuple[str, Avatar]:
        if session in self._sessions:
            return session, self.find(session)
        name = name.strip() or "Player"
        if len(name) > MAX_NAME_CHARACTERS or not name.isprintable():
            raise Refused(f"name must be 1-{MAX_NAME_CHARACTERS} printable characters")
        if len(self._names) >= self._capacity:
            raise Refused("Instance is full")
        numbered = (f"{name}-{number}" for number in range(2, self._capacity + 2))
        name = next(free for free in (name, *numbered) if free not in self._names)
        self._names.add(name)
        try:
            avatar = await self._stage.join(name)
        except BaseException:
            self._names.remove(name)
            raise
        session = str(uuid.uuid4())
        self._sessions[session] = avatar, _Allowance()
        return session, avatar

    def find(self, session: str | None) -> Avatar:
        if session is None:
            raise HTTPException(401, "Missing X-Session header")
        if session not in self._sessions:
            raise HTTPException(401, "Invalid session")
        avatar, allowance = self._sessions[session]
        allowance.take(self._stage.clock)
        return avatar
