"""What a wake and a night cost one agent: likely, and at worst."""

from collections.abc import Mapping
from typing import NamedTuple

from actors.real_clock import system_time
from actors.time import DAY
from habitat.agent.process import ATTEMPTS
from habitat.model.price import Usage
from habitat.model.protocol import Engine
from habitat.records.life import RHYTHM
from habitat.settings.load import Config, models_of
from habitat.settings.schema import AgentConfig
from habitat.store.db import Db
from society.ops.costs import rehearsal

WAKES_FOR_A_RECORD = 20
_RECENT_CALLS = 200
_WARM_UP_CALLS = 4
_BYTES_PER_ESTIMATED_TOKEN = 3
_TOOL_BYTES = 12_000
_NIGHT_JOBS = 24


class Rate(NamedTuple):
    """In micro-dollars. What is not real is nominal."""

    wake: float
    night: float
    real_share: float
    basis: str

    def per_day(self, settings: AgentConfig, interval: int) -> float:
        return self.wake * DAY / settings.bounded(interval) + self.night * settings.dreams.enabled


def likely_rates(
    db: Db,
    config: Config,
    agents: Mapping[str, AgentConfig],
    engines: Mapping[str, Engine],
    reply_tokens: int,
) -> dict[str, Rate]:
    """From an agent's own record where it has one on its model, and otherwise from a rehearsal."""
    rates = {}
    for name, settings in agents.items():
        has_record = RHYTHM.get(db, name).wakes >= WAKES_FOR_A_RECORD
        if has_record and (rate := _measured(db, settings, name, engines, "record")):
            rates[name] = rate
    if len(rates) < len(agents):
        with rehearsal.rehearsed(config, agents, engines, reply_tokens) as scratch:
            cast = rehearsal.cast_of(agents)
            acted = {
                n: _measured(scratch, agents[n], n, engines, "rehearsal") for n in {*cast.values()}
            }
        for name in agents.keys() - rates.keys():
            if (rate := acted[cast[name]]) is None:
                raise RuntimeError(f"{name} never woke in the rehearsal")
            rates[name] = rate
    return rates


def _measured(
    db: Db, settings: AgentConfig, name: str, engines: Mapping[str, Engine], basis: str
) -> Rate | None:
    rows = db.rows(
        "SELECT process, wake, model, micro_usd, saved_micro_usd, input_tokens, output_tokens"
        " FROM calls WHERE agent = ? AND (micro_usd > 0 OR output_tokens) ORDER BY id DESC LIMIT ?",
        *(name, _RECENT_CALLS + _WARM_UP_CALLS),
    )[:-_WARM_UP_CALLS]
    recent = [
        (p, wake, model, _repriced(engines.get(model), *bill)) for p, wake, model, *bill in rows
    ]
    wake_models = {model for _, wake, model, _ in recent if wake is not None}
    if settings.model not in wake_models or not wake_models <= engines.keys():
        return None
    dreams = [cost for process, _, _, cost in recent if process == "dream"]
    total = sum(cost for *_, cost in recent)
    real = sum(cost for _, _, model, cost in recent if model in engines and engines[model].paid)
    wakes = len({wake for _, wake, _, _ in recent} - {None})
    night = sum(dreams) / len(dreams) if dreams else 0
    return Rate((total - sum(dreams)) / wakes, night, real / (total or 1), basis)


def _repriced(
    engine: Engine | None, cost: int, saved: int, read: int | None, written: int
) -> float:
    """What a past call would cost today, with the same help from the cache."""
    if engine is None or read is None:
        return cost
    uncached = engine.price_at(system_time()).cost_micro_usd(Usage(read, written))
    return uncached * (cost / (cost + saved) if cost else 1)


def worst_day(settings: AgentConfig, engines: Mapping[str, Engine]) -> int:
    """It wakes as often as it may, and takes every step, and each call costs its reservation."""
    wake, budget = settings.wake, settings.budget

    def dearest(model: str | None, prompt_multiple: int) -> int:
        cost, engine = 0, engines[model or settings.model]
        for _ in engines:
            tokens = (wake.prompt_tokens or engine.prompt_tokens) * prompt_multiple
            tokens = min(tokens + (wake.history_tokens or 0), engine.context_tokens)
            size = tokens * _BYTES_PER_ESTIMATED_TOKEN + _TOOL_BYTES + engine.margin_tokens
            price = engine.price_at(system_time())
            output = engine.max_output_tokens + engine.most_thinking_tokens
            cost = max(cost, price.worst_micro_usd(size, output) * engine.paid)
            engine = engines[engine.fallback or engine.name]
        return cost

    wakes = -(-DAY // settings.heartbeat_bounds[0])
    per_wake = wake.steps * dearest(None, 3)
    per_wake = per_wake if budget.wake_cap is None else min(per_wake, budget.wake_cap)
    support = max(dearest(model, 1) for model in models_of(settings))
    worst = wakes * per_wake + (wakes + _NIGHT_JOBS) * ATTEMPTS * support
    return worst if budget.agent_daily_cap is None else min(worst, budget.agent_daily_cap)
