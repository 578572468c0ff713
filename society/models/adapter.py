"""What every adapter does alike: one attempt over HTTP, and a careful reading of the answer."""

import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import replace
from typing import Any, Generic, Self, TypeAlias, TypeVar

import anyio
import httpx2

from actors.real_clock import RealClock
from habitat.model import Fault, ModelError, Reply, Request, Stop, ToolCall, Turn
from habitat.text import storable, to_json
from society.config.models import ModelConfig, is_loopback
from society.models.faults import classify
from society.models.schemas import without_nulls

Json: TypeAlias = dict[str, Any]
Sdk = TypeVar("Sdk")

MAX_REPLY_BYTES = 16 * 2**20
NO_KEY = "none"
"""Given to an SDK so that it looks for no key of its own. It is never sent."""

_CONNECT_SECONDS = 10
_SDK_HEADERS = {"host", "accept", "user-agent", "anthropic-version", "x-stainless-raw-response"}
_BODY_HEADERS = {"content-type", "content-length", "transfer-encoding"}
_NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError)
_MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, RecursionError)


class Adapter(ABC, Generic[Sdk]):
    """A Model on a vendor's SDK. It does nothing until entered."""

    def __init__(self, config: ModelConfig, key: str | None, wall: RealClock) -> None:
        self.config = config
        self._key = key
        self._wall = wall

    @abstractmethod
    def connect(self, http: httpx2.AsyncClient) -> Sdk:
        """Import the SDK and make its client, with no retries. This runs in a thread."""

    def credentials(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"}

    @abstractmethod
    def write(self, request: Request) -> Json:
        """The arguments of the SDK's call."""

    @abstractmethod
    async def send(self, sdk: Sdk, arguments: Json) -> str | bytes:
        """The answer's body, unparsed: the SDKs' own parsing passes over what is missing."""

    @abstractmethod
    def read(self, answer: Json, sent: Json) -> Reply: ...

    async def __aenter__(self) -> Self:
        self._http = await anyio.to_thread.run_sync(self._http_client)
        self._sdk = await anyio.to_thread.run_sync(self.connect, self._http)
        return self

    async def __aexit__(self, *_: object) -> None:
        with anyio.CancelScope(shield=True):
            await self._http.aclose()

    async def reply(self, request: Request) -> Reply:
        sent = self.write(request)
        try:
            body = await self.send(self._sdk, sent)
        except Exception as error:
            if failure := self._failure(error):
                raise failure from None  # The SDK's error holds the request, and so the key.
            raise
        try:
            return _checked(self.read(json.loads(body), sent), request)
        except _MISSHAPEN:
            text = body.decode(errors="replace") if isinstance(body, bytes) else body
            start = storable(self._unkeyed(text)[:200])
            raise ModelError(Fault.UNKNOWN, f"The answer is garbled: {start!r}") from None

    def echo(self, **held: object) -> Json:
        return {"for": self._echo_owner, **held}

    def echoed(self, turn: Turn) -> Json:
        """Empty if the turn was another model's, whose signatures this one would refuse."""
        echo = turn.reply.echo
        return echo if isinstance(echo, dict) and echo.get("for") == self._echo_owner else {}

    @property
    def _echo_owner(self) -> str:
        return f"{self.config.provider}:{self.config.model}"

    def _http_client(self) -> httpx2.AsyncClient:
        return httpx2.AsyncClient(
            # A kept connection that has gone stale fails like a call that may have been billed.
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
            trust_env=not is_loopback(self.config.address),
            event_hooks={"request": [self._stamp], "response": [limit_size]},
        )

    async def _stamp(self, request: httpx2.Request) -> None:
        """SDKs take headers from the environment, some of which choose the account to bill."""
        for name in set(request.headers) - _SDK_HEADERS - _BODY_HEADERS:
            del request.headers[name]
        request.headers["host"] = request.url.netloc.decode()
        request.headers.update(self.credentials(self._key) if self._key else {})
        request.extensions["timeout"] = httpx2.Timeout(None, connect=_CONNECT_SECONDS).as_dict()

    def _failure(self, error: Exception) -> ModelError | None:
        address = self.config.address
        for cause in _causes(error):
            response = getattr(cause, "response", None)
            if isinstance(response, httpx2.Response) and not response.is_success:
                body = self._unkeyed(response.text)
                return classify(response.status_code, response.headers, body, self._wall.now())
            why = self._unkeyed(str(cause)) or type(cause).__name__
            if isinstance(cause, _NEVER_SENT):
                return ModelError(Fault.RETRY_LATER, f"Cannot reach {address}: {why}")
            if isinstance(cause, httpx2.HTTPError | OSError | json.JSONDecodeError):
                return ModelError(Fault.UNKNOWN, f"No whole answer came from {address}: {why}")
        return None

    def _unkeyed(self, text: str) -> str:
        """Before a message is shortened, since half a key would no longer be recognised."""
        return text.replace(self._key, "[key]") if self._key and len(self._key) >= 8 else text


def count(usage: Json | None, *path: str) -> int:
    """A count of tokens within `usage`, or zero if it is absent."""
    found: Any = usage
    for key in path:
        found = (found or {}).get(key)
    if found is None:
        return 0
    if not 0 <= found < 2**31 or found != int(found):
        raise ValueError(found)
    return int(found)


def tool_calls(found: Iterable[tuple[Any, Any, Any]]) -> tuple[ToolCall, ...]:
    """From (id, name, arguments), the last being JSON text or its value."""
    return tuple(
        ToolCall(str(id or ""), str(name or ""), _json_text(arguments))
        for id, name, arguments in found
    )


def _json_text(arguments: object) -> str:
    if isinstance(arguments, str):
        return arguments.strip() or "{}"
    return "{}" if arguments is None else json.dumps(arguments, ensure_ascii=False)


def _checked(reply: Reply, request: Request) -> Reply:
    reply = replace(reply, text=storable(reply.text), detail=storable(reply.detail))
    if (usage := reply.usage) and not (
        usage.input and (usage.output or not (reply.text or reply.calls))
    ):
        reply = replace(reply, usage=None)  # Words went by, so the server does not count them.
    if reply.stop is not Stop.DONE:
        return replace(reply, calls=(), echo=None)  # Whole calls may be half of a plan.
    if request.schema is not None:
        try:
            value = without_nulls(json.loads(_unfenced(reply.text)), request.schema)
            return replace(reply, text=storable(to_json(value)), calls=())
        except (ValueError, RecursionError):
            return Reply(reply.text, (), reply.usage, Stop.INVALID, "the reply is not JSON")
    return replace(reply, calls=tuple(_distinct(reply.calls, request)))


def _unfenced(text: str) -> str:
    return text.strip().removeprefix("```json").strip("`")


def _distinct(calls: tuple[ToolCall, ...], request: Request) -> Iterator[ToolCall]:
    """Some servers give no ids, or the same ones in every reply."""
    taken = {call.id for turn in request.turns for call in turn.reply.calls} | {""}
    for call in calls:
        id, serial = storable(call.id), len(taken)
        while id in taken:
            id, serial = f"call_{serial}", serial + 1
        taken.add(id)
        yield ToolCall(id, storable(call.name), storable(call.arguments))


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


async def limit_size(response: httpx2.Response) -> None:
    assert isinstance(response.stream, httpx2.AsyncByteStream)
    response.stream = _Limited(response.stream)


class _Limited(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream) -> None:
        self._stream = stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        size = 0
        async for chunk in self._stream:
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise httpx2.ReadError(f"it is larger than the limit of {MAX_REPLY_BYTES:,} bytes")
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()
