"""Chat Completions, as a hosted thinking model serves it."""

from tests.servers.script import Prompt
from tests.servers.strict import (
    Server,
    add_tool,
    arguments_text,
    check_schema,
    json_object,
    only_keys,
    parts_of,
    require,
    sign,
)

STRICT_KEYWORDS = "additionalProperties const minItems maxItems minimum maximum pattern"


def check_strict(schema, keywords=STRICT_KEYWORDS):
    require(schema.get("type") == "object", "The root of a schema must be an object.")
    check_schema(schema, keywords, closed=True, all_required=True)
    check_parameters(schema, "response_format 'reply'")
    parts = list(parts_of(schema))
    require(max(depth for _, depth in parts) <= 10, "The schema is nested too deeply.")
    require(len(parts) <= 5_000, "The schema has too many properties.")
    require(sum(len(part.get("enum", ())) for part, _ in parts) <= 1_000, "Schema: too many enums.")


def check_parameters(schema, of):
    """What OpenAI asks even of a schema that is not strict."""
    at_the_root = schema.keys() & {"oneOf", "anyOf", "allOf", "enum", "not"}
    require(not at_the_root, f"Invalid schema for {of}: {at_the_root} at the top level.")
    require("properties" in schema, f"Invalid schema for {of}: object schema missing properties.")
    for part, _ in parts_of(schema):
        is_whole = part.get("type") != "array" or "items" in part
        require(is_whole, f"Invalid schema for {of}: array schema missing items.")


def openai_error(kind, message):
    status, family, code = {
        "invalid": (400, "invalid_request_error", None),
        "too_long": (400, "invalid_request_error", "context_length_exceeded"),
        "no_model": (404, "invalid_request_error", "model_not_found"),
        "bad_key": (401, "invalid_request_error", "invalid_api_key"),
        "no_money": (429, "insufficient_quota", "insufficient_quota"),
        "busy": (429, "requests", "rate_limit_exceeded"),
        "down": (503, "server_error", None),
    }[kind]
    return status, {"error": {"message": message, "type": family, "param": None, "code": code}}


class ChatServer(Server):
    provider, model = "openai-compatible", "house-model"
    base_path, path = "/v1", "/v1/chat/completions"
    error = staticmethod(openai_error)

    def parse(self, body, headers):
        only_keys(
            body,
            "model messages max_tokens tools response_format seed reasoning_effort temperature "
            "frequency_penalty tool_choice top_p top_k max_completion_tokens",
        )
        prompt = Prompt(max_tokens=body.get("max_completion_tokens") or body["max_tokens"])
        require(body.get("tools") != [], "tools must not be empty.")
        for tool in body.get("tools", ()):
            only_keys(function := tool["function"], "name description parameters strict")
            check_parameters(function["parameters"], f"function {function['name']!r}")
            add_tool(prompt, function["name"], function["parameters"], function)
        if shape := body.get("response_format", {}).get("json_schema"):
            require(shape["name"] and shape["schema"]["type"] == "object", "Invalid schema.")
            if shape.get("strict"):
                check_strict(shape["schema"], f"{STRICT_KEYWORDS} minLength maxLength")
            for part, _ in parts_of(shape["schema"]):  # As llama.cpp counts.
                most = max(part.get("maxLength", 0), part.get("maxItems", 0))
                require(most < 2_000, "Failed to parse grammar.")
            prompt.schema = shape["schema"]
            prompt.add(prompt.schema)
        unanswered = set()
        for message in body["messages"]:
            require(message["role"] == "tool" or not unanswered, "A tool call has no result.")
            self._take(prompt, message, unanswered)
        require(not unanswered, "A tool call has no result.")
        prompt.json_mode = body.get("response_format") == {"type": "json_object"}
        require("json" in prompt.text.lower() or not prompt.json_mode, "Say 'json' in a message.")
        return prompt

    def _take(self, prompt, message, unanswered):
        only_keys(message, "role content tool_calls tool_call_id reasoning_content")
        text = (message.get("content") if message.get("tool_calls") else message["content"]) or ""
        if isinstance(text, list):
            text = "\n".join(part["text"] for part in text)
        require(text or message["role"] == "tool" or message.get("tool_calls"), "Empty message.")
        prompt.add(text)
        match message["role"]:
            case "system":
                prompt.system += text
            case "user":
                prompt.said.append(text)
            case "tool":
                require(message["tool_call_id"] in unanswered, "A tool result has no call.")
                unanswered.remove(message["tool_call_id"])
                prompt.results.append(text)
            case "assistant":
                prompt.step += 1
                for call in message.get("tool_calls", ()):
                    json_object(call["function"]["arguments"])
                    require(call["id"] and call["id"] not in unanswered, "Duplicate call id.")
                    unanswered.add(call["id"])
                    prompt.add(call["function"])
                    if self.thinks and call["id"].startswith("chat:"):
                        require(message.get("reasoning_content"), "reasoning_content is missing.")

    def render(self, prompt, answer, counts, serial):
        message = {"role": "assistant", "content": answer.text or None}
        if self.thinks:
            message["reasoning_content"] = sign(str(serial))
        if answer.calls:
            message["tool_calls"] = [
                {
                    "id": f"chat:{serial}:{place}",
                    "type": "function",
                    "function": {"name": name, "arguments": arguments_text(arguments)},
                }
                for place, (name, arguments) in enumerate(answer.calls)
            ]
        done = "tool_calls" if answer.calls else "stop"
        reasons = {"done": done, "cut": "length", "refused": "content_filter"}
        reason = reasons.get(answer.stop, answer.stop)
        return {
            "id": f"chatcmpl-{serial}",
            "object": "chat.completion",
            "model": self.model,
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {
                "prompt_tokens": counts.input,
                "completion_tokens": counts.output,
                "total_tokens": counts.input + counts.output,
                "prompt_tokens_details": {"cached_tokens": counts.read},
                "completion_tokens_details": {"reasoning_tokens": counts.thoughts},
            },
        }
