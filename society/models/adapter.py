"""What every adapter does alike: one attempt over HTTP, and a careful reading of the answer."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Generic, Self, TypeAlias, TypeVar

import anyio
import httpx2
import pydantic_core

from actors.real_clock import RealClock
from habitat.model.price import Usage
from habitat.model.protocol import (
    Concession,
    Fault,
    ModelError,
    Reply,
    Request,
    Schema,
    Stop,
    Turn,
    Wait,
)
from habitat.secrets import SHORTEST
from habitat.settings.models import ModelConfig
from habitat.text import storable
from society.models import faults
from society.models.concessions import conceded, cures
from society.models.half_price import HalfPrice, NotServed
from society.models.reading import counted, understood

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic
    from openai import AsyncOpenAI

Json: TypeAlias = dict[str, Any]
Sdk = TypeVar("Sdk")

NO_KEY = "none"
"""Given to an SDK so that it looks for no key of its own. It is never sent."""

_OPTIONS: Any = {"headers": {}, "params": {}, "max_retries": 0, "timeout": None}
"""For each that is left out, an SDK makes a deep copy of its default."""
_MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, RecursionError)
_CURABLE = (Fault.REJECTED, Fault.NO_SUCH_MODEL, Fault.RETRY_LATER)


class Failed(Exception):
    """Raised by `read` for an answer that is an error, though it came as a 200."""

    def __init__(self, error: object, usage: Usage | None = None) -> None:
        self.error = error
        self.usage = usage


class Adapter(ABC, Generic[Sdk]):
    """A Model on a vendor's SDK. It does nothing until entered."""

    def __init__(
        self,
        config: ModelConfig,
        key: str | None,
        wall: RealClock,
        secret_headers: Mapping[str, str] | None = None,
    ) -> None:
        self.config = config
        self._key = key
        self._wall = wall
        self._secret_headers = dict(secret_headers or {})
        self._half_price = HalfPrice(wall)

    @abstractmethod
    def connect(self, http: httpx2.AsyncClient) -> Sdk:
        """Import the SDK and make its client, with no retries. This runs in a thread."""

    def shown_schema(self, request: Request) -> Schema | None:
        """The schema as the server will enforce it, if the prompt is to show it too."""
        return None

    def credentials(self, key: str) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"}

    @abstractmethod
    def write(self, request: Request) -> Json:
        """The arguments of the SDK's call."""

    def mark_for_cache(self, sent: Json, request: Request) -> None:
        """Add cache marks to what `write` gave. It is called once for each attempt."""

    def extended(self, sent: Json, extra: Json) -> Json:
        """With more fields in the body. The SDK would replace a table that it has, not merge it."""
        own = {key: sent[key] for key in extra if key in sent}
        return merged(sent, {"extra_body": merged(own, extra)})

    def sampling_set(self, request: Request) -> Json:
        """What the config says of sampling."""
        given = {"temperature": self.config.temperature, "top_p": self.config.top_p}
        is_taken = Concession.OWN_SAMPLING not in request.concessions
        return {key: value for key, value in given.items() if value is not None and is_taken}

    @abstractmethod
    async def send(self, sdk: Sdk, arguments: Json) -> str | bytes:
        """The answer's body, unparsed: the SDKs' own parsing passes over what is missing."""

    async def send_at_half_price(self, sdk: Sdk, arguments: Json, wait: Wait) -> str | bytes:
        """Like `send`, or raise NotServed."""
        raise NotServed(is_busy=False)

    def says_half_price(self, answer: Json) -> bool:
        return False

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
        asked, sent = self._written(request)
        meant = request
        if request.concessions:  # They may have lowered its limit on output.
            meant = replace(asked, tools=request.tools, schema=request.schema, turns=request.turns)
        self.mark_for_cache(sent, asked)
        try:
            body = await self._send_cheaply(sent, request.wait)
        except Exception as error:
            if (response := _response_in(error)) is not None:
                return self._refused(response, request, meant)
            if failure := self._failure(error):
                raise failure from None  # The SDK's error holds the request, and so the key.
            raise
        try:
            return understood(counted(self._read(json.loads(body), sent), asked), meant)
        except Failed as failed:
            if failed.usage and failed.usage.output:
                why = storable(self._unkeyed(str(failed.error))[:300])
                raise ModelError(Fault.UNKNOWN, f"The server broke off its reply: {why}") from None
            if status := faults.status_within(failed.error):
                within = httpx2.Response(status, text=json.dumps({"error": failed.error}))
                return self._refused(within, request, meant)
        except _MISSHAPEN:
            pass
        text = body.decode(errors="replace") if isinstance(body, bytes) else body
        start = storable(self._unkeyed(text)[:200])
        raise ModelError(Fault.UNKNOWN, f"The answer is garbled: {start!r}")

    async def _send_cheaply(self, sent: Json, wait: Wait) -> str | bytes:
        """What the half-price tier refuses is free, so the two sendings are one billed attempt."""
        tier, is_in_doubt = self._half_price, False
        if tier.is_for(wait):
            try:
                return await self._try_half_price(sent, wait)
            except NotServed as refusal:
                is_in_doubt = not refusal.is_busy
                if refusal.is_busy:
                    tier.was_busy()
        began = self._wall.now()
        body = await self.send(self._sdk, sent)
        tier.standard_took(self._wall.now() - began)
        if is_in_doubt:  # The request was good.
            tier.is_missing()
        return body

    async def _try_half_price(self, sent: Json, wait: Wait) -> str | bytes:
        began = self._wall.now()
        try:
            return await self.send_at_half_price(self._sdk, sent, wait)
        except NotServed:
            raise
        except BaseException as error:
            if (response := _response_in(error)) is not None:
                status, headers = response.status_code, response.headers
                fault = faults.classify(status, headers, response.text, began).fault
                if fault is not Fault.UNKNOWN:
                    raise NotServed(is_busy=fault is Fault.RETRY_LATER) from None
            self._half_price.was_busy()  # It may have been billed. Let the next try go elsewhere.
            raise
        finally:
            self._half_price.took(self._wall.now() - began, wait)

    def _written(self, request: Request) -> tuple[Request, Json]:
        asked = conceded(request, shown=self.shown_schema(request))
        sent, extra = self.write(asked), self.config.extra_body
        return asked, self.extended(sent, extra) if extra else sent

    def _read(self, answer: Any, sent: Json) -> Reply:
        answer = answer[0] if isinstance(answer, list) else answer
        error = answer if answer.get("object") == "error" else answer.get("error")
        try:
            reply = self.read(answer, sent)
        except _MISSHAPEN:
            if error:
                raise Failed(error) from None
            raise
        # A tier that `extra_body` picks is priced by the config.
        if reply.usage and self.config.tier_used != "standard" and self.says_half_price(answer):
            return replace(reply, usage=replace(reply.usage, half_price=True))
        return reply

    def _refused(self, response: httpx2.Response, request: Request, meant: Request) -> Reply:
        """Raises ModelError, unless the model did answer and the server could not parse that."""
        status, body = response.status_code, self._unkeyed(response.text)
        if found := faults.miswritten(status, body):
            return understood(Reply(found[0], (), Usage(0, 0), Stop.INVALID, found[1]), meant)
        error = faults.classify(status, response.headers, body, self._wall.now())
        # A model's name may hold any word, such as "thinking".
        name = re.escape((self.config.model or "").lower())
        words = re.sub(rf"(?<!\w){name}(?![\w])", "model", body[:20_000].lower())
        # Otherwise it is the prompt that must shrink.
        is_reply_large = request.billable_tokens > request.size_bytes // 4
        for cure in cures(status, words):
            is_of_size = error.fault is Fault.TOO_LONG and cure is Concession.SHORT_REPLIES
            is_of_size &= is_reply_large
            if (error.fault in _CURABLE or is_of_size) and self._changes(request, cure):
                raise ModelError(Fault.REJECTED, str(error), concession=cure) from None
        raise error from None

    def _changes(self, request: Request, cure: Concession) -> bool:
        """Whether the request would be another with it."""

        def sent_with(*more: Concession) -> Json:
            return self._written(replace(request, concessions=request.concessions | {*more}))[1]

        if cure is Concession.JSON_OBJECT and sent_with(cure) == sent_with(
            Concession.SCHEMA_IN_PROMPT
        ):
            return False  # The protocol has no such mode.
        return sent_with(cure) != sent_with()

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
        from society.models.http_client import HttpClient

        credentials = self.credentials(self._key) if self._key else {}
        headers = credentials | self.config.extra_headers | self._secret_headers
        return HttpClient(self.config.address, headers)

    def _failure(self, error: Exception) -> ModelError | None:
        address = self.config.address
        for cause in _causes(error):
            why = self._unkeyed(str(cause)) or type(cause).__name__
            if isinstance(cause, httpx2.ConnectError):
                return ModelError(Fault.RETRY_LATER, f"Cannot reach {address}: {why}")
            if isinstance(cause, httpx2.HTTPError | OSError | json.JSONDecodeError):
                return ModelError(Fault.UNKNOWN, f"No whole answer came from {address}: {why}")
        return None

    def _unkeyed(self, text: str) -> str:
        """Before a message is shortened, since half a key would no longer be recognised."""
        for secret in (self._key or "", *self._secret_headers.values()):
            text = text.replace(secret, "[key]") if len(secret) >= SHORTEST else text
        return text


def body_of(arguments: Json) -> Json:
    """Return the body that an SDK makes of a call's arguments."""
    own = {key: value for key, value in arguments.items() if key != "extra_body"}
    return {**own, **arguments.get("extra_body", {})}


async def post(sdk: "AsyncOpenAI | AsyncAnthropic", path: str, arguments: Json) -> bytes:
    """Send plain JSON as it is. The SDKs' typed methods would first walk through all of it."""
    content = pydantic_core.to_json(body_of(arguments))
    url = str(sdk.base_url).rstrip("/") + path  # It is slow to join them itself.
    answer = await sdk.post(url, cast_to=httpx2.Response, content=content, options=_OPTIONS)
    return answer.content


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


def merged(base: Json, extra: Json) -> Json:
    """Tables are merged at every depth. Otherwise `extra` wins."""
    both = {
        key: merged(base[key], value)
        for key, value in extra.items()
        if isinstance(value, dict) and isinstance(base.get(key), dict)
    }
    return base | extra | both


def _response_in(error: BaseException) -> httpx2.Response | None:
    for cause in _causes(error):
        response = getattr(cause, "response", None)
        if isinstance(response, httpx2.Response) and not response.is_success:
            return response
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__
