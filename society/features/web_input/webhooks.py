"""The door for webhooks. What is signed, fresh and within the limits becomes an input."""

import json
from collections import deque
from collections.abc import Mapping
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from actors.time import MINUTE, SECOND, Instant
from habitat import secrets
from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.home.input_dispatcher import hand_in
from habitat.text import clip, decode
from society.features.web_input import items, notices, signatures
from society.features.web_input.settings import WEBHOOKS, SenderConfig

_PATIENCE = 10 * SECOND
_LONGEST_ID = 200
_MESSAGE_TOKENS = 2_000


def key_for(name: str, sender: SenderConfig, found: Mapping[str, str]) -> bytes:
    """Raises BadInput."""
    secret, said = found.get(sender.secret_env, ""), f"[webhooks.senders.{name}]"
    if len(secret) < 2 * secrets.SHORTEST:
        raise BadInput(
            f"{said} needs a secret of at least {2 * secrets.SHORTEST} characters in "
            f"{sender.secret_env}, which is {'shorter' if secret else 'not set'}."
        )
    try:
        return signatures.key_of(secret, sender.kind)
    except ValueError:
        raise BadInput(
            f"{said}: what follows whsec_ in {sender.secret_env} is not base64."
        ) from None


def app(society: Society) -> Starlette:
    senders = society.config.file[WEBHOOKS].senders
    doors = {name: _Door(society, name, sender) for name, sender in senders.items()}
    routes = [Route(f"/hooks/{n}", door.receive, methods=["POST"]) for n, door in doors.items()]
    return Starlette(routes=routes)


class _Door:
    """One for each sender. Only what it has signed counts toward its rate."""

    def __init__(self, society: Society, name: str, sender: SenderConfig) -> None:
        self._society = society
        self._config = society.config.file[WEBHOOKS]
        self._name = name
        self._kind = sender.kind
        self._key = key_for(name, sender, society.secrets)
        self._times: deque[Instant] = deque(maxlen=self._config.per_minute)
        self._taken: dict[str, Instant] = {}

    async def receive(self, request: Request) -> Response:
        society, window = self._society, self._config.window
        body, now = await self._body(request), society.wall.machine_time()
        try:
            signature = signatures.verify(self._kind, self._key, body, request.headers, now, window)
        except signatures.Forged as why:
            raise HTTPException(401, str(why)) from None
        self._taken = {each: at for each, at in self._taken.items() if now - at <= 2 * window}
        if signature not in self._taken:  # Or one captured request could use up the whole rate.
            self._count(now)
            try:
                taken = self._as_input(body, request.headers)
            except BadInput as fault:
                raise HTTPException(400, str(fault)) from None
            if taken is None:
                return PlainTextResponse("Ignored: it moves no money.")
            hand_in(society, *taken)
            self._taken[signature] = now
        try:
            await society.store.durable()
        except BaseException:
            self._taken.clear()
            raise
        return PlainTextResponse("Stored.", 202)

    async def _body(self, request: Request) -> bytes:
        body, most = bytearray(), self._config.max_bytes
        try:
            with self._society.wall.deadline(_PATIENCE):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > most:
                        raise HTTPException(413, f"The body is over the limit of {most:,} bytes.")
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, "The body did not come in time.") from None
        return bytes(body)

    def _count(self, now: Instant) -> None:
        if len(self._times) == self._times.maxlen and now - self._times[0] < MINUTE:
            told = f"The limit is {self._config.per_minute} a minute."
            raise HTTPException(429, told, headers={"Retry-After": "60"})
        self._times.append(now)

    def _as_input(
        self, body: bytes, headers: Mapping[str, str]
    ) -> tuple[str, dict[str, Any]] | None:
        text = decode(body, "The body")
        if self._kind != "message":
            notice = notices.read(self._kind, text)
            return notice and (notices.KIND, {"sender": self._name, **notice._asdict()})
        if not 0 < len(key := headers.get("webhook-id", "")) <= _LONGEST_ID:
            raise BadInput(f"webhook-id must have 1 to {_LONGEST_ID} characters.")
        if not (words := _words(text).strip()):
            raise BadInput("The message is empty.")
        words = clip(self._society.scrubber.text(words), _MESSAGE_TOKENS)
        return items.WEBHOOK, {"sender": self._name, "key": key, "text": words}


def _words(body: str) -> str:
    """The `text` of a JSON object that has one, or else the body as it is."""
    try:
        text = json.loads(body)["text"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return body
    return text if isinstance(text, str) else body
