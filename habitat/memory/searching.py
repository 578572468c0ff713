"""A search on behalf of an agent that is awake."""

from operator import is_

from actors.time import Instant
from habitat.agent.context import Agent
from habitat.games import games_of
from habitat.late import structlog
from habitat.life.situation import FRAMES, HOW, QUESTION
from habitat.memory import intake, query
from habitat.memory.catalog import Catalog
from habitat.memory.duplicates import DuplicateFilter
from habitat.memory.embedders import EmbedderFailure
from habitat.memory.embedding import Meanings
from habitat.memory.meaning import Meaning
from habitat.memory.peer_entries import Authors, PeerEntries
from habitat.memory.ranking import Probe
from habitat.memory.recall import Effort, Search
from habitat.memory.settings import MEMORY
from habitat.records import documents, events
from habitat.store.db import Cache, Txn

_EMBEDDED_IN_A_WAKE = 256
"""On the real clock. Virtual time waits for them all, so that a history can be repeated."""
_A_LONG_WAIT = 2_000
_FILTERS = Cache[dict[str, tuple[tuple[object, ...], DuplicateFilter]]](lambda _: {})
"""By agent, each with the edition of the documents, the settings and the model that it is for."""


def take_in(agent: Agent) -> None:
    if intake.is_behind(agent.store, agent.name):
        agent.store.transact(catch_up, agent)


def catch_up(txn: Txn, agent: Agent, without_deeds: str = "") -> None:
    # Only the full keeper has a use for the record that something was sent or looked up.
    with_receipts = has_a_full_keeper(agent)
    duplicates, games = duplicates_of(agent), games_of(agent)
    intake.catch_up(txn, agent.name, duplicates, with_receipts, games, without_deeds)


def duplicates_of(agent: Agent) -> DuplicateFilter:
    """Return a filter that knows the fixed text of the agent's prompts, which it may parrot."""
    store, name, settings = agent.store, agent.name, agent.settings
    made_from = documents.EDITION.of(store), settings, (small := agent.engine().small)
    if (kept := _FILTERS.of(store).get(name)) is None or not all(map(is_, kept[0], made_from)):
        spine = settings.spine
        prompts = FRAMES[settings.wake.framing], HOW, QUESTION
        briefing = spine, *(each.render(store, name, small=small, spine=spine) for each in prompts)
        kept = _FILTERS.of(store)[name] = made_from, DuplicateFilter(store, name, briefing)
    return kept[1]


def begin(agent: Agent, text: str, effort: Effort, known_before: Instant | None = None) -> Search:
    take_in(agent)
    catalog = Catalog.of(agent.store, agent.name)
    asked = query.read(catalog, text, agent.clock.now(), agent.society.zone)
    return Search(agent.store, catalog, asked, effort, known_before)


def peers_remembered(agent: Agent) -> Authors:
    """Return whose entries the agent recalls. A small model would take them for its own."""
    return agent.peers_read if agent.settings[MEMORY].peers and not agent.engine().small else ()


def read_by(agent: Agent) -> PeerEntries | None:
    authors = peers_remembered(agent)
    return None if authors == () else PeerEntries(agent.store, agent.name, authors)


def has_a_full_keeper(agent: Agent) -> bool:
    settings = agent.settings[MEMORY]
    return settings.keeper and not agent.engine(settings.model).small


def has_an_embedder(agent: Agent) -> bool:
    return agent.society.service(Meanings).of(agent.settings[MEMORY]) is not None


async def probe(agent: Agent, search: Search) -> Probe | None:
    return await probe_for(agent, search.query.topic, search.read)


async def probe_for(agent: Agent, text: str, read: PeerEntries | None) -> Probe | None:
    """Return the probe for a search by meaning, if there is one.

    If the embedder fails, the operator is told once, and keywords do the work alone.
    """
    society = agent.society
    if (meaning := society.service(Meanings).of(agent.settings[MEMORY])) is None:
        return None
    most = None if society.virtual else _EMBEDDED_IN_A_WAKE
    incident = f"embedder/{agent.settings[MEMORY].embedder}"
    try:
        if most is None and Catalog.of(agent.store, agent.name).size > _A_LONG_WAIT:
            await _announce(agent, meaning)
        found = await meaning.probe(agent.store, agent.name, text, most, read)
    except EmbedderFailure as failure:
        told = society.scrubber.text(f"Recall goes by keywords alone. {failure}")
        agent.store.transact(events.alert_once, incident, told)
        return None
    agent.store.transact(events.end_incident, incident, "The embedder works again.")
    return found


async def _announce(agent: Agent, meaning: Meaning) -> None:
    if (backlog := await meaning.backlog(agent.store, agent.name)) > _A_LONG_WAIT:
        structlog.get_logger().warning(f"Time waits while {backlog:,} memories are embedded.")
