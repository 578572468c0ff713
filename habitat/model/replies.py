"""Reading what a model wrote, and keeping secrets out of what it is sent."""

import json
import re
from dataclasses import replace
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from habitat.model import loose_json, mending
from habitat.model.protocol import Block, Reply, Request, Schema, ToolCall
from habitat.secrets import Scrubber
from habitat.text import to_json

M = TypeVar("M", bound=BaseModel)

_USUAL_FAULTS = "Check its quotes, commas, brackets and numbers, and escape its line breaks."
_ESCAPE = re.compile(r"\\u[0-9a-fA-F]{4}|\\/")
_texts_of_call = attrgetter("id", "name", "arguments")


class InvalidReply(Exception):
    """The reply cannot be used. The message tells the model why."""


class Shape(BaseModel):
    """The base of what a reply is parsed into. It is built at first use, for a quick start."""

    model_config = ConfigDict(defer_build=True)


class StrippedShape(Shape):
    """Its strings lose the white space at their ends."""

    model_config = ConfigDict(str_strip_whitespace=True)


def parse_object(text: str) -> dict[str, Any]:
    return _as_object(_read(text)) if text.strip() else {}


def fit(shape: type[M], value: dict[str, Any]) -> mending.Mended[M]:
    try:
        return mending.fit(shape, value)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:3])
        raise InvalidReply("; ".join(problems).rstrip(".") + ".") from None
    except RecursionError:
        raise InvalidReply("That is nested too deeply.") from None


def validate(shape: type[M], value: dict[str, Any]) -> M:
    return fit(shape, value).value


def parse(shape: type[M], reply: Reply) -> M:
    """Parse a structured reply, also from a server that does not enforce the schema."""
    if not reply.text.strip():
        raise InvalidReply("The reply is empty.")
    value, fields = _read(reply.text), shape.model_fields
    if isinstance(value, list) and len(fields) == 1:
        value = dict.fromkeys(fields, value)
    value = _as_object(value)
    if value and fields and not value.keys() & fields.keys():
        inner = next(iter(value.values()))
        if len(value) > 1 or not isinstance(inner, dict) or not inner.keys() & fields.keys():
            raise InvalidReply(f"It has none of the fields asked for: {', '.join(fields)}.")
        value = inner  # It is wrapped in a name, such as the schema's.
    return validate(shape, value)


def _read(text: str) -> Any:
    try:
        return loose_json.read(text)
    except loose_json.SeveralValues:
        raise InvalidReply("That is several JSON objects. Give one.") from None
    except loose_json.NotJson:
        # Each Python has its own words for the fault, and these go into the history.
        raise InvalidReply(f"That is not valid JSON. {_USUAL_FAULTS}") from None


def _as_object(value: Any) -> dict[str, Any]:
    match value:
        case dict():
            return value
        case [dict() as only]:
            return only
    raise InvalidReply("That is not a JSON object.")


def schema_of(shape: type[BaseModel]) -> Schema:
    """The model's JSON Schema, without references, titles or defaults: each would cost tokens."""
    whole = shape.model_json_schema()
    whole.pop("description", None)
    definitions = whole.pop("$defs", {})

    def plain(node: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            return plain(definitions[node["$ref"].rpartition("/")[2]])
        kept = {key: value for key, value in node.items() if key not in ("title", "default")}
        if "properties" in kept:
            kept["properties"] = {name: plain(part) for name, part in kept["properties"].items()}
            kept["additionalProperties"] = False
        if "items" in kept:
            kept["items"] = plain(kept["items"])
        if "anyOf" in kept:
            options = [plain(part) for part in kept.pop("anyOf") if part != {"type": "null"}]
            kept |= options[0] if len(options) == 1 else {"anyOf": options}
        return kept

    return plain(whole)


def scrub_request(request: Request, scrubber: Scrubber) -> Request:
    """Remove secrets from a request. A text may have been stored before its secret was known."""
    if not scrubber.finds(request.system, request.opening, *request.tools_json):
        return request

    def scrubbed(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
        return tuple(Block(b.name, tuple(map(scrubber.text, b.lines))) for b in blocks)

    tools = tuple(
        replace(
            t, description=scrubber.text(t.description), parameters=scrubber.value(t.parameters)
        )
        for t in request.tools
    )
    return replace(
        request, stable=scrubbed(request.stable), fresh=scrubbed(request.fresh), tools=tools
    )


def scrub_reply(reply: Reply, scrubber: Scrubber) -> Reply:
    clean = scrubber.text
    whole = "\n".join([reply.text, reply.detail, *chain(*map(_texts_of_call, reply.calls))])
    if reply.echo is None and not _has_escapes(whole) and clean(whole) == whole:
        return reply
    calls = tuple(
        ToolCall(clean(call.id), clean(call.name), _scrub_json(call.arguments, scrubber))
        for call in reply.calls
    )
    # An echo is signed, so it is kept whole or not at all.
    echoed = json.dumps(reply.echo, ensure_ascii=False) if reply.echo is not None else ""
    echo = reply.echo if clean(echoed) == echoed else None
    text = _scrub_json(reply.text, scrubber)
    return replace(reply, text=text, calls=calls, detail=clean(reply.detail), echo=echo)


def _scrub_json(text: str, scrubber: Scrubber) -> str:
    """Scrub JSON by its parsed value, as escapes can hide a secret or an unstorable character."""
    if _has_escapes(text):
        try:
            value = loose_json.read(text)
            if (clean := scrubber.value(value)) != value:
                text = to_json(clean)
        except (loose_json.NotJson, loose_json.SeveralValues):
            pass  # It will not parse later, either.
        except (ValueError, RecursionError):
            text = _ESCAPE.sub("\ufffd", text)
    return scrubber.text(text)


def _has_escapes(text: str) -> bool:
    return "\\u" in text or "\\/" in text
