"""Everything that a society can do. Sections and tools appear in the order of this list."""

from collections.abc import Iterator, Sequence
from functools import partial

from actors.actor import Child
from dreams.judgement.feature import JUDGEMENT
from dreams.learning.feature import LEARNING
from dreams.night.jobs import PUBLISHER, Dreamer, Publisher, Tonight
from habitat.agent.context import Agent, Society
from habitat.agent.metabolism import Metabolism
from habitat.agent.tool import Tool
from habitat.approvals.feature import GOVERNANCE
from habitat.feature import Capability
from habitat.life import verbs
from habitat.life.desk import DESK, Desk
from habitat.life.perception import Perception
from habitat.life.planner import PLANNER, Planner
from habitat.life.reader import PeerReader
from habitat.life.sections import SECTIONS
from habitat.life.tools import files, inward, social
from habitat.memory.feature import MEMORY
from habitat.model import adapting
from habitat.store.db import Txn
from habitat.store.inputs import Input
from habitat.trust.feature import TRUST
from society.features.channels.feature import CHANNELS
from society.features.earning.feature import EARNING
from society.features.embodiment.feature import EMBODIMENT
from society.features.federation.feature import KIN
from society.features.importing.feature import IMPORTING
from society.features.mcp.feature import MCP
from society.features.publishing.feature import WORKS
from society.features.scripts.feature import SCRIPTS
from society.features.web_input.feature import READING
from society.homes.feature import LAB
from society.ops.care.feature import CARE


def _tools(agent: Agent) -> Sequence[Tool]:
    return *social.tools(agent), *files.tools(agent), *inward.tools(agent)


def _hosts(society: Society) -> Iterator[Child]:
    yield Child(DESK, partial(Desk, society), serves_others=True)
    yield Child(PLANNER, partial(Planner, society))
    yield Child(PUBLISHER, partial(Publisher, society))


def _on_adaptation(txn: Txn, society: Society, taken: Input) -> str:
    return adapting.take_in(txn, taken.payload)


LIFE = Capability(
    sections=SECTIONS,
    tools=_tools,
    support=(PeerReader, Perception, Metabolism, Dreamer, Tonight),
    hosts=_hosts,
    inputs={**verbs.HANDLERS, adapting.INPUT: _on_adaptation},
)

CAPABILITIES = (
    CHANNELS,  # First: the closing question and recall both look at who has called the agent.
    LIFE,
    EMBODIMENT,
    MEMORY,
    LEARNING,
    SCRIPTS,
    MCP,
    READING,
    WORKS,
    EARNING,
    KIN,
    JUDGEMENT,
    TRUST,
    GOVERNANCE,
    IMPORTING,
    LAB,
    CARE,
)
REHEARSED = (LIFE, MEMORY, LEARNING)
"""Those that a forecast can run, as they reach nothing outside its scratch home."""
