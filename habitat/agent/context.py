"""What actors are given: the society's shared parts, and one agent's place among them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from actors.clock import Clock
from actors.real_clock import RealClock
from actors.time import Duration, Instant
from actors.virtual_clock import VirtualClock
from habitat.agent.run import Run
from habitat.errors import BadInput, suggest
from habitat.files.editable import EditableFiles
from habitat.model.protocol import Engine, Wait
from habitat.model.provider import Provider
from habitat.money.budget import Budget
from habitat.money.external_facts import ExternalFacts
from habitat.money.home_budget import HomeBudget
from habitat.money.meter import CallAccount, Meter
from habitat.records import events, life
from habitat.records.life import DESCENT, LIFE
from habitat.secrets import Scrubber
from habitat.settings.load import Config, fold, traits_from
from habitat.settings.lowered import Lowering
from habitat.settings.schema import EVERYBODY, AgentConfig
from habitat.store import inputs
from habitat.store.db import Db, Txn
from habitat.store.state import EVERYONE, Slot, draw
from habitat.store.writer import Store

T = TypeVar("T")

MIND = "mind"
SOCIETY_ACTORS = "society"

STARTED = Slot[Instant | None]("started", int | None, None)
OVERRIDES = Slot[Mapping[str, Any]]("overrides", dict[str, Any], {})
"""What planned events have changed about an agent, by dotted key. See `Agent.override`."""


def settings_of(db: Db, configured: AgentConfig) -> AgentConfig:
    overrides = OVERRIDES.get(db, configured.name)
    settings = configured.overlaid(traits_from(overrides)) if overrides else configured
    if DESCENT.get(db, settings.name).parent is None or settings.births.income:
        return settings
    return settings.overlaid(traits_from({"budget.daily_income": 0}))  # A birth makes no money.


@dataclass(frozen=True)
class StandIns:
    """What a replay, a rehearsal or an experiment puts in the place of the real thing."""

    wrap_engine: Callable[[Engine], Engine] = lambda engine: engine
    """Sees each engine before its first use, an embedder's too, and may replace it."""
    wrap_meter: Callable[[Meter], Meter] = lambda meter: meter
    sponsor: Budget | None = None
    """Whose real money is spent, if this home is only a copy."""
    provider: Callable[[Engine, RealClock], Provider] = Provider
    external_facts: ExternalFacts | None = None
    """A record of the outside world. With one, nothing connects and no cap is read from disk."""
    files: EditableFiles | None = None
    config_folder: Path | None = None


@dataclass(eq=False)
class _Cast:
    """The part of a society that a birth changes."""

    config: Config
    agents: Mapping[str, Agent] = field(default_factory=dict)

    def set(self, config: Config, agents: Mapping[str, Agent]) -> None:
        self.config, self.agents = config, agents


@dataclass(frozen=True, eq=False)
class Society:
    """A home that is open for writing."""

    home: Path
    config_folder: Path
    """Where the config's relative paths begin. It is the home, except in a rehearsal."""
    _cast: _Cast
    store: Store
    clock: Clock
    wall: RealClock
    secrets: Mapping[str, str] = field(repr=False)
    scrubber: Scrubber
    files: EditableFiles
    external_facts: ExternalFacts
    lowering: Lowering
    budget: HomeBudget
    meter: Meter
    run: Run
    is_live: bool
    """Whether it may connect to the open world. Agents are offered the same either way."""
    is_replay: bool
    """Whether all inputs come from a record, so that none may be handed in."""
    _wrap_engine: Callable[[Engine], Engine]
    engines: dict[str, Engine] = field(default_factory=dict)
    """By model's name, as a daemon opens them."""
    services: dict[type, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        config: Config,
        store: Store,
        wall: RealClock,
        secrets: Mapping[str, str],
        stand_ins: StandIns,
    ) -> Society:
        home, clock, table = store.home, store.clock, config.file.society
        is_recorded = stand_ins.external_facts is not None
        external_facts = stand_ins.external_facts or ExternalFacts(store)
        scrubber = Scrubber(secrets.values())
        run = Run(clock, external_facts, wall.now(), events.last_id(store), inputs.last_id(store))
        run.window = table.window if isinstance(clock, VirtualClock) else 0
        lowering = Lowering(home, config)
        budget = HomeBudget(
            store, wall, config.caps, external_facts, dict if is_recorded else lowering.look
        )
        meter = Meter(budget, clock, wall, scrubber, table.seed, external_facts, stand_ins.provider)
        meter.sponsor = stand_ins.sponsor
        meter.when_refused = lambda refusal: run.stop(str(refusal), failed=True)
        return cls(
            home=home,
            config_folder=stand_ins.config_folder or home,
            _cast=_Cast(config),
            store=store,
            clock=clock,
            wall=wall,
            secrets=secrets,
            scrubber=scrubber,
            files=stand_ins.files or EditableFiles(store, scrubber),
            external_facts=external_facts,
            lowering=lowering,
            budget=budget,
            meter=stand_ins.wrap_meter(meter),
            run=run,
            is_live=table.live and not is_recorded,
            is_replay=is_recorded,
            _wrap_engine=stand_ins.wrap_engine,
        )

    def __post_init__(self) -> None:
        self._recast()
        self.store.when_cleared = self._forget_settings

    def _forget_settings(self) -> None:
        for agent in self.agents.values():
            agent.forget_settings()

    @property
    def config(self) -> Config:
        """With those who have been born so far. A birth makes a new one."""
        return self._cast.config

    @property
    def agents(self) -> Mapping[str, Agent]:
        """The living, the dead, and newcomers who are yet to join. A birth makes a new mapping."""
        return self._cast.agents

    def take_in_births(self, txn: Txn) -> None:
        """Add the children that the roster has gained, unless the transaction is undone."""
        txn.if_undone.append(partial(self._cast.set, self.config, self.agents))
        self._recast()

    def _recast(self) -> None:
        config = self.config.with_born(life.parents(self.store))
        known = self.agents.get
        agents = {name: known(name) or Agent(name, n, self) for n, name in enumerate(config.agents)}
        self._cast.set(config, agents)

    @cached_property
    def virtual(self) -> bool:
        return isinstance(self.clock, VirtualClock)

    @cached_property
    def zone(self) -> ZoneInfo:
        return self.config.file.society.zone

    @property
    def started(self) -> Instant:
        return STARTED.get(self.store, EVERYONE) or self.clock.now()

    def wrapped(self, engine: Engine) -> Engine:
        """Return the engine as this society is to use it."""
        return self.external_facts.priced(self._wrap_engine(engine))

    def service(self, kind: type[T]) -> T:
        """Return what a feature's `service` yielded."""
        service: T = self.services[kind]
        return service

    def agent(self, name: str) -> Agent:
        """Return the agent of this name, in any letter case. Raises BadInput."""
        named = self.config.groups.get(fold(name), ())
        if len(named) != 1:
            raise BadInput(f"There is no agent {name!r}. {suggest(name, self.agents)}")
        return self.agents[named[0]]

    def stop_if_extinct(self) -> None:
        """A virtual run with no end would otherwise race through empty years."""
        if (
            self.virtual
            and self.run.until is None
            and all(LIFE.get(self.store, name).died is not None for name in self.agents)
        ):
            self.run.stop("every agent has died")


class Agent:
    def __init__(self, name: str, index: int, society: Society) -> None:
        self.name = name
        self.index = index
        self.society = society
        self.store = society.store
        self.clock = society.clock
        self.roles: tuple[str, ...] = ()
        """The roles of its actors, once they run."""
        self.followers: tuple[str, ...] = ()
        """Those of its actors that look again after each wake."""
        self.senses: Mapping[str, Callable[[Agent], bool]] = {}
        """For the actor of each sense, whether it has news."""

    @cached_property
    def settings(self) -> AgentConfig:
        """The agent's settings as they are now, with the changes made by planned events."""
        return settings_of(self.store, self.society.config.agents[self.name])

    def override(self, txn: Txn, overrides: Mapping[str, Any]) -> None:
        OVERRIDES.set(txn, self.name, overrides)
        self.forget_settings()

    def forget_settings(self) -> None:
        vars(self).pop("settings", None)

    @property
    def peers_read(self) -> tuple[str, ...] | None:
        """The peers whose journals the agent reads, or None for everyone."""
        return peers_read(self.society.config, self.settings)

    @property
    def has_peers(self) -> bool:
        """Whether another agent of its home is alive."""
        for name in self.society.agents:
            if name != self.name and life.is_alive(self.store, name):
                return True
        return False

    @property
    def alive(self) -> bool:
        return life.is_alive(self.store, self.name)

    @property
    def end_of_life(self) -> Instant | None:
        lifespan = self.settings.births.lifespan
        born = None if lifespan is None else LIFE.get(self.store, self.name).born
        return None if lifespan is None or born is None else born + lifespan

    @property
    def is_too_old(self) -> bool:
        return (end := self.end_of_life) is not None and end <= self.clock.now()

    def actor(self, role: str) -> str:
        return f"agents/{self.name}/{role}"

    def nudge(self, role: str | None = None) -> None:
        """One of its actors, or all."""
        for each in self.roles if role is None else (role,):
            self.society.run.nudge(self.actor(each))

    def may_think_at(self, wanted: Instant | None) -> Instant | None:
        """When it may next call a model, for something that is due at `wanted`."""
        standing = LIFE.get(self.store, self.name)
        if wanted is None or standing.died is not None or standing.paused or standing.starving:
            return None
        if standing.born is None or (self.settings.births.lifespan and self.is_too_old):
            return None
        # A machine that wakes from sleep may be past the lease before anything has marked it held.
        is_lapsed = standing.lease and self.clock.now() >= standing.lease
        return None if standing.held or is_lapsed else wanted

    def stagger(self, step: Duration, within: Duration) -> Duration:
        """Its wait in a queue of all agents, so that they do not all wake at once."""
        places = _places(self.society.config.file.society.seed, len(self.society.agents))
        return places[self.index] * min(step, within // len(places))

    def engine(self, model: str | None = None) -> Engine:
        """Its own model or the one named, or during an outage the first fallback that is up."""
        first = self.society.engines[model or self.settings.model]
        if first.fallback is None:
            return first
        engine, engines, meter = first, self.society.engines, self.society.meter
        for _ in engines:  # Fallbacks may form a ring.
            if meter.outage(engine, None if model else self.name) is None:
                return engine
            engine = engines[engine.fallback or engine.name]
        return first

    def account(self, model: str | None = None, wait: Wait = Wait.NEVER) -> CallAccount:
        engine = self.engine(model)
        return CallAccount(
            *(self.name, engine, self.settings.budget.agent_daily_cap),
            fallback=self.society.engines[engine.fallback] if engine.fallback else None,
            is_called_off=self.is_called_off,
            can_wait=Wait.BRIEFLY if self.society.virtual else wait,
            listed_as=self.society.config.settings_from.get(self.name),
        )

    def is_called_off(self) -> bool:
        """On the real clock, a pause or a stop may come while a call waits for its turn."""
        if self.society.virtual:
            return False
        return self.clock.stopping or self.may_think_at(self.clock.now()) is None


@lru_cache(maxsize=1)
def _places(seed: int, count: int) -> dict[int, int]:
    """Return each agent's place in the queue, by its index. It is drawn, so no role leads."""
    queue = sorted(range(count), key=lambda index: draw(seed, "society/line", index))
    return {index: place for place, index in enumerate(queue)}


def peers_read(config: Config, settings: AgentConfig) -> tuple[str, ...] | None:
    """Return the peers whose journals an agent reads, or None for everyone."""
    if not settings.reads:
        return ()
    if any(name.lower() in EVERYBODY for name in settings.reads):
        return None
    still_here = [name for name in settings.reads if fold(name) in config.groups]
    return tuple(name for name in config.members(still_here) if name != settings.name)
