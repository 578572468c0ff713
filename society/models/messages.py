"""Anthropic's Messages API."""

import hashlib
import json
import re
from functools import cached_property
from typing import TYPE_CHECKING

import httpx2

from habitat.model.price import Usage
from habitat.model.protocol import Concession, Reply, Request, Stop, Turn, Wait, render
from society.models import batches, caching, thinking
from society.models.adapter import NO_KEY, Adapter, Failed, Json, body_of, count, post
from society.models.concessions import takes_schema
from society.models.reading import is_failure, stop_for, tool_calls
from society.models.schemas import ANTHROPIC

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

_THOUGHTS = ("thinking", "redacted_thinking")
_BREAKPOINT = "cache_control"
_SHORT, _LONG = caching.ANTHROPICS
_CONTROLS = {_SHORT: {"type": "ephemeral"}, _LONG: {"type": "ephemeral", "ttl": "1h"}}


class Messages(Adapter["AsyncAnthropic"]):
    def connect(self, http: httpx2.AsyncClient) -> "AsyncAnthropic":
        from anthropic import AsyncAnthropic

        sdk = AsyncAnthropic(
            api_key=NO_KEY,
            base_url=self.config.address,
            max_retries=0,
            timeout=None,
            http_client=http,
            open_telemetry=False,
        )
        _ = sdk.messages  # Its modules load on first use.
        return sdk

    def credentials(self, key: str) -> dict[str, str]:
        return {"x-api-key": key}

    def write(self, request: Request) -> Json:
        parts = caching.opening_parts(request) if self.config.cache else [request.opening]
        sent: Json = {
            "model": self.config.model,
            "max_tokens": request.billable_tokens,
            "messages": [{"role": "user", "content": [b for part in parts for b in _text(part)]}],
        }
        if Concession.NO_TIER not in request.concessions:
            sent["service_tier"] = "standard_only"
        if system := [text for block in request.stable for text in _text(render((block,)))]:
            sent["system"] = system
        if request.tools:
            sent["tools"] = [
                {"name": t.name, "description": t.description, "input_schema": t.parameters}
                for t in request.listed_tools
            ]
        for turn in request.turns:
            _append(sent["messages"], "assistant", self._said(turn, sent))
            _append(sent["messages"], "user", _answer(turn))
        self._set_thinking(sent, request)
        if request.schema is not None and takes_schema(request) and not request.is_schema_loose:
            shape = {"type": "json_schema", "schema": ANTHROPIC.rewrite(request.schema)}
            sent.setdefault("output_config", {})["format"] = shape
        return self.extended(sent, given) if (given := self.sampling_set(request)) else sent

    @cached_property
    def _planner(self) -> caching.CachePlanner:
        return caching.CachePlanner([_SHORT, _LONG], self._wall)

    def mark_for_cache(self, sent: Json, request: Request) -> None:
        """At most four are allowed. The vendor itself looks back for the last request's."""
        if not self.config.cache:
            return
        marks, system = self._planner.plan(request), sent.get("system", [])
        places = [(system[0], marks.shared), (system[-1], marks.system)] if system else []
        places += [(sent["messages"][0]["content"][part], _SHORT) for part in marks.record[-1:]]
        if caching.goes_on(request):
            places.append((sent["messages"][-1]["content"][-1], _SHORT))
        for block, lifetime in places:
            if lifetime:
                block.setdefault(_BREAKPOINT, _CONTROLS[lifetime])

    async def send_at_half_price(self, sdk: "AsyncAnthropic", arguments: Json, wait: Wait) -> str:
        return await batches.send(sdk, body_of(arguments), wait, self._wall)

    def says_half_price(self, answer: Json) -> bool:
        return bool(answer["usage"].get("service_tier") == "batch")

    async def send(self, sdk: "AsyncAnthropic", arguments: Json) -> bytes:
        return await post(sdk, "/v1/messages", arguments)

    def read(self, answer: Json, sent: Json) -> Reply:
        blocks, reason = answer["content"], answer.get("stop_reason")
        usage, stop = usage_of(answer.get("usage")), stop_for(reason)
        if is_failure(reason):
            raise Failed(f"The reply ended in {reason}.", usage)
        if isinstance(blocks, str):
            blocks = _text(blocks)
        why = (answer.get("stop_details") or {}).get("explanation")
        uses = [block for block in blocks if block["type"] == "tool_use"]
        layout = [{"type": "tool_use"} if block in uses else block for block in blocks]
        thought = any(block["type"] in _THOUGHTS for block in blocks)
        return Reply(
            text="".join(block["text"] or "" for block in blocks if block["type"] == "text"),
            calls=tool_calls((use.get("id"), use["name"], use.get("input")) for use in uses),
            usage=usage,
            stop=stop,
            detail="" if stop is Stop.DONE else f"{reason}: {why}" if why else str(reason),
            echo=self.echo(after=_digest(sent), layout=layout) if thought else None,
        )

    def _said(self, turn: Turn, sent: Json) -> list[Json]:
        uses = [
            {"type": "tool_use", "id": _id(c.id), "name": c.name, "input": json.loads(c.arguments)}
            for c in turn.reply.calls
        ]
        echo = self.echoed(turn)
        # A signature holds only after what it first followed.
        if not echo or echo.get("after") != _digest(sent):
            return [*_text(turn.reply.text), *uses]
        blocks = []
        for block in echo["layout"]:
            if block["type"] in _THOUGHTS:
                blocks.append(block)
            elif block["type"] == "text":
                blocks += _text(block["text"])
            elif block["type"] == "tool_use" and uses:
                blocks.append(uses.pop(0))
        return blocks + uses

    def _set_thinking(self, sent: Json, request: Request) -> None:
        match thinking.asked(self.config, request):
            case "off":
                sent["thinking"] = {"type": thinking.takes(self.config).off}
            case str(effort):
                sent["thinking"] = {"type": "adaptive"}
                sent["output_config"] = {"effort": effort}
            case int(budget):
                said = [m["content"] for m in sent["messages"] if m["role"] == "assistant"]
                if not said or said[0][0]["type"] in _THOUGHTS:
                    sent["thinking"] = {"type": "enabled", "budget_tokens": budget}


def _text(text: str) -> list[Json]:
    """An empty block is refused."""
    return [{"type": "text", "text": text}] if text.strip() else []


def _id(call_id: str) -> str:
    """Another provider's ids may hold characters that are refused here."""
    return re.sub(r"[^A-Za-z0-9_-]", lambda found: f"_{ord(found[0]):x}", call_id)


def _answer(turn: Turn) -> list[Json]:
    results = [
        {
            "type": "tool_result",
            "tool_use_id": _id(result.call_id),
            "content": result.text or ("Failed." if result.failed else "Done."),
            "is_error": result.failed,
        }
        for result in turn.results
    ]
    return [*results, *_text(turn.remark)] or _text("Go on.")


def _append(messages: list[Json], role: str, blocks: list[Json]) -> None:
    if messages[-1]["role"] == role:
        messages[-1]["content"] += blocks
    elif blocks:
        messages.append({"role": role, "content": blocks})


def _digest(sent: Json) -> str:
    """Of all that the model has read so far."""
    blocks = [*sent.get("system", ()), *(b for m in sent["messages"] for b in m["content"])]
    unmarked = [{k: v for k, v in block.items() if k != _BREAKPOINT} for block in blocks]
    text = json.dumps([sent.get("tools"), unmarked], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def usage_of(usage: Json | None) -> Usage | None:
    if not usage or usage.get("output_tokens") is None:
        return None
    long = count(usage, "cache_creation", "ephemeral_1h_input_tokens")
    return Usage(
        fresh=count(usage, "input_tokens"),
        output=count(usage, "output_tokens"),
        cache_read=count(usage, "cache_read_input_tokens"),
        cache_write=max(count(usage, "cache_creation_input_tokens") - long, 0),
        cache_write_long=long,
    )
