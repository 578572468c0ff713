"""The Model protocol: one request in, one billed attempt, one reply out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import filterfalse
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from actors.time import HOUR, MINUTE, SECOND, Duration, Instant
from habitat.model import folding
from habitat.model.price import Price, Usage
from habitat.text import estimate_tokens, to_json

T = TypeVar("T")

_BYTES_PER_TOKEN = 4

Schema: TypeAlias = Mapping[str, Any]
"""JSON Schema with no `$ref`. Adapters rewrite it in their provider's dialect."""

_SCHEMAS_KEPT = 100
_schemas: dict[int, tuple[Schema, str]] = {}
"""Each schema and its JSON, by id. Holding the schema keeps its id from being reused."""
_name, _json, _lines = map(attrgetter, ("name", "json", "lines"))
_is_rare, _signature, _closes = map(attrgetter, ("rare", "signature", "closing"))


class Block(NamedTuple):
    """One section of a prompt. Its lines are recorded apart, so one that recurs is stored once."""

    name: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Schema
    closing: bool = False
    """Calling it ends the conversation, so a reply usually holds it, last."""
    expected: bool = False
    """Whether someone waits for this call. A model that acts at random is offered no other."""
    roomy: tuple[str, ...] = ()
    """Arguments, such as names, whose limit of length a capable model need not be told."""
    rare: bool = False
    """Whether it is used so seldom that a request may fold it. See `folding`."""

    @cached_property
    def brief(self) -> "ToolSpec":
        """Without the rules that go without saying. Its calls are still checked against them."""

        def said(name: str, schema: Schema) -> Schema:
            unsaid = {"minLength"} if schema.get("minLength") == 1 else set()
            unsaid |= {"maxLength"} if name in self.roomy else set()
            return {key: value for key, value in schema.items() if key not in unsaid}

        parameters = {k: v for k, v in self.parameters.items() if k != "additionalProperties"}
        properties = self.parameters.get("properties", {})
        parameters["properties"] = {name: said(name, each) for name, each in properties.items()}
        return replace(self, parameters=parameters)

    @cached_property
    def json(self) -> str:
        return to_json(
            {"name": self.name, "description": self.description, "parameters": self.parameters}
        )

    @cached_property
    def signature(self) -> str:
        return folding.signature(self.name, self.description, self.parameters)

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.json)


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    """JSON as the model wrote it, which may be invalid."""


@dataclass(frozen=True, slots=True)
class ToolResult:
    call_id: str
    text: str
    failed: bool = False


class Stop(StrEnum):
    DONE = "done"
    CUT = "cut"
    REFUSED = "refused"
    INVALID = "invalid"
    """Malformed, or stopped for a reason that we do not know."""


class ReplyWarning(StrEnum):
    """What the operator should hear of a reply that can be used all the same.

    Each value completes a sentence that begins with the model's name.
    """

    PROMPT_DROPPED = (
        "has a server that counts far fewer tokens than it is sent, so it probably drops a part of "
        "each long prompt. Give the server a larger context (OLLAMA_CONTEXT_LENGTH for Ollama, -c "
        "for llama.cpp), and set context_tokens to the same size."
    )


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    usage: Usage | None = None
    """None when the provider reported none; the call is then booked at its reservation."""
    stop: Stop = Stop.DONE
    detail: str = ""
    """The provider's own words for a stop other than DONE."""
    echo: Any = None
    """JSON that the same adapter must send back unchanged: thinking blocks and signatures."""
    caveat: ReplyWarning | None = None


@dataclass(frozen=True, slots=True)
class Turn:
    """An earlier reply and its answer. Each call has valid arguments and exactly one result."""

    reply: Reply
    results: tuple[ToolResult, ...] = ()
    remark: str = ""
    """Said to the model after the results."""


class Concession(StrEnum):
    """A step down from what Society would ask for, made to a model that refuses it.

    Each value is stored, and completes the sentence "From now on, …" for the operator.
    """

    EMULATED_TOOLS = "its tools are described in the prompt"
    JSON_OBJECT = "it is asked for any JSON object, with the schema in the prompt"
    SCHEMA_IN_PROMPT = "the schema is only in its prompt"
    OWN_THINKING = "it thinks as it does by default"
    THOUGHTS_DROPPED = "its earlier thinking is not sent back to it"
    OWN_SAMPLING = "it is sent no temperature, top_p or penalty"
    NO_SEED = "it is sent no seed"
    NO_TIER = "it is sent no service tier"
    NO_CACHE_HINTS = "it is sent no key or options for its prompt cache"
    NO_SYSTEM = "its instructions go in the first message"
    COMPLETION_TOKENS = "its limit is sent as max_completion_tokens"
    SHORT_REPLIES = "its replies are limited to 4,096 tokens, thinking included"
    SHORTER_REPLIES = "its replies are limited to 2,048 tokens, thinking included"
    SHORTEST_REPLIES = "its replies are limited to 1,024 tokens, thinking included"
    REPLY_BEFORE_REMARK = "a word of its own is put between a tool's result and the next message"


REPLY_LIMITS = {
    Concession.SHORT_REPLIES: 4_096,
    Concession.SHORTER_REPLIES: 2_048,
    Concession.SHORTEST_REPLIES: 1_024,
}


class Wait(StrEnum):
    """How long a call may wait for a vendor's half-price tier."""

    NEVER = "never"
    BRIEFLY = "briefly"
    """No person waits for it, but virtual time does."""
    LONG = "long"

    @property
    def most(self) -> Duration:
        """What it adds to the call's time-out."""
        return 0 if self is Wait.NEVER else HOUR


@dataclass
class Request:
    """It is never changed, since its texts and size are worked out once. Use `replace`."""

    purpose: str
    stable: tuple[Block, ...]
    """The system prompt. It seldom changes, so providers can cache it."""
    fresh: tuple[Block, ...]
    """The first user message."""
    max_output_tokens: int
    """The tokens allowed for the reply, thinking apart."""
    turns: tuple[Turn, ...] = ()
    tools: tuple[ToolSpec, ...] = ()
    schema: Schema | None = None
    """If given, the reply's text is JSON of this shape. Never together with tools."""
    facts: object = None
    """The typed values that the prompt was rendered from. Never sent or recorded."""
    states: Mapping[object, Any] = field(default_factory=dict)
    """What features have kept in `Draft.state` during the wake. Never sent or recorded."""
    seed: int = 0
    cache_key: str = ""
    """Equal for requests that share a prefix."""
    settled_lines: int = 0
    """How many lines of `fresh`, from its start, the next such request is likely to repeat."""
    thrift: int = 0
    """By how many levels the model's effort is lowered, to save money."""
    thinking_tokens: int = 0
    """The tokens allowed for thinking, beyond `max_output_tokens`. The meter sets them."""
    concessions: frozenset[Concession] = frozenset()
    """The concessions that this model needs. The meter sets them."""
    wait: Wait = Wait.NEVER
    """The meter sets it."""
    is_schema_loose: bool = False
    """Whether the schema embeds tools' schemas, which a strict dialect may not allow."""
    folds_tools: bool = False
    """Whether its rare tools are sent as one. They may still be called by their own names."""

    def __post_init__(self) -> None:
        self.system, self.opening = render(self.stable), render(self.fresh)
        self.tool_names = frozenset(map(_name, self.tools))
        self.listed_tools = _folded(self.tools) if self.folds_tools else self.tools
        """The tools as they are sent."""
        self.tools_json = tuple(map(_json, self.listed_tools))
        texts = [self.system, self.opening, *self.tools_json]
        if self.schema is not None:
            texts.append(schema_json(self.schema))
        for turn in self.turns:
            texts += turn_texts(turn)
        self.size_bytes = len("".join(texts).encode())
        """The size of all that is sent. No tokenizer makes more than a token of a byte."""

    def state(self, kind: Callable[[], T]) -> T:
        """Return the wake's instance of a class, or a new one if the wake has made none."""
        state: T = self.states[kind] if kind in self.states else kind()
        return state

    @property
    def billable_tokens(self) -> int:
        """The limit on output that the provider is given."""
        return self.max_output_tokens + self.thinking_tokens

    def usage_by_size(self, reply: "Reply") -> Usage:
        """Return what a model that counts no tokens is billed for."""
        written = len(reply.text) + sum([len(call.name + call.arguments) for call in reply.calls])
        output = min(written // _BYTES_PER_TOKEN + 1, self.max_output_tokens)
        return Usage(self.size_bytes // _BYTES_PER_TOKEN, output)

    def seeded(self, seed: int, cache_key: str, wait: Wait = Wait.NEVER) -> "Request":
        """Return a copy with a seed and cache key. Unlike `replace`, work nothing out again."""
        twin = object.__new__(Request)
        twin.__dict__.update(self.__dict__, seed=seed, cache_key=cache_key, wait=wait)
        return twin


def _folded(tools: tuple[ToolSpec, ...]) -> tuple[ToolSpec, ...]:
    signatures = tuple(map(_signature, filter(_is_rare, tools)))
    if len(signatures) < folding.FEWEST:
        return tools
    listed = [*filterfalse(_is_rare, tools), _folder(signatures)]
    return tuple(sorted(listed, key=_closes))


@lru_cache(maxsize=256)
def _folder(signatures: tuple[str, ...]) -> ToolSpec:
    return ToolSpec(folding.NAME, folding.description(signatures), folding.PARAMETERS)


def render(blocks: tuple[Block, ...]) -> str:
    return "\n\n".join(map("\n".join, map(_lines, blocks)))


def schema_json(schema: Schema) -> str:
    """Return a schema as JSON, cached by identity, since most are long constants."""
    if id(schema) not in _schemas:
        if len(_schemas) > _SCHEMAS_KEPT:
            _schemas.clear()
        _schemas[id(schema)] = schema, to_json(schema)
    return _schemas[id(schema)][1]


def turn_texts(turn: Turn) -> list[str]:
    """Everything of a turn that goes back to the model."""
    reply = turn.reply
    texts = [reply.text, *(call.id + call.name + call.arguments for call in reply.calls)]
    if reply.echo is not None:
        texts.append(to_json(reply.echo))
    return [*texts, *(result.call_id + result.text for result in turn.results), turn.remark]


class Fault(StrEnum):
    RETRY_LATER = "retry_later"
    NO_MONEY = "no_money"
    BAD_KEY = "bad_key"
    NO_SUCH_MODEL = "no_such_model"
    TOO_LONG = "too_long"
    REJECTED = "rejected"
    """The provider will not take this request, however often it is sent."""
    NOT_ALLOWED = "not_allowed"
    """The key is good, but not for this model."""
    UNKNOWN = "unknown"
    """It was sent and nothing came back, so it may have been billed. All the others are free."""


class ModelError(Exception):
    def __init__(
        self,
        fault: Fault,
        message: str,
        retry_after: Duration | None = None,
        *,
        concession: Concession | None = None,
        is_plain_5xx: bool = False,
    ) -> None:
        super().__init__(message)
        self.fault = fault
        self.retry_after = retry_after
        self.concession = concession
        """A concession with which the rejected request may be accepted."""
        self.is_plain_5xx = is_plain_5xx
        """The server broke without saying that it is busy, so the request may be the cause."""


class Model(Protocol):
    async def reply(self, request: Request) -> Reply:
        """Make exactly one attempt, or raise ModelError. The caller sets the overall deadline."""


class Instantaneous:
    """Marks a model with no provider: it needs no task, deadline, queue or backoff."""


@dataclass(frozen=True)
class Engine:
    """A model with all that is needed to call it: its price, its sizes and its pace."""

    name: str
    model: Model
    price_at: Callable[[Instant], Price]
    """Returns the price at a wall time, since vendors' prices change."""
    paid: bool
    """False when the price is nominal."""
    provider: str
    """Engines with the same provider share its rate limits and outages."""
    context_tokens: int = 32_000
    prompt_tokens: int = 6_000
    """What a prompt may take unless the config says otherwise."""
    max_output_tokens: int = 1_500
    thinking_tokens: int = 0
    """The tokens allowed for thinking at first."""
    most_thinking_tokens: int = 0
    """The limit to which `thinking_tokens` may grow."""
    margin_tokens: int = 0
    """What the provider may add to a request of its own accord, such as a preamble for tools."""
    small: bool = False
    """It needs short, plain prompts, and its tool calls are emulated."""
    latency: Duration = 10 * SECOND
    timeout: Duration = 2 * MINUTE
    timeout_per_token: Duration = 0
    """Added to `timeout` for each token of output that a request allows."""
    concurrency: int = 4
    is_concurrency_a_guess: bool = False
    """If so it is only the most, and calls are added while the server keeps up."""
    patience: Duration = 30 * SECOND
    """How long its provider may keep failing before that counts as an outage."""
    fallback: str | None = None
    tier: Literal["auto", "half", "standard"] = "standard"
    caches_long: bool = False
    """Whether it may cache all but a request's messages at the dearer, long rate."""
    caches_tools: bool = False
    """Whether its vendor caches a start of a prompt that is as short as a wake's tools."""
    identity: str = ""
    """Identifies the model behind the name. A change discards what was learned about it."""


def calling(*calls: tuple[str, Mapping[str, object]], step: int = 0) -> Reply:
    """Return a reply that calls tools, each given as its name and its arguments."""
    made = (ToolCall(f"{step}-{n}", name, to_json(given)) for n, (name, given) in enumerate(calls))
    return Reply(calls=tuple(made))
