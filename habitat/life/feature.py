"""A self, peers, notes, a budget and an operator: what every society has."""

from collections.abc import Iterator, Sequence
from functools import partial

from actors.actor import Child
from habitat.agent.context import Agent, Society
from habitat.agent.metabolism import Metabolism
from habitat.agent.tool import Tool
from habitat.feature import Feature
from habitat.home.input_dispatcher import INPUT_DISPATCHER, InputDispatcher
from habitat.life import tables, verbs
from habitat.life.baseline import BASELINE
from habitat.life.perception import Perception
from habitat.life.planner import PLANNER, Planner
from habitat.life.reader import PeerReader
from habitat.life.sections import SECTIONS
from habitat.life.tools import files, inward, social
from habitat.model import adapting
from habitat.store.db import Txn
from habitat.store.inputs import Input


def _tools(agent: Agent) -> Sequence[Tool]:
    return *social.tools(agent), *files.tools(), *inward.tools(agent)


def _hosts(society: Society) -> Iterator[Child]:
    yield Child(INPUT_DISPATCHER, partial(InputDispatcher, society), serves_others=True)
    yield Child(PLANNER, partial(Planner, society))


def _on_adaptation(txn: Txn, society: Society, taken: Input) -> str:
    return adapting.take_in(txn, taken.payload)


FEATURE = Feature(
    name="life",
    after=("channels",),  # The closing question names whoever has called the agent.
    tables=tables.TABLES,
    cursors=tables.CURSORS,
    checks=tables.CHECKS,
    sections=SECTIONS,
    tools=_tools,
    support=(PeerReader, Perception, Metabolism),
    hosts=_hosts,
    inputs={**verbs.HANDLERS, adapting.INPUT: _on_adaptation},
    baseline=BASELINE,
)
