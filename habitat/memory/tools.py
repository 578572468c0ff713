"""The tools `recall` and `predict`. Neither calls a language model."""

from collections.abc import Sequence
from functools import cache, partial

from pydantic import Field

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.memory import dates, earlier, graph, intake, searching, section, wording, words
from habitat.memory.catalog import Catalog
from habitat.memory.graph import Memory, MemoryKind, Relation
from habitat.memory.query import Query
from habitat.memory.recall import THOROUGH, Hit
from habitat.memory.settings import MEMORY

_HITS = 8
_DATED = 6
"""Times as many hits are looked through for those of a date."""
_ANY_DATE = 2


class RecallArguments(Arguments):
    query: str = Field(min_length=1, max_length=300)


class PredictArguments(Arguments):
    act: str = Field(min_length=1, max_length=300)


def tools(agent: Agent) -> Sequence[Tool]:
    return _tools()[: 2 if agent.settings[MEMORY].keeper else 1]


@cache
def _tools() -> tuple[Tool, ...]:
    recall = "Search your memory, which holds more than this page, by words or date."
    predict = "See what an act you have in mind has led to before."
    reading = partial(Tool.of, effect=Effect.READING, roomy=["query", "act"])
    return (
        reading("recall", recall, arguments=RecallArguments, run=_recall, usable=_has_any),
        reading("predict", predict, arguments=PredictArguments, run=_predict, usable=_knows_causes),
    )


def _has_any(draft: Draft) -> bool:
    store, name = draft.agent.store, draft.agent.name
    return Catalog.of(store, name).size > 0 or intake.is_behind(store, name)


def _knows_causes(draft: Draft) -> bool:
    store, name = draft.agent.store, draft.agent.name
    return Catalog.of(store, name).holds_an_outcome or graph.has_link(store, name, Relation.CAUSAL)


async def _recall(draft: Draft, arguments: RecallArguments) -> str:
    search = searching.begin(draft.agent, arguments.query, THOROUGH)
    search.read = searching.read_by(draft.agent)
    count, in_prompt = _count(draft), section.surely_shown(draft)
    probe = await searching.probe(draft.agent, search)
    if search.query.periods:
        hits = _of_the_dates(search.query, search.recall(_DATED * count, probe))
    else:
        hits = search.recall(2 * count, probe)
    on_the_page = section.in_sight(draft)
    found: dict[Memory, list[earlier.Update]] = {}
    attached: set[Memory] = set()
    passed_over = 0
    for memory, _ in hits:
        if len(found.keys() - attached) == count:
            break
        updates = earlier.updates(draft.agent.store, memory)
        # A belief is worth its line though its sources are in sight, as it has a standing.
        is_raw = memory.kind == MemoryKind.ENTRY and not draft.engine.small
        if memory in in_prompt or (is_raw and on_the_page.shows(memory)):
            passed_over += 1
        elif all(_admits(draft, each) for each in (*(u.belief for u in updates), memory)):
            found[memory] = updates
            attached.update(update.belief for update in updates)
    lines = [
        f"- {wording.with_updates(*each)}" for each in found.items() if each[0] not in attached
    ]
    if passed_over:
        lines.append(f"(Left out, as this page shows them: {passed_over}.)")
    return "\n".join(lines) or "Nothing comes to mind."


def _of_the_dates(query: Query, hits: Sequence[Hit]) -> list[Hit]:
    """Return the hits that are from the query's dates or name one, and the best for its words."""

    def is_of_them(memory: Memory) -> bool:
        time = memory.happened or memory.time
        spans = (time, time + 1), *dates.periods(memory.text, time, query.zone)
        return any(start <= a and b <= end for a, b in spans for start, end in query.periods)

    dated = [hit for hit in hits if is_of_them(hit.memory)]
    if not words.meaningful(dates.without_dates(query.text)):
        return dated
    return [hit for n, hit in enumerate(hits) if n < _ANY_DATE or hit in dated or not dated]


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
