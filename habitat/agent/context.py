"""What actors are given: the society's shared parts, and one agent's place among them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from actors.clock import Clock
from actors.real_clock import RealClock
from actors.supervision import Tree
from actors.time import SECOND, Duration, Instant
from actors.virtual_clock import VirtualClock
from habitat.errors import BadInput, suggest
from habitat.files.editable import EditableFiles
from habitat.model.protocol import Engine
from habitat.model.provider import Provider
from habitat.money.budget import SwitchedOff
from habitat.money.caps import Lowered
from habitat.money.home_books import HomeBooks
from habitat.money.meter import Meter, Tab, Unavailable
from habitat.money.witness import Witness
from habitat.records import events, life
from habitat.records.documents import edition
from habitat.records.life import BLOCKED, LIFE, Blocked
from habitat.secrets import Scrubber
from habitat.settings.load import Config, fold, traits_from
from habitat.settings.lowered import Lowering
from habitat.settings.schema import EVERYBODY, AgentConfig
from habitat.store import inputs
from habitat.store.circumstances import STOPPING
from habitat.store.db import Db, Store, Txn
from habitat.store.state import EVERYONE, Slot

if TYPE_CHECKING:
    from habitat.agent.support import Sense

T = TypeVar("T")

MIND = "mind"
SOCIETY_ACTORS = "society"

STARTED = Slot[Instant | None]("started", int | None, None)
OVERRIDES = Slot[Mapping[str, Any]]("overrides", dict[str, Any], {})
"""What planned events have changed about an agent, by dotted key."""


def settings_of(db: Db, configured: AgentConfig) -> AgentConfig:
    overrides = OVERRIDES.get(db, configured.name)
    return configured.overlaid(traits_from(overrides)) if overrides else configured


@dataclass(eq=False)
class Society:
    """A home that is open for writing. Without a daemon it has no engines, services or tree."""

    home: Path
    config: Config
    store: Store
    wall: RealClock
    secrets: Mapping[str, str] = field(repr=False)
    engines: Mapping[str, Engine] = field(default_factory=dict)
    rig: Callable[[Engine], Engine] | None = None
    """Sees each engine before its first use, an embedder's too, and may replace it."""
    services: dict[type, object] = field(default_factory=dict)
    tree: Tree | None = None
    until: Instant | None = None
    """When this run is to end."""
    stop_reason: str = ""
    failed: bool = False
    restarts: bool = False
    is_put_away: bool = False
    casualties: list[str] = field(default_factory=list)
    """What was said of each actor that a supervisor gave up on."""

    def __post_init__(self) -> None:
        file = self.config.file
        self.opened = self.wall.now()
        self.last_event_when_opened = events.last_id(self.store)
        self.last_input_when_opened = inputs.last_id(self.store)
        self.clock: Clock = self.store.clock
        self.virtual = isinstance(self.clock, VirtualClock)
        self.is_live = file.society.live
        """Whether it may connect to the open world. Agents are offered the same either way."""
        self.zone = file.society.zone
        self.scrubber = Scrubber(self.secrets.values())
        self.files = EditableFiles(self.store, self.scrubber)
        self.lowering = Lowering(self.home, self.config)
        self.meter_by(Witness(self.store), look=self.lowering.look)
        self.agents = {name: Agent(name, i, self) for i, name in enumerate(self.config.agents)}

    def meter_by(
        self,
        witness: Witness,
        door: Callable[[Engine, RealClock], Provider] = Provider,
        look: Callable[[], Lowered] = dict,
    ) -> None:
        """A replay puts its record in the place of the real world and of the providers."""
        self.books = HomeBooks(self.store, self.wall, self.config.caps, witness, look)
        seed = self.config.file.society.seed
        self.witness = witness
        self.meter = Meter(self.books, self.clock, self.wall, self.scrubber, seed, witness, door)
        self.meter.when_refused = lambda refusal: self.stop(str(refusal), failed=True)

    @property
    def started(self) -> Instant:
        return STARTED.get(self.store, EVERYONE) or self.clock.now()

    def fitted(self, engine: Engine) -> Engine:
        return self.witness.priced(self.rig(engine) if self.rig else engine)

    def service(self, kind: type[T]) -> T:
        """Return what a feature's `service` yielded."""
        return cast(T, self.services[kind])

    def agent(self, name: str) -> Agent:
        """By its name in any letter case. Raises BadInput."""
        named = self.config.groups.get(fold(name), ())
        if len(named) != 1:
            raise BadInput(f"There is no agent {name!r}. {suggest(name, self.agents)}")
        return self.agents[named[0]]

    def nudge(self, actor: str) -> None:
        if self.tree is not None:
            self.tree.nudge(actor)

    def stop_if_extinct(self) -> None:
        """A virtual run with no end would otherwise race through empty years."""
        if self.virtual and self.until is None and not any(a.alive for a in self.agents.values()):
            self.stop("every agent has died")

    def stop(self, reason: str, *, failed: bool = False) -> None:
        if not self.stop_reason or (failed and not self.failed):
            self.stop_reason, self.failed = reason, failed
        self.restarts = False
        self.witness.note(STOPPING, failed)
        self.clock.stop(drain=failed)

    def restart(self, reason: str) -> None:
        """Stop cleanly, and go on at once with society.toml as it now is."""
        if not self.stop_reason:
            self.stop(reason)
            self.restarts = True


def until_settings_change(derive: Callable[[Agent], T]) -> Callable[[Agent], T]:
    """Keep what follows from the config and an agent's settings. Never mutate what is returned."""

    @wraps(derive)
    def kept(agent: Agent) -> T:
        try:
            value: T = agent.derived[derive]
        except KeyError:
            value = agent.derived[derive] = derive(agent)
        return value

    return kept


def until_prompts_change(derive: Callable[[Agent], T]) -> Callable[[Agent], T]:
    """The same for what also goes by its model and the documents, carry-forward apart."""

    @wraps(derive)
    def kept(agent: Agent) -> T:
        editions = edition(agent.store, agent.name), edition(agent.store, EVERYONE)
        made_from = *editions, agent.engine().name
        known: tuple[object, T] | None = agent.derived.get(derive)
        if known is None or known[0] != made_from:
            known = agent.derived[derive] = made_from, derive(agent)
        return known[1]

    return kept


class Agent:
    # Once `settings` is cached, Python reads anything else in the instance's dict more slowly.
    __slots__ = ("__dict__", "clock", "derived", "name", "society", "store")

    def __init__(self, name: str, index: int, society: Society) -> None:
        self.name = name
        self.index = index
        self.society = society
        self.store = society.store
        self.clock = society.clock
        self.roles: tuple[str, ...] = ()
        """Of its actors, once they run."""
        self.followers: tuple[str, ...] = ()
        self.senses: Sequence[type[Sense]] = ()
        self.derived: dict[object, Any] = {}
        """What follows from its settings. It is emptied when they change."""
        self.store.on_forgetting.append(self._forget_settings)

    @cached_property
    def settings(self) -> AgentConfig:
        return settings_of(self.store, self.society.config.agents[self.name])

    def override(self, txn: Txn, overrides: Mapping[str, Any]) -> None:
        OVERRIDES.set(txn, self.name, overrides)
        self._forget_settings()

    def _forget_settings(self) -> None:
        vars(self).pop("settings", None)
        self.derived.clear()

    @property
    @until_settings_change
    def peers_read(self) -> tuple[str, ...] | None:
        """None for everyone."""
        config, reads = self.society.config, self.settings.reads
        if any(name.lower() in EVERYBODY for name in reads):
            return None
        still_here = [name for name in reads if fold(name) in config.groups]
        return tuple(name for name in config.members(still_here) if name != self.name)

    @property
    def alive(self) -> bool:
        return life.is_alive(self.store, self.name)

    def actor(self, role: str) -> str:
        return f"agents/{self.name}/{role}"

    def nudge(self, role: str | None = None) -> None:
        """One of its actors, or all."""
        for each in self.roles if role is None else (role,):
            self.society.nudge(self.actor(each))

    def may_think_at(self, wanted: Instant | None) -> Instant | None:
        """When it may next call a model, for something that is due at `wanted`."""
        standing = LIFE.get(self.store, self.name)
        if wanted is None or standing.died is not None or standing.paused or standing.starving:
            return None
        # A machine that wakes from sleep may be past the lease before anything has marked it held.
        is_lapsed = standing.lease and self.clock.now() >= standing.lease
        return None if standing.held or is_lapsed else wanted

    def stagger(self, step: Duration, within: Duration) -> Duration:
        """Its place in a queue of all agents, so that they do not all wake at once."""
        return self.index * min(step, within // len(self.society.agents))

    def engine(self, model: str | None = None) -> Engine:
        """Its own model or the one named, or during an outage the first fallback that is up."""
        engines, meter = self.society.engines, self.society.meter
        engine = first = engines[model or self.settings.model]
        if first.fallback is None:
            return first
        for _ in engines:  # Fallbacks may form a ring.
            if meter.outage(engine, None if model else self.name) is None:
                return engine
            engine = engines[engine.fallback or engine.name]
        return first

    def outage_behind(self, engine: Engine) -> Unavailable | None:
        """If this is a fallback, and will not do: the outage to wait out instead."""
        own = self.society.engines[self.settings.model]
        if engine is own:
            return None
        outage = self.society.meter.outage(own, self.name)
        why = f"{outage or own.name + ' was out.'} Its fallback, {engine.name}, costs too much."
        return Unavailable(why, (outage and outage.retry_at) or self.society.wall.now() + SECOND)

    def tab(self, model: str | None = None) -> Tab:
        engine = self.engine(model)
        return Tab(
            *(self.name, engine, self.settings.budget.agent_daily_cap),
            fallback=self.society.engines[engine.fallback] if engine.fallback else None,
            is_called_off=self.is_called_off,
        )

    def is_called_off(self) -> bool:
        """On the real clock, a pause or a stop may come while a call waits for its turn."""
        if self.society.virtual:
            return False
        return self.clock.stopping or self.may_think_at(self.clock.now()) is None

    def retry_time(self, obstacle: Unavailable, model: str | None = None) -> Instant | None:
        """When to try again, if at all. Virtual time cannot wait for the wall, so its run ends."""
        if isinstance(obstacle, SwitchedOff):
            return obstacle.retry_at
        if obstacle.outage and self.society.meter.outage(self.engine(model)) is None:
            return self.clock.now()
        if self.society.virtual:
            self.society.stop(str(obstacle), failed=True)
            return None
        return obstacle.retry_at

    def block(self, obstacle: Unavailable) -> None:
        """Pause its wakes until the obstacle may have gone. A virtual run needs someone awake."""
        society, until = self.society, self.retry_time(obstacle)
        has_fallback = until is not None and until <= self.clock.now()
        if isinstance(obstacle, SwitchedOff):
            has_fallback = society.meter.outage(self.engine(), self.name) is None
        blocked = None if has_fallback else Blocked(str(obstacle), until)
        self.store.transact(BLOCKED.set, self.name, blocked)
        living = (name for name, agent in society.agents.items() if agent.alive)
        if blocked and society.virtual and all(BLOCKED.get(self.store, name) for name in living):
            society.stop(str(obstacle), failed=True)
