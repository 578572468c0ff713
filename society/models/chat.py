"""Chat Completions, as llama.cpp, Ollama, vLLM and most hosted services speak it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import httpx2

from habitat.model import Reply, Request, Stop, Turn
from habitat.price import Usage
from society.config.models import is_loopback
from society.models import thinking
from society.models.adapter import NO_KEY, Adapter, Json, count, tool_calls
from society.models.schemas import COMPATIBLE

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_STOPS = {
    "stop": Stop.DONE,
    "eos": Stop.DONE,
    "tool_calls": Stop.DONE,
    "function_call": Stop.DONE,
    "length": Stop.CUT,
    "content_filter": Stop.REFUSED,
}
_THOUGHTS = ("reasoning_content", "reasoning_details")
_CONTROL_TOKEN = re.compile(r"<(?=[|｜][\w▁]+[|｜]>|/?(?:start|end)_of_turn>)")


def openai_client(address: str, http: httpx2.AsyncClient) -> "AsyncOpenAI":
    from openai import AsyncOpenAI

    return AsyncOpenAI(api_key=NO_KEY, base_url=address, max_retries=0, http_client=http)


def openai_effort(effort: str | int) -> str:
    return "none" if effort == "off" else str(effort)


class Chat(Adapter["AsyncOpenAI"]):
    _reasons = False
    """A server that has sent its reasoning may refuse a tool call that comes back with none."""

    def connect(self, http: httpx2.AsyncClient) -> "AsyncOpenAI":
        sdk = openai_client(self.config.address, http)
        _ = sdk.chat.completions.with_raw_response  # Its modules load on first use.
        return sdk

    def write(self, request: Request) -> Json:
        messages = [*_said("system", request.system), *_said("user", request.opening)]
        for turn in request.turns:
            messages += self._messages(turn)
        sent: Json = {
            "model": self.config.model,
            "messages": messages,
            "max_tokens": request.billable_tokens,  # Ollama ignores max_completion_tokens.
            **self.sampling(request),
        }
        if request.tools:
            sent["tools"] = [
                {
                    "type": "function",
                    "function": {
                        "name": tool.name,
                        "description": tool.description,
                        "parameters": tool.parameters,
                    },
                }
                for tool in request.tools
            ]
        if request.schema is not None:
            strict = not self.config.emulates_tools
            schema = COMPATIBLE.rewrite(request.schema) if strict else request.schema
            sent["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": schema, "strict": strict},
            }
        effort = thinking.asked(self.config, request)
        if effort == "off" and thinking.has_a_switch(self.config):
            sent["extra_body"] = {"thinking": {"type": "disabled"}}
        elif effort is not None:
            sent["reasoning_effort"] = openai_effort(effort)
        return sent

    def sampling(self, request: Request) -> Json:
        seed = {"seed": request.seed % 2**31}
        if self.config.emulates_tools:
            return seed | {"frequency_penalty": 0.3}
        return seed if is_loopback(self.config.address) else {}  # Some hosts refuse a seed.

    async def send(self, sdk: "AsyncOpenAI", arguments: Json) -> bytes:
        answer = await sdk.chat.completions.with_raw_response.create(**arguments)
        return await answer.http_response.aread()

    def read(self, answer: Json, sent: Json) -> Reply:
        choice = answer["choices"][0]
        message, reason = choice["message"], choice.get("finish_reason")
        stop = Stop.REFUSED if message.get("refusal") else _STOPS.get(reason, Stop.INVALID)
        calls = message.get("tool_calls") or []
        thoughts = {key: message[key] for key in _THOUGHTS if message.get(key)}
        self._reasons |= "reasoning_content" in thoughts
        extras = [call.get("extra_content") for call in calls]
        return Reply(
            text=_text(message.get("content")),
            calls=tool_calls(
                (call.get("id"), call["function"].get("name"), call["function"].get("arguments"))
                for call in calls
            ),
            usage=_usage(answer.get("usage")),
            stop=stop,
            detail="" if stop is Stop.DONE else str(message.get("refusal") or reason),
            echo=self.echo(thoughts=thoughts, extras=extras) if thoughts or any(extras) else None,
        )

    def _messages(self, turn: Turn) -> Iterator[Json]:
        echo = self.echoed(turn)
        calls: list[Json] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments},
            }
            for call in turn.reply.calls
        ]
        for call, extra in zip(calls, echo.get("extras", ()), strict=False):
            call.update({"extra_content": extra} if extra else {})
        said = {"role": "assistant", "content": _defused(turn.reply.text)}
        if calls:
            lost = {"reasoning_content": "(Left out.)"} if self._reasons else {}
            yield said | lost | echo.get("thoughts", {}) | {"tool_calls": calls}
        elif turn.reply.text.strip():
            yield said
        for result in turn.results:
            yield {"role": "tool", "tool_call_id": result.call_id, "content": _defused(result.text)}
        yield from _said("user", turn.remark)


def _said(role: str, text: str) -> list[Json]:
    return [{"role": role, "content": _defused(text)}] if text.strip() else []


def _defused(text: str) -> str:
    """Open servers take `<|im_start|>` in anyone's words for the start of a new message."""
    return _CONTROL_TOKEN.sub("< ", text)


def _text(content: str | list[Json] | None) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part["type"] == "text")
    return content or ""


def _usage(usage: Json | None) -> Usage | None:
    if not usage or usage.get("completion_tokens") is None:
        return None
    prompt = count(usage, "prompt_tokens")
    read = (
        count(usage, "prompt_tokens_details", "cached_tokens")
        or count(usage, "cached_tokens")  # Kimi
        or count(usage, "prompt_cache_hit_tokens")  # DeepSeek
    )
    written = count(usage, "prompt_tokens_details", "cache_write_tokens")
    # Some count reasoning in the total alone.
    output = max(count(usage, "completion_tokens"), count(usage, "total_tokens") - prompt)
    return Usage(max(prompt - read - written, 0), output, read, written)
