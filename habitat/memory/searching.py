"""A search on behalf of an agent that is awake."""

from actors.time import Instant
from habitat.agent.context import Agent
from habitat.late import structlog
from habitat.memory import query
from habitat.memory.catalog import Catalog
from habitat.memory.embedders import EmbedderFailure
from habitat.memory.embedding import Meanings
from habitat.memory.jobs import take_in
from habitat.memory.meaning import Meaning
from habitat.memory.ranking import Probe
from habitat.memory.recall import Effort, Search
from habitat.memory.settings import MEMORY
from habitat.records import events

_EMBEDDED_IN_A_WAKE = 256
"""On the real clock. Virtual time waits for them all, so that a history can be repeated."""
_A_LONG_WAIT = 2_000


def begin(agent: Agent, text: str, effort: Effort, known_before: Instant | None = None) -> Search:
    take_in(agent)
    catalog = Catalog.of(agent.store, agent.name)
    reading = query.read(catalog, text, agent.clock.now(), agent.society.zone)
    return Search(agent.store, catalog, reading, effort, known_before)


async def probe(agent: Agent, search: Search) -> Probe | None:
    """Return the probe for a search by meaning, if there is one.

    If the embedder fails, the operator is told once, and keywords do the work alone.
    """
    society = agent.society
    if (meaning := society.service(Meanings).of(agent.settings[MEMORY])) is None:
        return None
    most = None if society.virtual else _EMBEDDED_IN_A_WAKE
    incident = f"embedder/{agent.settings[MEMORY].embedder}"
    try:
        if most is None and search.size > _A_LONG_WAIT:
            await _announce(agent, meaning)
        found = await meaning.probe(agent.store, agent.name, search.query.topic, most)
    except EmbedderFailure as failure:
        told = society.scrubber.text(f"Recall goes by keywords alone. {failure}")
        agent.store.transact(events.alert_once, incident, told)
        return None
    agent.store.transact(events.end_incident, incident, "The embedder works again.")
    return found


async def _announce(agent: Agent, meaning: Meaning) -> None:
    if (backlog := await meaning.backlog(agent.store, agent.name)) > _A_LONG_WAIT:
        structlog.get_logger().warning(f"Time waits while {backlog:,} memories are embedded.")
