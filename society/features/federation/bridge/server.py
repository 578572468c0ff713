"""The bridge's HTTP side: it admits a peer's request, and hands it to what answers that path."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from pydantic import ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from actors.time import MINUTE
from habitat.agent.context import Society
from society.features.federation.bridge import wire
from society.features.federation.bridge.peer import Peer
from society.features.federation.bridge.wire import Pass
from society.homes.pod.shapes import PodShape

_TIME_TO_SEND = 5 * MINUTE


class BridgeRoute(NamedTuple):
    question: type[PodShape]
    answer: Callable[[Peer, Any], Awaitable[PodShape]]
    max_bytes: int = wire.MAX_BYTES


class BridgeServer:
    def __init__(
        self, society: Society, peers: Mapping[str, Peer], routes: Mapping[str, BridgeRoute]
    ) -> None:
        self._society, self._peers, self._routes = society, peers, routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(Request(scope, receive), scope["path"])
        except (TimeoutError, ClientDisconnect):
            response = Response(status_code=408)
        await response(scope, receive, send)

    async def _respond(self, request: Request, path: str) -> Response:
        shown = Pass.parse(request.headers.get("authorization", ""))
        peer = self._peers.get(shown.sender) if shown else None
        # With chunks, a body could be longer than the length that was signed.
        stated = request.headers.get("content-length", "")
        if shown is None or peer is None or path not in self._routes or not stated.isdecimal():
            return Response(status_code=401)
        if "transfer-encoding" in request.headers or not peer.incoming.admits(
            shown, path, int(stated)
        ):
            return Response(status_code=401)
        if int(stated) > self._routes[path].max_bytes:
            return Response(status_code=413)
        response = Response(status_code=wire.STALE)
        async with peer.serving:
            if shown.ticket == peer.due_ticket:
                peer.due_ticket = wire.new_ticket()
                with self._society.wall.deadline(_TIME_TO_SEND):
                    body = await request.body()
                response = await self._answer(peer, path, shown.ticket, body)
            response.headers[wire.TICKET] = peer.due_ticket
        return response

    async def _answer(self, peer: Peer, path: str, ticket: str, body: bytes) -> Response:
        route = self._routes[path]
        if (content := peer.incoming.open_request(path, ticket, body)) is None:
            return Response(status_code=401)
        peer.heard()
        try:
            question = route.question.model_validate_json(content)
        except ValidationError:
            return Response(status_code=400)
        answer = await route.answer(peer, question)
        self._society.store.commit()  # Tell nothing that a crash could take back.
        return Response(peer.incoming.seal_answer(body, answer.model_dump_json().encode()))
