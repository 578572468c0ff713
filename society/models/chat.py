"""Chat Completions, as llama.cpp, Ollama, vLLM and most hosted services speak it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import httpx2

from actors.time import SECOND
from habitat.model.price import Usage
from habitat.model.protocol import Concession, Fault, ModelError, Reply, Request, Schema, Stop, Turn
from habitat.settings.models import is_loopback
from society.models import thinking
from society.models.adapter import NO_KEY, Adapter, Failed, Json, count, post
from society.models.concessions import takes_json_mode, takes_schema
from society.models.reading import is_failure, stop_for, tool_calls
from society.models.schemas import COMPATIBLE

if TYPE_CHECKING:
    from openai import AsyncOpenAI

_PATIENCE_WITH_PROPS = 2 * SECOND
_THOUGHTS = ("reasoning_content", "reasoning", "reasoning_details")
_CONTROL_TOKEN = re.compile(r"<(?=[|｜][\w▁]+[|｜]>|/?(?:start|end)_of_turn>)")


def openai_client(address: str, http: httpx2.AsyncClient) -> "AsyncOpenAI":
    from openai import AsyncOpenAI

    return AsyncOpenAI(api_key=NO_KEY, base_url=address, max_retries=0, http_client=http)


def openai_effort(effort: str | int) -> str:
    return "none" if effort == "off" else str(effort)


class ChatCompletions(Adapter["AsyncOpenAI"]):
    _reasons = False
    """A server that has sent its reasoning may refuse a tool call that comes back with none."""
    _takes_tools: bool | None = None

    def shown_schema(self, request: Request) -> Schema | None:
        """Open servers make a grammar of it, which the model does not see."""
        if request.schema is None or self.config.emulates_tools:
            return None
        is_strict = takes_schema(request) and not request.is_schema_loose
        return COMPATIBLE.rewrite(request.schema) if is_strict else request.schema

    @cached_property
    def _is_on_loopback(self) -> bool:
        return is_loopback(self.config.address)

    def connect(self, http: httpx2.AsyncClient) -> "AsyncOpenAI":
        return openai_client(self.config.address, http)

    def write(self, request: Request) -> Json:
        messages = [*_said("system", request.system), *_said("user", request.opening)]
        for turn in request.turns:
            messages += self._messages(turn, request)
        # Ollama ignores the newer name, and OpenAI's newer models refuse the older.
        is_newer = Concession.COMPLETION_TOKENS in request.concessions
        sent: Json = {
            "model": self.config.model,
            "messages": messages,
            "max_completion_tokens" if is_newer else "max_tokens": request.billable_tokens,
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
                for tool in request.listed_tools
            ]
        if request.schema is not None and takes_schema(request):
            strict = not (self.config.emulates_tools or request.is_schema_loose)
            schema = COMPATIBLE.rewrite(request.schema) if strict else request.schema
            sent["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": schema, "strict": strict},
            }
        elif request.schema is not None and takes_json_mode(request):
            sent["response_format"] = {"type": "json_object"}
        effort = thinking.asked(self.config, request)
        if effort == "off" and thinking.has_a_switch(self.config):
            sent = self.extended(sent, {"thinking": {"type": "disabled"}})
        elif effort is not None:
            sent["reasoning_effort"] = openai_effort(effort)
        return self.extended(sent, given) if (given := self.sampling_set(request)) else sent

    def sampling(self, request: Request) -> Json:
        """What suits the server. The config's own settings go over it."""
        is_small, sent = self.config.emulates_tools, {}
        takes_seed = is_small or self._is_on_loopback  # Some hosts refuse one.
        if takes_seed and Concession.NO_SEED not in request.concessions:
            sent["seed"] = request.seed % 2**31
        if is_small and Concession.OWN_SAMPLING not in request.concessions:
            return sent | {"frequency_penalty": 0.3}
        return sent

    async def send(self, sdk: "AsyncOpenAI", arguments: Json) -> bytes:
        if "tools" in arguments and await self._ignores_tools(sdk):
            why = "The server says that the model's chat template has no place for tools."
            raise ModelError(Fault.REJECTED, why, concession=Concession.EMULATED_TOOLS)
        return await post(sdk, "/chat/completions", arguments)

    async def _ignores_tools(self, sdk: "AsyncOpenAI") -> bool:
        """llama.cpp drops them without a word, but tells when it is asked. Hosts are not asked."""
        if self._takes_tools is None and (address := str(sdk.base_url)).startswith("http://"):
            page = address.rstrip("/").removesuffix("/v1") + "/props"
            try:
                with self._wall.deadline(_PATIENCE_WITH_PROPS):
                    answer = await self._http.get(page)
                if answer.status_code == 503:  # It is still loading the model.
                    return False
                self._takes_tools = answer.json()["chat_template_caps"]["supports_tools"]
            except httpx2.ConnectError:
                return False  # The call itself will say so.
            except (httpx2.HTTPError, TimeoutError, LookupError, TypeError, ValueError):
                self._takes_tools = True
        return self._takes_tools is False

    def read(self, answer: Json, sent: Json) -> Reply:
        choice, usage = answer["choices"][0], usage_of(answer.get("usage"))
        reason = choice.get("finish_reason") or choice.get("native_finish_reason")
        # OpenRouter ends a call that Gemini wrote badly in an error too.
        is_miswritten = "malformed" in str(choice.get("native_finish_reason")).lower()
        error = choice.get("error") or answer.get("error")
        if (error or is_failure(reason)) and not is_miswritten:
            raise Failed(error or f"The reply ended in {reason}.", usage)
        message = choice["message"]
        refusal = message.get("refusal") or _text(message.get("content"), "refusal")
        stop = Stop.REFUSED if refusal else stop_for(reason)
        calls = _listed(message.get("tool_calls") or message.get("function_call"))
        thoughts = {key: message[key] for key in _THOUGHTS if message.get(key)}
        self._reasons |= "reasoning_content" in thoughts
        extras = [call.get("extra_content") for call in calls]
        text = _text(message.get("content"))
        if "response_format" in sent and stop is Stop.DONE and not text.strip():
            # A grammar keeps a model from closing its thinking, so all is taken for that.
            text = next((t for t in thoughts.values() if str(t).lstrip().startswith("{")), text)
        return Reply(
            text=text,
            calls=tool_calls(map(_call, calls)),
            usage=usage,
            stop=stop,
            detail="" if stop is Stop.DONE else str(refusal or reason),
            echo=self.echo(thoughts=thoughts, extras=extras) if thoughts or any(extras) else None,
        )

    def _messages(self, turn: Turn, request: Request) -> Iterator[Json]:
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
            is_missed = self._reasons and Concession.THOUGHTS_DROPPED not in request.concessions
            lost = {"reasoning_content": "(Left out.)"} if is_missed else {}
            yield said | lost | echo.get("thoughts", {}) | {"tool_calls": calls}
        elif turn.reply.text.strip():
            yield said
        for result in turn.results:
            yield {"role": "tool", "tool_call_id": result.call_id, "content": _defused(result.text)}
        must_reply = Concession.REPLY_BEFORE_REMARK in request.concessions
        if must_reply and turn.results and turn.remark.strip():
            # Mistral wants one here. Within a result, the remark could be forged by a result.
            yield from _said("assistant", "…")
        yield from _said("user", turn.remark)


def _said(role: str, text: str) -> list[Json]:
    return [{"role": role, "content": _defused(text)}] if text.strip() else []


def _defused(text: str) -> str:
    """Open servers take `<|im_start|>` in anyone's words for the start of a new message."""
    return _CONTROL_TOKEN.sub("< ", text)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _text(content: object, kind: str = "text") -> str:
    """Content is a string, or parts of several kinds, thinking among them."""
    parts = [{"text": part} if isinstance(part, str) else part for part in _listed(content)]
    return "".join(
        part.get(kind) or ""
        for part in parts
        if part.get("type", "text") in (kind, f"output_{kind}")
    )


def _call(call: Json) -> tuple[object, object, object]:
    function = call.get("function") or call
    return (
        call.get("id"),
        function.get("name"),
        function.get("arguments", function.get("parameters")),
    )


def usage_of(usage: Json | None) -> Usage | None:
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
