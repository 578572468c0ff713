"""What a request of an outside mind may cost, and what its reply says that it did."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from actors.time import Instant
from habitat.errors import BadInput
from habitat.model.price import Price, Usage
from habitat.sandbox import attachments
from habitat.settings.models import VENDORS, ModelConfig
from habitat.text import to_json
from society.models import chat, messages, responses
from society.models.prices import pricing

USAGE_OF = {
    "/v1/messages": messages.usage_of,
    "/v1/responses": responses.usage_of,
    "/v1/responses/compact": responses.usage_of,
    "/v1/chat/completions": chat.usage_of,
}
"""By the routes that are billed."""

_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens")
_LONGEST_REPLY = 128_000
_LONGEST_CONTEXT = 1_000_000
_MARGIN = 1_000
"""Providers add words of their own about tools."""
_PICTURE = 50_000
"""In tokens. A picture of a few bytes can have millions of pixels."""
_KEPT_BY_THE_PROVIDER = ("previous_response_id", "conversation", "prompt")
_USUAL_TIERS = (None, "auto", "default", "standard", "standard_only", "flex")


class Quote(NamedTuple):
    model: str
    price: Price
    output_tokens: int
    worst: int


def quote(body: bytes, base_url: str, tables: Mapping[str, ModelConfig], now: Instant) -> Quote:
    """For a JSON object. Raises BadInput if there is no telling what it may cost."""
    request = json.loads(body)
    model = request.get("model")
    if not (isinstance(model, str) and model.strip() and model.isprintable() and len(model) < 200):
        raise BadInput("The request names no model, so it has no price.")
    is_dearer = any(request.get(key) not in _USUAL_TIERS for key in ("service_tier", "speed"))
    for table in _tables_for(model, base_url, tables):
        if is_dearer and None in (table.input_price, table.output_price):
            continue
        with suppress(BadInput):
            price_at, context = pricing(model, table)
            break
    else:
        raise BadInput(
            f"The model {model!r} has no known price{' at that tier' * is_dearer}. Under [models] "
            "in society.toml, add this, with its own dollars per million tokens: "
            f"{to_json(model)} = {{ base_url = {to_json(base_url)}, model = {to_json(model)}, "
            'api_key_env = "", input_price = "3", output_price = "15" }'
        )
    limits = [limit for key in _LIMITS if (limit := _count(request, key))]
    output = max(limits, default=_LONGEST_REPLY) * (_count(request, "n") or 1)
    read = len(body) + _MARGIN
    longest = max(read, context or table.context_tokens or _LONGEST_CONTEXT)
    for attachment in attachments.in_request(request):
        read = min(read + _PICTURE, longest) if attachment.is_picture else longest
    if any(request.get(key) for key in _KEPT_BY_THE_PROVIDER):
        read = longest
    price = price_at(now)
    return Quote(model, price, output, price.worst_micro_usd(read, output))


def _count(request: Mapping[str, Any], key: str) -> int | None:
    value = request.get(key)
    if value is not None and not (type(value) is int and 0 < value < 2**24):
        raise BadInput(f"The request's {key} is not a count, so it has no price.")
    return value


def _tables_for(
    model: str, base_url: str, tables: Mapping[str, ModelConfig]
) -> Iterator[ModelConfig]:
    """The operator's, those of this server first; then the list, for this server or a vendor."""
    server = base_url.rstrip("/").removesuffix("/v1")
    named = [table for table in tables.values() if table.has_server and table.model == model]
    yield from sorted(named, key=lambda table: table.address.removesuffix("/v1") != server)
    yield ModelConfig(model=model, base_url=f"{server}/v1", api_key_env="")
    for vendor in VENDORS:
        yield ModelConfig.model_validate({"provider": vendor, "model": model})


def usage_in(path: str, reply: bytes, *, is_whole: bool) -> Usage | None:
    """The final count of a plain or streamed reply, if it came that far and has one."""
    try:
        if reply.lstrip().startswith(b"{"):
            counts = json.loads(reply).get("usage")
        else:
            counts = _streamed(reply, is_whole=is_whole)
        usage = USAGE_OF[path](counts)
    except (ValueError, TypeError, AttributeError, RecursionError):
        return None
    return usage if usage and usage.input else None


def _streamed(reply: bytes, *, is_whole: bool) -> dict[str, Any] | None:
    """Counts are running totals, and an event may leave out those that have not changed."""
    counts: dict[str, Any] = {}
    is_final = False
    for line in reply.splitlines():
        data = line[len(b"data:") :].strip() if line.startswith(b"data:") else b""
        is_final |= data == b"[DONE]"
        if b'"usage"' in data:
            event = json.loads(data)
            holders = event, event.get("message"), event.get("response"), *event.get("choices", ())
            for found in filter(None, (holder.get("usage") for holder in holders if holder)):
                counts |= {key: value for key, value in found.items() if value is not None}
                is_final |= event.get("type") == "message_delta" or "response" in event
                is_final |= is_whole and "choices" in event
    return counts if is_final else None
