"""Everything that a society can do. Sections and tools appear in the order of this list."""

from collections.abc import Iterator, Sequence
from functools import partial

from actors.actor import Child
from habitat import adapting
from habitat.inputs import Input
from habitat.store import Txn
from society import verbs
from society.agent.sections import SECTIONS
from society.agent.tool import Tool
from society.agent.tools import files, inward, social
from society.capability import Capability
from society.care.capability import CARE
from society.channels.capability import CHANNELS
from society.context import Agent, Society
from society.earning.capability import EARNING
from society.embodiment.capability import EMBODIMENT
from society.governance.capability import GOVERNANCE
from society.importing.capability import IMPORTING
from society.judgement.capability import JUDGEMENT
from society.kin.capability import KIN
from society.lab.capability import LAB
from society.learning.capability import LEARNING
from society.mcp.capability import MCP
from society.memory.capability import MEMORY
from society.reading.capability import READING
from society.scripts.capability import SCRIPTS
from society.support.desk import DESK, Desk
from society.support.metabolism import Metabolism
from society.support.night import PUBLISHER, Dreamer, Publisher, Tonight
from society.support.perception import Perception
from society.support.planner import PLANNER, Planner
from society.support.reader import PeerReader
from society.trust.capability import TRUST
from society.works.capability import WORKS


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
