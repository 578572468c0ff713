"""OpenAI's Responses API, with nothing stored on their side."""

import hashlib
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import httpx2

from actors.time import MINUTE
from habitat.model.price import Usage
from habitat.model.protocol import Concession, Reply, Request, Stop, Turn, Wait, render
from society.models import caching, thinking
from society.models.adapter import Adapter, Failed, Json, count, post
from society.models.chat import openai_client, openai_effort
from society.models.concessions import takes_json_mode, takes_schema
from society.models.reading import is_failure, stop_for, tool_calls
from society.models.schemas import OPENAI

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_LIFETIME = caching.Lifetime(30 * MINUTE, 1.25)
_VERSION = re.compile(r"gpt-(\d+)(?:\.(\d+))?")
_FIRST_WITH_BREAKPOINTS = (5, 6)


class Responses(Adapter["AsyncOpenAI"]):
    def connect(self, http: httpx2.AsyncClient) -> "AsyncOpenAI":
        return openai_client(self.config.address, http)

    def write(self, request: Request) -> Json:
        items: list[Json] = [{"role": "user", "content": request.opening}]
        for turn in request.turns:
            items += self._items(turn)
        sent: Json = {
            "model": self.config.model,
            "input": items,
            "max_output_tokens": request.billable_tokens,
            "store": False,
            **self.sampling_set(request),
        }
        if Concession.NO_TIER not in request.concessions:
            sent["service_tier"] = "default"
        if request.system:
            sent["instructions"] = request.system
        if request.tools:
            sent["tools"] = [
                {
                    "type": "function",
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": tool.parameters,
                    "strict": False,  # An outside tool's schema may be beyond the strict dialect.
                }
                for tool in request.listed_tools
            ]
        if request.schema is not None and takes_schema(request) and not request.is_schema_loose:
            shape = {"name": "reply", "schema": OPENAI.rewrite(request.schema), "strict": True}
            sent["text"] = {"format": {"type": "json_schema", **shape}}
        elif request.schema is not None and takes_json_mode(request):
            sent["text"] = {"format": {"type": "json_object"}}
            items[0]["content"] += "\n\nAnswer in JSON."  # It must be asked for in the input.
        if (effort := thinking.asked(self.config, request)) is not None:
            sent["reasoning"] = {"effort": openai_effort(effort)}
        if request.tools and thinking.takes(self.config).efforts:
            sent["include"] = ["reasoning.encrypted_content"]  # Older models refuse to be asked.
        if Concession.NO_CACHE_HINTS in request.concessions:
            return sent
        if not self.config.cache:
            sent["prompt_cache_options"] = {"mode": "explicit"}
        else:
            sent["prompt_cache_key"] = _key(request.purpose)
        return sent

    @cached_property
    def _planner(self) -> caching.CachePlanner:
        return caching.CachePlanner([_LIFETIME], self._wall)

    def mark_for_cache(self, sent: Json, request: Request) -> None:
        if not self.config.cache or Concession.NO_CACHE_HINTS in request.concessions:
            return
        marks = self._planner.plan(request)
        if marks.system and request.cache_key:
            # Keys share no cache, and one key overflows at about 15 requests a minute.
            sent["prompt_cache_key"] = _key(request.cache_key)
        found = _VERSION.search((self.config.model or "").lower())
        if not found or (int(found[1]), int(found[2] or 0)) < _FIRST_WITH_BREAKPOINTS:
            return  # It caches by itself, and writes for nothing.
        # Left to itself it writes the whole prompt, which only a conversation reads again.
        mode = "implicit" if caching.goes_on(request) else "explicit"
        sent["prompt_cache_options"] = {"mode": mode}
        opening, settled = sent["input"][0], caching.opening_parts(request)[:-1]
        texts = [*settled, opening["content"][len("".join(settled)) :]]
        opening["content"] = [_part(text, n in marks.record) for n, text in enumerate(texts)]
        if system := sent.pop("instructions", None):  # That field can hold no mark.
            rest = system.removeprefix(first := render(request.stable[:1]))
            parts = [_part(first, marks.shared or (marks.system and not rest))]
            parts += [_part(rest, marks.system)] if rest else []
            sent["input"].insert(0, {"role": "developer", "content": parts})

    async def send_at_half_price(self, sdk: "AsyncOpenAI", arguments: Json, wait: Wait) -> bytes:
        return await self.send(sdk, arguments | {"service_tier": "flex"})

    def says_half_price(self, answer: Json) -> bool:
        return answer.get("service_tier") == "flex"

    async def send(self, sdk: "AsyncOpenAI", arguments: Json) -> bytes:
        return await post(sdk, "/responses", arguments)

    def read(self, answer: Json, sent: Json) -> Reply:
        usage = usage_of(answer.get("usage"))
        if answer.get("error") or is_failure(answer.get("status")):
            raise Failed(answer.get("error") or "The response failed.", usage)
        items = answer["output"]
        parts = [part for item in items if item["type"] == "message" for part in item["content"]]
        calls = [item for item in items if item["type"] == "function_call"]
        layout = [
            {"type": "function_call", "id": item.get("id")} if item in calls else item
            for item in items
            if item["type"] != "reasoning" or item.get("encrypted_content")
        ]
        stop, detail = _stop(answer, parts)
        thought = any(item["type"] == "reasoning" for item in layout)
        return Reply(
            text="".join(part["text"] or "" for part in parts if part["type"] == "output_text"),
            calls=tool_calls((c.get("call_id"), c["name"], c.get("arguments")) for c in calls),
            usage=usage,
            stop=stop,
            detail=detail,
            echo=self.echo(layout=layout) if thought else None,
        )

    def _items(self, turn: Turn) -> Iterator[Json]:
        calls: list[Json] = [
            {"type": "function_call", "call_id": c.id, "name": c.name, "arguments": c.arguments}
            for c in turn.reply.calls
        ]
        layout = self.echoed(turn).get("layout", [])
        # Reasoning is refused without the very item that followed it.
        if layout and layout[-1]["type"] != "reasoning" and _calls_in(layout) == len(calls):
            for item in layout:
                yield item | calls.pop(0) if item["type"] == "function_call" else item
        else:
            if turn.reply.text:
                said = [{"type": "output_text", "text": turn.reply.text, "annotations": []}]
                yield {"type": "message", "role": "assistant", "content": said}
            yield from calls
        for result in turn.results:
            yield {"type": "function_call_output", "call_id": result.call_id, "output": result.text}
        if turn.remark:
            yield {"role": "user", "content": turn.remark}


def _key(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def _part(text: str, is_marked: object) -> Json:
    mark = {"prompt_cache_breakpoint": {"mode": "explicit"}} if is_marked else {}
    return {"type": "input_text", "text": text, **mark}


def _calls_in(layout: list[Json]) -> int:
    return sum(item["type"] == "function_call" for item in layout)


def _stop(answer: Json, parts: list[Json]) -> tuple[Stop, str]:
    if refusals := [part["refusal"] for part in parts if part["type"] == "refusal"]:
        return Stop.REFUSED, " ".join(refusals)
    reason = (answer.get("incomplete_details") or {}).get("reason") or answer.get("status")
    stop = Stop.CUT if reason == "incomplete" else stop_for(reason)
    return stop, "" if stop is Stop.DONE else str(reason)


def usage_of(usage: Json | None) -> Usage | None:
    if not usage or usage.get("output_tokens") is None:
        return None
    details = usage.get("input_tokens_details")
    read, written = count(details, "cached_tokens"), count(details, "cache_write_tokens")
    long = min(count(details, "cache_write_tokens_details", "ttl_12h_tokens"), written)
    fresh = max(count(usage, "input_tokens") - read - written, 0)
    return Usage(fresh, count(usage, "output_tokens"), read, written - long, long)
