"""Requests like a wake's and a dream's, and an engine to put them to."""

from contextlib import asynccontextmanager
from dataclasses import replace

from actors.real_clock import RealClock
from habitat.model.protocol import Block, Request, ToolResult, ToolSpec, Turn
from habitat.settings.models import ModelConfig
from society.models.engines import open_engines

TINY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def record(required, **properties):
    return {"type": "object", "properties": properties, "required": required.split()}


TEXT = {"type": "string", "maxLength": 4000}
NOTE = ToolSpec(
    "note",
    "Send a note to a peer. They read it when they next wake.",
    record("to text", to={"type": "string", "enum": ["Bo", "Cy"]}, text=TEXT),
)
SLEEP = ToolSpec(
    "sleep", "End this wake.", record("journal", carry_forward=TEXT, journal=TEXT), closing=True
)
LINE = record("text", text=TEXT, kind={"const": "event"}, weight={"type": "integer", "minimum": 1})
DREAM_SCHEMA = record("lines", lines={"type": "array", "items": LINE, "minItems": 1}, mood=TEXT)

WAKE = Request(
    "wake",
    stable=(Block("frame", ("You keep a journal.",)), Block("self", ("You are Ada, a gardener.",))),
    fresh=(Block("peers", ('Bo wrote: "The bridge is broken."', "What do you notice?")),),
    max_output_tokens=300,
    tools=(NOTE, SLEEP),
    seed=2**63 + 5,
    cache_key="Ada " * 40,
)
DREAM = replace(WAKE, purpose="dream", tools=(), schema=DREAM_SCHEMA)


def after(request, reply, remark=""):
    """The request's next step, with each of the reply's calls answered."""
    results = tuple(ToolResult(call.id, f"Did {call.name}.") for call in reply.calls)
    return replace(request, turns=(*request.turns, Turn(reply, results, remark)))


@asynccontextmanager
async def opened(table, keys=None):
    async with open_engines({"it": ModelConfig(**table)}, keys or {}, RealClock()) as engines:
        yield engines["it"]


def engine_of(server, **changes):
    return opened(server.table(**changes), server.env)
