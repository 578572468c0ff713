"""An outside mind's one way out: to its provider's model, with the key added on our side."""

import json
import re
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from habitat import secrets
from habitat.sandbox import attachments, declared_tools
from habitat.sandbox.http import Exchange
from habitat.text import to_json

if TYPE_CHECKING:
    import httpx2

MAX_BODY = 32_000_000
_MASK = secrets.REDACTED.encode()
# The key may also open files, batches and billing. A mind gets only the model.
_REPLIES = ("/v1/messages", "/v1/responses", "/v1/chat/completions")
_ROUTES = {
    *(("POST", path) for path in _REPLIES),
    ("POST", "/v1/messages/count_tokens"),
    ("POST", "/v1/responses/compact"),
    ("GET", "/v1/models"),
}
_HEADERS_OUT = re.compile(
    r"accept|content-type|user-agent|originator|session.id|openai-beta"
    r"|anthropic-(beta|version)|x-app|x-(stainless|codex|claude-code|msh)-.*"
)
_HEADERS_BACK = re.compile(r"content-type|retry-after.*|x-should-retry|.*request-id|.*ratelimit.*")


@dataclass(frozen=True, slots=True)
class Upstream:
    base_url: str
    """With or without its /v1."""
    key: str | None = field(repr=False)


@dataclass(slots=True)
class RequestProgress:
    """How far a request has come, for whoever pays for it."""

    has_left: bool = False
    status: int | None = None
    heard: bytearray = field(default_factory=bytearray)
    is_whole: bool = False


class Proxy:
    """`toll` is given each request with the means to send it, and `permit` has the last word.

    Either may return a reason to refuse it.
    """

    def __init__(
        self,
        provider: Upstream,
        client: "httpx2.AsyncClient",
        permit: Callable[[Exchange], Awaitable[str | None]],
        toll: Callable[
            [Exchange, Callable[[RequestProgress], Awaitable[None]]], Awaitable[str | None]
        ],
    ) -> None:
        self._permit, self._toll = permit, toll
        self._provider = provider
        self._client = client
        self.trouble: str | None = None
        """What went wrong with the latest request, if anything did."""

    async def answer(self, exchange: Exchange) -> None:
        if why := _objection(exchange) or await self._toll(exchange, partial(self._send, exchange)):
            await _refuse(exchange, 403, why)

    async def _send(self, exchange: Exchange, passage: RequestProgress) -> None:
        import httpx2

        if why := await self._permit(exchange):
            await _refuse(exchange, 403, why)
            return
        provider = self._provider
        headers = {k: v for k, v in exchange.headers.items() if _passes(_HEADERS_OUT, k, v)}
        if provider.key and "x-api-key" in exchange.headers:  # Wherever it put its placeholder.
            headers["x-api-key"] = provider.key
        elif provider.key:
            headers["authorization"] = f"Bearer {provider.key}"
        url = provider.base_url.rstrip("/").removesuffix("/v1") + exchange.target
        begun, passage.has_left = False, True
        try:
            async with self._client.stream(
                exchange.method, url, headers=headers, content=exchange.body, follow_redirects=False
            ) as response:
                status = passage.status = response.status_code
                if exchange.path in _REPLIES:  # A provider may well lack the other routes.
                    self.trouble = None if status < 300 else f"the provider answered {status}"
                if status == 401:  # Providers quote parts of a key that they reject.
                    await _refuse(exchange, 401, "The provider rejected the operator's key.")
                    return
                begun = True
                await self._relay(response, exchange, passage)
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.InvalidURL):
                passage.has_left = False
            # Only the kind of error is told: its text may hold a header.
            self.trouble = f"the provider could not be reached ({type(error).__name__})"
            if not begun:  # Otherwise the reply is left unfinished, so that it reads as broken.
                await _refuse(exchange, 502, f"The request failed: {self.trouble}.")

    async def _relay(
        self, response: "httpx2.Response", exchange: Exchange, passage: RequestProgress
    ) -> None:
        spellings = _spellings(self._provider.key)
        await exchange.begin(
            response.status_code,
            [
                (name, value)
                for name, value in response.headers.items()
                if _passes(_HEADERS_BACK, name, value)
                and not any(key.lower() in f"{name}{value}".lower().encode() for key in spellings)
            ],
        )
        redactor = Redactor(spellings)
        async for chunk in response.aiter_bytes():
            passage.heard += chunk[: 2 * MAX_BODY - len(passage.heard)]
            await exchange.send(redactor.feed(chunk))
            if exchange.abandoned:
                return
        passage.is_whole = len(passage.heard) < 2 * MAX_BODY
        await exchange.send(redactor.rest())
        await exchange.finish()


class Redactor:
    """Masks secrets in a stream, however it is cut. It holds back only what might begin one."""

    def __init__(self, hidden: Iterable[bytes]) -> None:
        self._secrets = sorted(hidden, key=len, reverse=True)
        self._held = b""

    def feed(self, chunk: bytes) -> bytes:
        data = self._held + chunk
        for secret in self._secrets:
            data = data.replace(secret, _MASK)
        longest = len(self._secrets[0]) if self._secrets else 0
        safe = next(
            (
                start
                for start in range(max(len(data) - longest, 0), len(data))
                if any(secret.startswith(data[start:]) for secret in self._secrets)
            ),
            len(data),
        )
        self._held = data[safe:]
        return data[:safe]

    def rest(self) -> bytes:
        return self._held


def new_client() -> "httpx2.AsyncClient":
    import httpx2

    return httpx2.AsyncClient(timeout=httpx2.Timeout(600, connect=10))


def _spellings(key: str | None) -> set[bytes]:
    if key is None or len(key) < secrets.SHORTEST:
        return set()
    return {form.encode() for form in (*secrets.forms(key), key.replace("/", r"\/"))}


def _passes(allowed: re.Pattern[str], name: str, value: str) -> bool:
    return bool(allowed.fullmatch(name)) and value.isascii() and value.isprintable()


def _objection(exchange: Exchange) -> str | None:
    if (exchange.method, exchange.path) not in _ROUTES:
        return "Only the provider's model can be reached from here."
    if exchange.method == "GET":
        return None
    try:
        request = json.loads(exchange.body, object_pairs_hook=_without_repeats)
        if not isinstance(request, dict):
            raise TypeError(type(request))
        tool = declared_tools.refused(request)
        is_remote = any(each.is_remote for each in attachments.in_request(request))
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError):
        return "The request is not JSON of the kind that a model takes."
    if is_remote:
        return "A picture or a document must be sent whole, and not by its address or id."
    if tool is None:
        return None
    return (
        f"{tool[:60]!r} is not available here. Tools that the provider runs, such as web search, "
        "could reach the internet."
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a key that is given twice, the provider might read the value that was not checked."""
    if len(whole := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return whole


async def _refuse(exchange: Exchange, status: int, message: str) -> None:
    error = {"type": "error", "error": {"type": "proxy_error", "message": message}}
    await exchange.reply(status, "application/json", to_json(error).encode())
