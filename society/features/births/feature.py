"""The tool `bear`, for agents whom the operator has granted it, and knowing one's lifespan."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Annotated

from pydantic import BeforeValidator, Field

from actors.time import spell
from habitat.home import births
from habitat.memory.jobs import has_memory
from habitat.model.baseline import LABEL, Call, WakeStep
from habitat.money import ledger
from habitat.money.ledger import dollars
from habitat.records import percepts
from habitat.settings import values
from habitat.settings.load import Config
from society import ext
from society.features.births import heirlooms

NAME = "bear"

_HANDED_DOWN = {"self": "SOUL and IDENTITY", "policy": "POLICY"}
_CHANCE = 0.05

Dollars = Annotated[float, BeforeValidator(lambda v: values.micro_usd(v) / 1e6), Field(gt=0)]


class Bear(ext.Arguments):
    usd: Dollars | None = Field(None, description="Of your money, for it. Default: half.")
    letter: str = Field("", max_length=2_000, description="It reads this at its first wake.")
    memories: list[Annotated[str, Field(max_length=300)]] = Field(
        [], max_length=heirlooms.MOST, description="Memories to hand down: a few words of each."
    )


class _Expecting:
    is_so = False


def _bear(draft: ext.Draft, wish: Bear) -> str:
    parent, source, expecting = draft.agent, draft.call_source, draft.state(_Expecting)
    if expecting.is_so:
        raise ext.BadInput("You may have one child in a wake.")
    free = ledger.available(parent.store, parent.name) - draft.promised_micro_usd
    offered = free // 2 if wish.usd is None else round(wish.usd * 1e6)
    amount = births.endowment_of(parent.store, parent, offered)
    if amount > free:
        raise ext.BadInput(f"A child would take {dollars(amount)}. You have {dollars(free)} left.")
    if why := births.obstacle(parent.store, parent, amount):
        raise ext.BadInput(why)
    chosen = heirlooms.find(draft, wish.memories) if _chooses_memories(parent) else None

    def deliver(txn: ext.Txn) -> None:
        try:
            births.bear(txn, parent, amount, wish.letter, [source], chosen)
        except births.Refused as refusal:  # Another wake may have taken the last place.
            percepts.notify(txn, parent.name, f"Your child was not born. {refusal}", [source])

    draft.effects.append(deliver)
    draft.promised_micro_usd += amount
    expecting.is_so = True
    memories = f" and {len(chosen)} of your memories" if chosen else ""
    return f"Your child will be born as you go to sleep, with {dollars(amount)}{memories}."


def _chooses_memories(agent: ext.Agent) -> bool:
    """For a small model, as for a birth by a world, they are chosen by rule."""
    is_wanted = "memories" in agent.settings.births.inherits
    return is_wanted and has_memory(agent) and not agent.engine().small


@cache
def _tool(endowment: int | None, inherits: Sequence[str], has_income: bool) -> ext.Tool:
    money = "money" if endowment is None else dollars(endowment)
    told = f"Have a child: a new agent, which lives on {money} that you give up."
    if not has_income:
        told += " It gets no daily income."
    if files := [what for part, what in _HANDED_DOWN.items() if part in inherits]:
        told += f" It starts with your {', and your '.join(files)}."
    tool = ext.Tool.of(NAME, told, ext.Effect.STAGED, Bear, _bear, sensitive=True)
    unused = [part for part in ("letter", "memories") if part not in inherits]
    for argument in unused + ["usd"] * (endowment is not None):
        tool = tool.without(argument)
    return tool


def _serves(agent: ext.Agent) -> bool:
    own = agent.settings.births
    return own.tool or own.lifespan is not None


def _tools(agent: ext.Agent) -> Iterator[ext.Tool]:
    own = agent.settings.births
    if own.tool and births.obstacle(agent.store, agent) is None:
        inherits = tuple(p for p in own.inherits if p != "memories" or _chooses_memories(agent))
        yield _tool(own.endowment, inherits, own.income or not agent.settings.budget.daily_income)


def _lifespan(draft: ext.Draft) -> ext.Content | None:
    if (end := draft.agent.end_of_life) is None:
        return None
    left = max(end - draft.agent.clock.now(), 0)
    return ext.Content("Your lifespan", [ext.Line(f"It ends in {spell(left)}.")], left)


def _now_and_then(step: WakeStep) -> Iterator[Call]:
    if step.is_first and NAME in step.request.tool_names and step.random.random() < _CHANCE:
        yield NAME, {"letter": f"{LABEL} Think about {step.topic}."}


def _validate(config: Config) -> Iterator[str]:
    planned = (event.set for event in config.file.events if event.set)
    is_granted = any(each.births.tool for each in (*config.agents.values(), *planned))
    if is_granted and "ceiling" not in config.file.births.model_fields_set:
        yield "births.tool = true needs a limit on the living. Under [births], add ceiling = 20."


FEATURE = ext.Feature(
    name="births",
    requires=("memory",),
    after=("life",),
    serves=_serves,
    sections=(ext.Section("lifespan", ext.Place.FRESH, 5, _lifespan),),
    tools=_tools,
    provides=(births.HandsDownMemories(heirlooms.hand_down),),
    validate=_validate,
    baseline=ext.Baseline([_now_and_then]),
)
