"""The planner: it carries out the `[[events]]` of society.toml, each once."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from actors.time import Instant
from habitat import events
from habitat.life import RHYTHM
from habitat.sources import OPERATOR
from habitat.state import Slot
from habitat.store import Db, Txn
from habitat.text import to_json
from society import verbs
from society.config import values
from society.config.load import Config, fold
from society.config.schema import EventConfig
from society.context import OVERRIDES, SOCIETY_ACTORS, Agent, Society
from society.roster import retime

PLANNER = f"{SOCIETY_ACTORS}/planner"

_DONE = Slot[bool]("event done", bool, False)


class Planned(NamedTuple):
    time: Instant
    key: str
    """Made from what it says, so that adding or moving other events does not repeat it."""
    event: EventConfig
    agents: frozenset[str]
    changes: Mapping[str, Any]


class Planner:
    def __init__(self, society: Society) -> None:
        self._society = society
        self._plan = remaining(society.store, society.config, society.started)

    def due(self) -> Instant | None:
        while self._plan and _DONE.get(self._society.store, self._plan[0].key):
            del self._plan[0]
        return self._plan[0].time if self._plan else None

    async def act(self, requests: Sequence[object]) -> None:
        self._society.store.transact(self._carry_out, self._plan[0])

    def _carry_out(self, txn: Txn, planned: Planned) -> None:
        event, source = planned.event, f"planned:{planned.key}"
        _DONE.set(txn, planned.key, True)
        for name in self._society.config.members(event.agents):
            agent = self._society.agents[name]
            if planned.changes:
                _change(txn, agent, planned.changes, source)
            if event.fund and agent.alive:
                verbs.fund(txn, agent, event.fund, source)
            if event.say and agent.alive:
                verbs.say(txn, agent, self._society.scrubber.text(event.say), source)


def remaining(db: Db, config: Config, started: Instant) -> list[Planned]:
    """The events that have yet to happen, the soonest first."""
    plan = []
    repeats: Counter[str] = Counter()
    for event, changes in zip(config.file.events, config.changes, strict=True):
        at = event.at
        time = started + at if isinstance(at, int) else values.instant(at, config.file.society.zone)
        wanted = event.set and event.set.model_dump(mode="json", exclude_unset=True, warnings=False)
        said = to_json([time, sorted(map(fold, event.agents)), wanted, event.say, event.fund])
        repeats[said] += 1
        key = hashlib.sha256(f"{said}{repeats[said]}".encode()).hexdigest()[:12]
        if not _DONE.get(db, key):
            plan.append(Planned(time, key, event, frozenset(config.members(event.agents)), changes))
    return sorted(plan, key=lambda planned: planned.time)


def _change(txn: Txn, agent: Agent, changes: Mapping[str, Any], source: str) -> None:
    clean = agent.society.scrubber.value(changes)
    OVERRIDES.set(txn, agent.name, {**OVERRIDES.get(txn, agent.name), **clean})
    interval = RHYTHM.get(txn, agent.name).interval
    retime(txn, agent, agent.settings.heartbeat if "heartbeat" in changes else interval)
    said = ", ".join(f"{key} = {to_json(value)}" for key, value in clean.items())
    events.record(
        txn, "set", f"As planned, {agent.name} has {said}.", agent.name, OPERATOR, [source]
    )
    agent.nudge()
