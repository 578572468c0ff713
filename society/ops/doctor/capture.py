"""The requests that a config leads to, overheard in a scratch society that lives on `rules`.

So they are built, and their replies judged, by the code that does so in earnest. They show each
agent as society.toml describes it, and nothing of the life that it has lived.
"""

import shutil
import tempfile
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from actors.real_clock import RealClock
from actors.time import DAY, HOUR, MINUTE, Duration
from dreams.developer import wishing
from dreams.developer.records import add_wish
from dreams.doctrine.settings import DOCTRINE
from dreams.judgement import gate, judges
from dreams.judgement.checks import GRADE, GRADER
from dreams.judgement.settings import GATES
from dreams.learning import repetition
from dreams.learning.settings import LEARNING
from habitat import prompts, registry
from habitat.agent.context import StandIns
from habitat.agent.draft import Draft
from habitat.agent.tool import Result, Step
from habitat.agent.triggers import dawns
from habitat.errors import Failure
from habitat.feature import Feature, Features
from habitat.files.copies import place
from habitat.home import homes
from habitat.memory.settings import MEMORY
from habitat.model.protocol import Engine, Reply, Request, ToolCall, schema_json
from habitat.money.meter import CallAccount, Meter
from habitat.records.life import LIFE
from habitat.settings.load import Config, fold
from habitat.settings.schema import EVERY_PEER, AgentConfig, Night
from habitat.settings.table import Table
from habitat.sources import OPERATOR
from habitat.store.state import EVERYONE
from habitat.text import to_json
from habitat.wake import dispatch
from society.features.embodiment.conversation import PURPOSE as PLAY
from society.features.mcp import feature as mcp
from society.features.scripts.settings import OUTSIDE
from society.models.rules import Rules
from society.ops.costs.rehearsal import cast_of
from society.runtime import daemon
from society.runtime.care import logs
from society.runtime.care.settings import CareConfig

_HEARTBEAT = 20 * MINUTE
_PLENTY = 10**13
_LARGEST_BATCH = 16
_BETWEEN_STEPS_OF_PLAY = 8 * HOUR
_WISH = "A program that adds up the numbers that it is given."
_WORK = to_json({"text": "The tide came in twice today, and I noticed it only once."})


@dataclass(frozen=True)
class Sample:
    agent: str
    model: str
    request: Request
    check: Callable[[Reply], object]
    """Reads a reply as the process that asked would, and does nothing with it."""

    @property
    def kind(self) -> tuple[str, str, frozenset[str]]:
        return self.model, self.request.purpose, self.request.tool_names

    @property
    def demands(self) -> int:
        request = self.request
        return len(request.tools) + len(schema_json(request.schema) if request.schema else "")


async def samples(home: Path, config: Config, engines: Mapping[str, Engine]) -> list[Sample]:
    """For each model, a wake with each set of tools, and then each process's largest schema."""
    heard: list[Sample] = []
    for agents in _casts(config):
        for understudies in _with_fallbacks(engines):
            heard += await _overhear(home, config, agents, understudies, understudies)
            # `rules` cannot fill a small model's forms, which would leave its night with no work.
            large = {name: replace(each, small=False) for name, each in understudies.items()}
            if large != understudies:
                heard += await _overhear(home, config, agents, large, understudies)
    in_order = sorted(heard, key=lambda each: (not each.request.tools, each.request.purpose))
    return _largest(in_order, lambda each: each.kind)


def _largest(heard: Iterable[Sample], key: Callable[[Sample], object]) -> list[Sample]:
    kept: dict[object, Sample] = {}
    for sample in heard:
        kept[key(sample)] = max(kept.get(key(sample), sample), sample, key=lambda s: s.demands)
    return list(kept.values())


def _leads(config: Config) -> set[str]:
    """Those who wake: two of each table, and whoever is named. The others are only company."""
    named = [config.file[DOCTRINE].curator or "", *(a[GATES].judge for a in config.agents.values())]
    named += [name for event in config.file.events for name in event.agents]
    named += [table.name for table in config.file.agents]
    return {name for each in set(named) for name in config.groups.get(fold(each), ())[:2]}


def _casts(config: Config) -> Iterator[Mapping[str, AgentConfig]]:
    """The agents as they start, and after each event that may change what they send."""
    needed = {*_leads(config), *cast_of(config.agents).values()}
    agents = {name: settings for name, settings in config.agents.items() if name in needed}
    yield agents
    for event in config.file.events:
        if event.set is not None and event.set.model_fields_set & {"model", "wake", "dreams"}:
            changed = agents.keys() & config.members(event.agents)
            agents = agents | {name: agents[name].overlaid(event.set) for name in changed}
            yield agents


def _with_fallbacks(engines: Mapping[str, Engine]) -> Iterator[Mapping[str, Engine]]:
    """Who answers to each name: the model itself, then its fallback, then that one's."""
    answering, seen = engines, set[tuple[str, str]]()
    while fresh := {(name, engine.name) for name, engine in answering.items()} - seen:
        yield answering
        seen |= fresh
        answering = {name: engines[each.fallback or each.name] for name, each in answering.items()}


async def _overhear(
    home: Path,
    config: Config,
    agents: Mapping[str, AgentConfig],
    by_day: Mapping[str, Engine],
    at_dawn: Mapping[str, Engine],
) -> list[Sample]:
    """One day and night. If the day's engines are others, only the night's requests count."""
    heard: list[Sample] = []

    def listen(meter: Meter) -> Meter:
        return cast(Meter, _Listener(meter, heard, lambda time: society.clock.sleep(time)))

    async with AsyncExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="society-doctor-")))
        for owner in (EVERYONE, *agents):
            if (home / (folder := place(owner, prompts.FOLDER))).is_dir():
                shutil.copytree(home / folder, scratch / folder)
        kept = (each for each in registry.of(config) if each.name not in ("homes", "care"))
        kept = (replace(f, service=mcp.connected) if f is mcp.FEATURE else f for f in kept)
        features = Features((Feature("doctor", guard=_run_nothing), *kept))
        stand_ins = StandIns(wrap_meter=listen, config_folder=home)
        society = stack.enter_context(
            homes.opened(
                scratch,
                _staged(config, agents),
                RealClock(),
                features=features,
                stand_ins=stand_ins,
            )
        )
        logs.send_to(lambda _: None, society, as_json=False)
        society.engines.update(_on_rules(by_day, features))
        homes.bring_up(society)
        await daemon.open_services(society, stack)
        for agent in filter(wishing.JOB.serves, society.agents.values()):
            society.store.transact(add_wish, agent.name, _WISH, ())
        for name in agents.keys() - _leads(config):
            society.store.transact(
                LIFE.set, name, LIFE.get(society.store, name)._replace(paused=True)
            )

        async def change_engines() -> None:
            society.engines.update(_on_rules(at_dawn, features))
            heard.clear()

        if by_day is not at_dawn:
            dawn = dawns(society).next_after(society.started)
            society.clock.at(dawn - MINUTE, "doctor", change_engines)
        until = society.clock.now() + DAY
        daemon.prepare(society, until).start()
        await society.clock.run(until)
        if society.run.given_up or society.run.failed:
            why = [society.run.stop_reason, *society.run.given_up][-1]
            raise Failure(f"The requests to rehearse could not be made: {why}")
    real = (each for each in heard if _would_be_sent(each, agents[each.agent]))
    # Some tools are on offer only now and then, so an agent's fullest wake stands for the rest.
    return _largest(real, lambda each: (each.agent, each.model, each.request.purpose))


def _on_rules(engines: Mapping[str, Engine], features: Features) -> dict[str, Engine]:
    model = _StandIn(features)
    return {k: replace(e, model=model, paid=False, fallback=None) for k, e in engines.items()}


def _staged(config: Config, agents: Mapping[str, AgentConfig]) -> Config:
    file = config.file
    staged = _with(
        file,
        society=_with(file.society, clock="virtual", start=None, live=False),
        dreams=Night(),
        doctrine=_with(file[DOCTRINE], every=12 * HOUR),
        care=CareConfig(),
        events=(),
    )
    return replace(
        config,
        file=staged,
        agents={name: _hurried(settings) for name, settings in agents.items()},
        groups={key: tuple(n for n in all if n in agents) for key, all in config.groups.items()},
        changes=(),
    )


def _hurried(own: AgentConfig) -> AgentConfig:
    """So that in one day and night every process that is switched on has had work to do."""
    learning = _with(
        own[LEARNING],
        enabled=own[LEARNING].enabled and own[OUTSIDE] is None,
        batch=min(own[LEARNING].batch, _LARGEST_BATCH),
        wait=2 * HOUR,
        recurrence=2,
        insight_every=2 * HOUR,
    )
    judge = GRADER if fold(own[GATES].judge) == OPERATOR else own[GATES].judge
    hurried: AgentConfig = _with(
        own,
        budget=_with(own.budget, seed=_PLENTY, daily_upkeep=0),
        memory=_with(own[MEMORY], embedder="none"),
        dreams=_with(own.dreams, story_nights=min(own.dreams.story_nights, 1)),
        learning=learning,
        gates=_with(own[GATES], judge=judge, pass_mark=10),  # Only a rejection teaches anything.
        reads=(EVERY_PEER,) if own.reads else (),
        outside=None,
        **dict.fromkeys(("heartbeat", "heartbeat_min", "heartbeat_max"), _HEARTBEAT),
    )
    return hurried


def _would_be_sent(sample: Sample, own: AgentConfig) -> bool:
    """Here a model has stood in for an outside mind, and for the operator as a judge."""
    if sample.request.tools:
        return own[OUTSIDE] is None
    return not (sample.request.purpose == GRADE and fold(own[GATES].judge) == OPERATOR)


def _with(table: Table, **changes: object) -> Any:
    return table.model_copy(update=changes)


async def _run_nothing(draft: Draft, step: Step) -> Result | None:
    """No tool runs, but the one that ends a wake. A gate is given some work to judge."""
    gates = draft.agent.settings[GATES]
    if gates.is_on and not draft.state(gate.SentBack):
        offered = dispatch.offered(draft).values()
        if tool := next((each for each in offered if judges.is_gated(gates, each)), None):
            await gate.guard(draft, Step(ToolCall("work", tool.spec.name, _WORK), tool, None))
    return None if step.tool.spec.closing else Result("Done.")


class _StandIn(Rules):
    """Its first wakes are all alike, since only a rut gives metacognition a question."""

    def __init__(self, features: Features) -> None:
        super().__init__(features)
        self._asked: Counter[str] = Counter()

    async def reply(self, request: Request) -> Reply:
        self._asked[request.cache_key] += not request.turns
        if request.tools and self._asked[request.cache_key] <= repetition.WINDOW:
            request = replace(request, seed=0)
        return await super().reply(request)


class _Listener:
    """Stands before a society's meter, and keeps what is asked of it."""

    def __init__(
        self, meter: Meter, heard: list[Sample], sleep: Callable[[Duration], Awaitable[None]]
    ) -> None:
        self._meter, self._heard, self._sleep = meter, heard, sleep

    def __getattr__(self, name: str) -> Any:
        return getattr(self._meter, name)

    async def call(
        self, account: CallAccount, request: Request, check: Callable[[Reply], Any]
    ) -> Any:
        if not request.turns:
            self._heard.append(Sample(account.agent, account.engine.name, request, check))
        if request.purpose == PLAY:  # It would otherwise take a step every few seconds.
            await self._sleep(_BETWEEN_STEPS_OF_PLAY)
        return await self._meter.call(account, request, check)
