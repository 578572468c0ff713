"""Affordance offers a few things that are possible now, and that the agent has never tried."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from pydantic import Field

from actors.time import DAY, Instant
from dreams.learning import asking, remarks
from dreams.learning.activity import REVIEWED
from dreams.learning.asking import LONGEST_SENTENCE, Words
from dreams.learning.settings import LEARNING
from dreams.learning.switches import REVIEW, learning_job
from habitat.agent.context import Agent
from habitat.agent.job import JobRun
from habitat.agent.process import Process
from habitat.agent.triggers import LOOKED_THROUGH, Trigger
from habitat.feature import features_serving
from habitat.model import replies, shapes
from habitat.model.protocol import Engine, Reply, Request, Schema
from habitat.model.replies import InvalidReply, Shape
from habitat.records import actions, goals, journal
from habitat.records.journal import Entry
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.text import clip, quote

PURPOSE = "affordance"
NOTE = "note"

_MOST_PEERS = 24
_MOST_OFFERS = 3
_MOST_CANDIDATES = 8
_REST = 30 * DAY
"""Before the same thing is considered again."""


class Tried(NamedTuple):
    through: int = 0
    names: tuple[str, ...] = ()
    time: Instant = 0
    """Of the last look."""


_TRIED = Slot[Tried]("tried", Tried, Tried())
_CONSIDERED = Slot[Mapping[str, Instant]]("affordances considered", dict[str, int], {})


class UntriedOptions(NamedTuple):
    untried: Mapping[str, str]
    entries: Sequence[Entry]
    small: bool


class _Offer(Shape):
    option: str = ""
    idea: Words


class _Offers(Shape):
    offers: list[_Offer] = Field(max_length=10)


def note_to(peer: str) -> str:
    return f"{NOTE} to {peer}"


def catch_up(txn: Txn, agent: str) -> None:
    """Record the tools that have run since the last look as tried, whatever came of them."""
    through, names, _ = _TRIED.get(txn, agent)
    tried = {name.casefold() for name in names}
    for action, tool, arguments in txn.execute(
        "SELECT id, tool, iif(tool = ? AND outcome = ?, arguments, NULL) FROM actions"
        " WHERE agent = ? AND id > ? AND outcome IS NOT ? ORDER BY id",
        NOTE,
        actions.OK,
        agent,
        through,
        actions.NOT_RUN,
    ):
        through = action
        tried.add(tool.casefold())
        if arguments:
            tried.add(note_to(str(json.loads(arguments).get("to")).strip()).casefold())
    _TRIED.set(txn, agent, Tried(through, tuple(sorted(tried)), txn.time))


async def _point_out(run: JobRun) -> str:
    agent = run.agent
    agent.store.transact(catch_up, agent.name)
    untried = Affordance(agent.name, agent.settings.spine, agent.clock.now(), _possible(agent))
    return await run.process(untried)


def _possible(agent: Agent) -> dict[str, str]:
    """Return the tools that the agent has now, and the peers that it could write to."""
    granted = agent.settings.wake.tools
    possible = {
        tool.spec.name: tool.spec.description
        for feature in features_serving(agent)
        for tool in feature.tools(agent)
        if not tool.spec.closing
        and tool.usable is None  # It may have nothing to work on by the time the offer is read.
        and (granted is None or tool.spec.name in granted)
    }
    if possible.pop(NOTE, None):
        peers = agent.peers_read or agent.society.agents
        for peer in islice(peers, _MOST_PEERS):
            if peer != agent.name and agent.society.agents[peer].alive:
                possible[note_to(peer)] = ""
    return possible


def _due(agent: Agent, wakes_seen: int) -> Instant | None:
    """After a batch and a half of wakes, and at most daily."""
    new = REVIEWED.get(agent.store, agent.name).wakes - wakes_seen
    is_ripe = new >= 3 * agent.settings[LEARNING].batch // 2
    return _TRIED.get(agent.store, agent.name).time + DAY if is_ripe else None


JOB = learning_job(
    "affordance",
    Trigger(
        _due,
        reach=lambda agent, _: REVIEWED.get(agent.store, agent.name).wakes,
        cursor=LOOKED_THROUGH,
        after=(REVIEW,),
    ),
    _point_out,
)


@dataclass(frozen=True)
class Affordance(Process[UntriedOptions, dict[str, str]]):
    skip_event = asking.SKIPPED

    agent: str
    spine: str
    now: Instant
    possible: Mapping[str, str]
    """What each thing that it can do now is for, by name, unless the name says it."""

    def find(self, db: Db, engine: Engine) -> UntriedOptions | None:
        tried, considered = set(_TRIED.get(db, self.agent).names), self._resting(db)
        names = [n for n in self.possible if n.casefold() not in tried and n not in considered]
        untried = {n: self.possible[n] for n in names[: 1 if engine.small else _MOST_CANDIDATES]}
        entries = [] if engine.small else journal.tail(db, self.agent, 3)
        return UntriedOptions(untried, entries, engine.small) if untried else None

    def request(self, db: Db, openings: UntriedOptions, engine: Engine) -> Request:
        open_goals = [] if openings.small else goals.current(db, self.agent)
        room = min(engine.prompt_tokens // 25, 60)
        page: dict[str, Sequence[str]] = {
            "Latest entries": [quote(clip(entry.text, 60)) for entry in openings.entries],
            "Open goals": [quote(goal.title) for goal in open_goals],
            "Never tried": [
                f"{name}: {quote(clip(use, room))}" if use else name
                for name, use in openings.untried.items()
            ],
        }
        spine, schema = clip(self.spine, engine.prompt_tokens // 20), _schema(openings)
        return asking.request(PURPOSE, db, self.agent, engine, page, schema, openings, spine=spine)

    def check(self, openings: UntriedOptions, reply: Reply) -> dict[str, str]:
        if openings.small:
            ideas = dict.fromkeys(openings.untried, asking.parse_small(_Offer, reply).idea)
        else:
            ideas = {offer.option: offer.idea for offer in replies.parse(_Offers, reply).offers}
        if unknown := sorted(ideas.keys() - openings.untried.keys()):
            raise InvalidReply(f"{clip(unknown[0], 20)!r} is not among the things never tried.")
        return {
            name: "" if remarks.gives_an_order(idea) else clip(idea, 80)
            for name, idea in list(ideas.items())[:_MOST_OFFERS]
        }

    def commit(self, txn: Txn, openings: UntriedOptions, ideas: dict[str, str], call: int) -> None:
        cited = [*(entry.id for entry in openings.entries), f"call:{call}"]
        for name, idea in ideas.items():
            text = f"Possible, and never tried: {name}.{f' {quote(idea)}' if idea else ''}"
            remarks.tell(txn, self.agent, PURPOSE, name, text, cited)

    def _resting(self, db: Db) -> dict[str, Instant]:
        considered = _CONSIDERED.get(db, self.agent)
        return {name: time for name, time in considered.items() if self.now - time < _REST}

    def advance(self, txn: Txn, openings: UntriedOptions) -> None:
        resting = self._resting(txn) | dict.fromkeys(openings.untried, txn.time)
        _CONSIDERED.set(txn, self.agent, resting)


def _schema(openings: UntriedOptions) -> Schema:
    if openings.small:
        return shapes.record(idea=asking.beginning("It could help you"))
    offer = shapes.record(
        option=shapes.one_of(openings.untried), idea=shapes.text(LONGEST_SENTENCE)
    )
    return shapes.record(offers=shapes.list_of(offer, _MOST_OFFERS))
