"""The tools `recall` and `predict`. Neither calls a language model."""

from collections.abc import Sequence
from functools import cache

from pydantic import Field

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.memory import earlier, searching, wording
from habitat.memory.graph import Memory
from habitat.memory.recall import THOROUGH
from habitat.memory.settings import MEMORY

_HITS = 8


class RecallArguments(Arguments):
    query: str = Field(min_length=1, max_length=300, description="Words, names or a date.")


class PredictArguments(Arguments):
    act: str = Field(min_length=1, max_length=300, description="What you mean to do.")


def tools(agent: Agent) -> Sequence[Tool]:
    return _tools()[: 2 if agent.settings[MEMORY].keeper else 1]


@cache
def _tools() -> tuple[Tool, ...]:
    return (
        Tool.of("recall", "Search your memory.", Effect.READING, RecallArguments, _recall),
        Tool.of(
            "predict",
            "See what an act has led to before.",
            Effect.READING,
            PredictArguments,
            _predict,
        ),
    )


async def _recall(draft: Draft, arguments: RecallArguments) -> str:
    search = searching.begin(draft.agent, arguments.query, THOROUGH)
    hits = search.recall(_count(draft), await searching.probe(draft.agent, search))
    found = {}
    for memory, _ in hits:
        updates = earlier.updates(draft.agent.store, memory)
        if all(_admits(draft, each) for each in (*(u.belief for u in updates), memory)):
            found[memory] = updates
    attached = {update.belief for updates in found.values() for update in updates}
    lines = [
        f"- {wording.with_updates(*each)}" for each in found.items() if each[0] not in attached
    ]
    return "\n".join(lines) or "Nothing comes to mind."


async def _predict(draft: Draft, arguments: PredictArguments) -> str:
    search = searching.begin(draft.agent, arguments.act, THOROUGH)
    found = search.predict(_count(draft), await searching.probe(draft.agent, search))
    lines = [
        f"- {each.strength:.2f}: {' → '.join(map(wording.line, each.chain))}"
        for each in found
        if all(_admits(draft, memory) for memory in each.chain)
    ]
    return "\n".join(lines) or "You know of nothing that follows from that."


def _admits(draft: Draft, memory: Memory) -> bool:
    return draft.exposure.admits(memory.text, memory.origin, [memory.name])


def _count(draft: Draft) -> int:
    return 2 if draft.engine.small else _HITS
