"""Google's Gemini API."""

import base64
import json
from typing import TYPE_CHECKING

import httpx2

from habitat.model.price import Usage
from habitat.model.protocol import Concession, Reply, Request, Stop, Turn, Wait
from society.models import thinking
from society.models.adapter import NO_KEY, Adapter, Json, count, merged
from society.models.concessions import takes_json_mode, takes_schema
from society.models.reading import stop_for, tool_calls
from society.models.schemas import GEMINI, without_counts

if TYPE_CHECKING:
    from google.genai import Client

_MALFORMED = "Malformed function call:"
_UNSIGNED = "skip_thought_signature_validator"
"""What Google takes in place of a signature, on a call that another model made."""


class Gemini(Adapter["Client"]):
    def connect(self, http: httpx2.AsyncClient) -> "Client":
        from google.genai import Client, types
        from google.genai.client import DebugConfig

        is_alias = (self.config.model or "").endswith("-latest")  # These are not on v1.
        is_beta = is_alias or "beta" in (self.config.base_url or "")[-5:]
        return Client(
            vertexai=False,
            api_key=NO_KEY,
            debug_config=DebugConfig(client_mode=None, replays_directory=None, replay_id=None),
            http_options=types.HttpOptions(
                base_url=self.config.address,
                api_version="v1beta" if is_beta else "v1",
                retry_options=types.HttpRetryOptions(attempts=1),
                httpx_async_client=http,  # Otherwise it may take aiohttp, and resend a lost call.
            ),
        )

    def credentials(self, key: str) -> dict[str, str]:
        return {"x-goog-api-key": key}

    def write(self, request: Request) -> Json:
        contents = [{"role": "user", "parts": [{"text": request.opening}]}]
        for turn in request.turns:
            for role, parts in (("model", self._said(turn)), ("user", _answer(turn))):
                contents += [{"role": role, "parts": parts}] if parts else []
        config: Json = {
            "max_output_tokens": request.billable_tokens,
            "seed": None if Concession.NO_SEED in request.concessions else request.seed % 2**31,
            "thinking_config": self._thinking(request),
            "automatic_function_calling": {"disable": True},
            "automatic_continuation": False,
            "should_return_http_response": True,
            **self.sampling_set(request),
        }
        as_it_is: Json = {}  # The SDK is slow to convert what it is given by name.
        if request.system:
            as_it_is["systemInstruction"] = {"parts": [{"text": request.system}], "role": "user"}
        if request.tools:
            functions = [
                {
                    "name": t.name,
                    "description": t.description,
                    "parametersJsonSchema": without_counts(t.parameters),
                }
                for t in request.listed_tools
            ]
            # The SDK would send the schema's key in snake case, which proxies drop.
            as_it_is["tools"] = [{"functionDeclarations": functions}]
        config["http_options"] = {"extra_body": as_it_is}
        if request.schema is not None and takes_json_mode(request):
            config["response_mime_type"] = "application/json"
        if request.schema is not None and takes_schema(request) and not request.is_schema_loose:
            config["response_json_schema"] = GEMINI.rewrite(request.schema)
        return {"model": self.config.model, "contents": contents, "config": config}

    def extended(self, sent: Json, extra: Json) -> Json:
        return merged(sent, {"config": {"http_options": {"extra_body": extra}}})

    async def send(self, sdk: "Client", arguments: Json) -> str:
        answer = (await sdk.aio.models.generate_content(**arguments)).sdk_http_response
        return (answer and answer.body) or ""

    async def send_at_half_price(self, sdk: "Client", arguments: Json, wait: Wait) -> str:
        return await self.send(sdk, merged(arguments, {"config": {"service_tier": "flex"}}))

    def says_half_price(self, answer: Json) -> bool:
        return str(answer["usageMetadata"].get("serviceTier")).lower() == "flex"

    def read(self, answer: Json, sent: Json) -> Reply:
        usage = _usage(answer.get("usageMetadata"))
        if blocked := (answer.get("promptFeedback") or {}).get("blockReason"):
            return Reply(usage=usage, stop=Stop.REFUSED, detail=blocked)
        candidate = answer["candidates"][0]
        parts = (candidate.get("content") or {}).get("parts") or []
        calls = [part["functionCall"] for part in parts if "functionCall" in part]
        layout = [part | {"functionCall": {}} if "functionCall" in part else part for part in parts]
        reason = candidate.get("finishReason")
        stop = stop_for(reason)
        signed = any("thoughtSignature" in part for part in parts)
        text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
        if written := str(candidate.get("finishMessage")).partition(_MALFORMED)[2]:
            text = f"{text}\n{written.strip()}"  # It can often be read all the same.
        return Reply(
            text=text,
            calls=tool_calls((call.get("id"), call["name"], call.get("args")) for call in calls),
            usage=usage,
            stop=stop,
            detail="" if stop is Stop.DONE else str(reason),
            echo=self.echo(layout=layout) if signed else None,
        )

    def _said(self, turn: Turn) -> list[Json]:
        calls: list[Json] = [
            {
                "function_call": {
                    "id": call.id,
                    "name": call.name,
                    "args": json.loads(call.arguments),
                }
            }
            for call in turn.reply.calls
        ]
        layout = self.echoed(turn).get("layout", [])
        if not layout or sum("functionCall" in part for part in layout) != len(calls):
            if calls and not (self.config.model or "").startswith("gemini-2"):
                calls[0]["thought_signature"] = _bytes(_UNSIGNED)
            return [{"text": turn.reply.text}, *calls] if turn.reply.text else calls
        parts = []
        for part in layout:
            said = {key: part[key] for key in ("text", "thought") if key in part}
            parts.append(calls.pop(0) if "functionCall" in part else said)
            if signature := part.get("thoughtSignature"):
                parts[-1]["thought_signature"] = _bytes(signature)
        return parts

    def _thinking(self, request: Request) -> Json | None:
        match thinking.asked(self.config, request):
            case None:
                return None
            case "off":
                return {"thinking_budget": 0}
            case int(budget):
                return {"thinking_budget": budget}
            case effort:
                return {"thinking_level": effort.upper()}


def _bytes(signature: str) -> bytes:
    return base64.urlsafe_b64decode(signature + "==")


def _answer(turn: Turn) -> list[Json]:
    """Results go in the order of their calls, which is how older models pair them."""
    results = {result.call_id: result for result in turn.results}
    parts: list[Json] = []
    for call in turn.reply.calls:
        result = results[call.id]
        response = {"error" if result.failed else "output": result.text}
        parts.append(
            {"function_response": {"id": call.id, "name": call.name, "response": response}}
        )
    return [*parts, {"text": turn.remark}] if turn.remark else parts


def _usage(usage: Json | None) -> Usage | None:
    if not usage:
        return None
    read = count(usage, "cachedContentTokenCount")
    prompt = count(usage, "promptTokenCount") + count(usage, "toolUsePromptTokenCount")
    output = count(usage, "candidatesTokenCount") + count(usage, "thoughtsTokenCount")
    return Usage(max(prompt - read, 0), output, cache_read=read)
