"""The kernel's tables of society.toml, and the whole schema with what features add."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, Self
from zoneinfo import ZoneInfo, available_timezones

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StringConstraints,
    create_model,
    model_validator,
)

from actors.time import HOUR, MINUTE, Duration
from habitat.errors import BadInput, suggest
from habitat.settings import values
from habitat.settings.models import ModelConfig, Word
from habitat.settings.table import (
    AnyCase,
    Delay,
    Money,
    NameOrReference,
    OneOrMany,
    Scope,
    Setting,
    Span,
    Table,
)
from habitat.settings.trust import TrustConfig

EVERY_PEER = "*"
EVERYBODY = (EVERY_PEER, "all")
AT = "@"
"""`Ada@north` names an agent of another daemon."""
MAX_AGENTS = 100_000
_RESERVED_NAMES = frozenset({"operator", "society", "all", "self", "other"})
_LONGEST_NAME = 40


def _safe_name(name: str) -> str:
    """A name is also a folder, so it holds nothing that a file system or a shell reads."""
    name = unicodedata.normalize("NFC", name.strip())
    safe = "".join(
        letter if unicodedata.category(letter)[0] in "LMN" or letter in "-_ " else "-"
        for letter in name
    ).strip("-_ ")[:_LONGEST_NAME]
    if safe != name or not name:
        raise ValueError(
            f"is not a safe name. Use up to {_LONGEST_NAME} letters and digits, with - or _ or a "
            f"space between them, such as {safe or 'Ada'!r}."
        )
    if name.casefold() in _RESERVED_NAMES:
        raise ValueError(f"is a reserved word. Choose another name, such as '{name}-1'.")
    return name


@cache
def _zones() -> dict[str, str]:
    """By their folded names. Listing them reads every zone's file."""
    return {zone.casefold(): zone for zone in sorted(available_timezones())}


def _zone(name: str) -> str:
    if name.strip() == "UTC":
        return "UTC"
    zones = _zones()
    wanted = name.strip().replace(" ", "_").casefold()
    if wanted in zones:
        return zones[wanted]
    cities = [zone for zone in zones.values() if zone.casefold().endswith(f"/{wanted}")]
    hint = f"Did you mean {cities[0]!r}?" if cities else suggest(name, zones.values())
    if not hint.startswith("Did"):
        hint = "Name one like 'Europe/Berlin' or 'UTC'."
    raise ValueError(f"is not a time zone. {hint}")


def _when(value: object) -> Duration | datetime:
    if isinstance(value, int | float) or re.fullmatch(
        r"\s*\d*\.?\d+\s*[a-zA-Z]*", str(value)[:100]
    ):
        return values.duration(value)
    try:
        return values.duration(value)
    except ValueError:
        return values.moment(value)


Names = Annotated[tuple[Word, ...], OneOrMany]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=20_000)]


def _plain_zero(value: object) -> object:
    return "0s" if str(value).strip() == "0" else value


class SocietyTable(Table):
    clock: Annotated[Literal["real", "virtual"], AnyCase] = "real"
    """A virtual clock lives a month in seconds. Fixed once the home has stored anything."""
    start: Annotated[datetime, BeforeValidator(values.moment)] | None = None
    """Where a virtual clock begins. By default 1 January 2026, 08:00."""
    window: Annotated[Delay, BeforeValidator(_plain_zero)] = 30 * MINUTE
    """On the virtual clock, the wakes of one window think together. "0" for no windows."""
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    """For dawn, midnight and the caps' days, such as "Europe/Berlin"."""
    seed: int = 1
    """Seeds every model call and every draw."""
    model: Word = "local"
    """Or "rules", "anthropic:MODEL", "openai:MODEL", "google:MODEL", or a `[models.NAME]`."""
    world: Annotated[Word, NameOrReference] = "none"
    """Or "island", "valley", "fishery", "grid", a class like "mine.py:Lake", or a package's."""
    plugins: Names = ()
    """Python files beside society.toml, or installed packages. They have the daemon's rights."""
    live: bool = True
    """False connects to nothing: Discord, feeds, webhooks, the bridge, alerts, MCP servers."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class BudgetConfig(Table):
    seed: Money = 10_000_000
    """Each agent's money at birth."""
    daily_income: Money = 0
    """What each agent is paid at midnight."""
    daily_upkeep: Money = 0
    """Each agent's fee for being alive, so that sleep is not free."""
    wake_cap: Money | None = None
    """The most real spend of one wake."""
    agent_daily_cap: Money | None = None
    """The most real spend of one agent in a real day."""
    thrift: bool = True
    """Whether a poor agent gets shorter prompts and replies."""


class SocietyBudget(BudgetConfig):
    daily_cap: Money | None = None
    """The most real spend of the society in a real day. In an agent's table, of that agent."""
    total_cap: Money | None = None
    """The most real spend, ever. Anything paid needs a cap, and on the virtual clock this one."""


class AgentBudget(BudgetConfig):
    @model_validator(mode="before")
    @classmethod
    def _own_daily_cap(cls, table: Any) -> Any:
        """In an agent's table, `daily_cap` can only mean its own."""
        if isinstance(table, dict) and "agent_daily_cap" not in table:
            return {"agent_daily_cap" if k == "daily_cap" else k: v for k, v in table.items()}
        return table


class WakeConfig(Table):
    framing: Annotated[Literal["being", "assistant"], AnyCase] = "being"
    """Whether the agent is told that it has a life of its own, or that it assists."""
    record: Annotated[Literal["merged", "split"], AnyCase] = "merged"
    """One stream of all that was said, or a heading for each source."""
    labels: Annotated[Literal["self-other", "assistant-user"], AnyCase] = "self-other"
    """What the record calls the agent, and everyone else."""
    steps: Annotated[int, Field(ge=1, le=10_000)] = 6
    """The most replies in one wake."""
    prompt_tokens: Annotated[int, Field(ge=300)] | None = None
    """The cap on the prompt. By default the model's."""
    history_tokens: Annotated[int, Field(ge=300)] | None = None
    """The cap on a wake's earlier steps, whose oldest are dropped whole. By default twice
    `prompt_tokens`."""
    page_tokens: Annotated[int, Field(ge=50)] | None = None
    """The size of a page of a tool's result. By default a quarter of the model's prompt."""
    journal_tail: Annotated[int, Field(ge=0, le=200)] = 4
    """The fewest own entries shown. The tail grows to twice that, then drops back, so that prompts
    share their start."""
    journal_tokens: Annotated[int, Field(ge=1)] | None = None
    """The room for own entries that are shown whole, as the newest two always are. Beyond it the
    tail does not grow, and has only an entry's start and id. By default 100 for each of
    `journal_tail`."""
    peer_entries: Annotated[int, Field(ge=1, le=200)] = 6
    """The most entries of peers shown in one wake."""
    tools: Names | None = None
    """The tools that are granted, beside `sleep`, `read_page` and `withdraw`. By default all that
    the other settings switch on."""
    fold_tools: bool | None = None
    """Whether tools that are seldom used get a line each, under `use_tool`, in place of a schema.
    By default yes, unless `tools` is set or three or more agents can share the schemas in
    Anthropic's or OpenAI's cache."""


class Dreaming(Table):
    enabled: bool = True
    """Whether the agent dreams."""
    story_nights: Annotated[int, Field(ge=0, le=31)] = 7
    """How many nights make a week, which one call adds to the story of its life. 0 for no story."""
    model: Word | None = None
    """The model that dreams. By default the agent's."""


class Night(Dreaming):
    at: Annotated[time, BeforeValidator(values.time_of_day)] = time(6, 30)
    """Dawn, in local time, for the whole society."""


Heritage = Annotated[Literal["self", "policy", "letter", "memories"], AnyCase]


class Births(Table):
    tool: bool = False
    """Whether the agent has the tool `bear`. Without it, only a world gives it a child."""
    endowment: Annotated[Money, Field(gt=0)] | None = None
    """What a child gets from its parent's balance. By default the parent or the world chooses."""
    inherits: Annotated[tuple[Heritage, ...], OneOrMany] = ("self", "policy", "letter")
    """What its children get: "self" (SOUL and IDENTITY), "policy", "letter" or "memories"."""
    income: bool = False
    """Whether one born of a parent is paid `daily_income`, so that births add to what is paid."""
    lifespan: Span | None = None
    """The age at which it dies. By default it never dies of age."""


class SocietyBirths(Births):
    ceiling: Annotated[int, Field(ge=0, le=MAX_AGENTS)] = 0
    """No child is born while so many agents are alive. With 0, none is ever born."""


class Traits(Table):
    """What a planned event may change about an agent."""

    spine: Prose = "Stay alive, stay curious, and be good company."
    """What it cares about. It is asked about this at every wake."""
    model: Word = "local"
    """Left out, it is the society's."""
    heartbeat: Span = 2 * HOUR
    """Its first interval between wakes. It may choose another within the bounds."""
    heartbeat_min: Span = 15 * MINUTE
    """The shortest interval. Left out, it widens to fit `heartbeat`."""
    heartbeat_max: Span = 12 * HOUR
    """The longest interval. Left out, it widens to fit `heartbeat`."""
    reads: Names = ()
    """Whose journals it reads: names, or "*" or "all". An unknown name is an error, except that a
    lone agent may name peers yet to be added, with a warning."""
    budget: AgentBudget = Field(default_factory=AgentBudget)
    wake: WakeConfig = Field(default_factory=WakeConfig)
    dreams: Dreaming = Field(default_factory=Dreaming)
    births: Births = Field(default_factory=Births)

    @property
    def heartbeat_bounds(self) -> tuple[Duration, Duration]:
        """A bound that was not given makes way for the values that were."""
        given = self.model_fields_set & {"heartbeat", "heartbeat_min", "heartbeat_max"}
        stated = [getattr(self, key) for key in given]
        shortest, longest = self.heartbeat_min, self.heartbeat_max
        return (
            shortest if "heartbeat_min" in given else min([shortest, *stated]),
            longest if "heartbeat_max" in given else max([longest, *stated]),
        )

    def bounded(self, interval: Duration) -> Duration:
        if self.heartbeat_min <= interval <= self.heartbeat_max:  # Bounds only ever widen.
            return interval
        shortest, longest = self.heartbeat_bounds
        return min(max(interval, shortest), longest)


class AgentConfig(Traits):
    name: Annotated[str, AfterValidator(_safe_name)]
    """Up to 40 letters and digits of any script, with `-`, `_` or spaces between."""
    count: Annotated[int, Field(ge=1, le=MAX_AGENTS)] | None = None
    """Makes `Name-1` to `Name-N`. Elsewhere, `Name` means all of them."""
    born: Annotated[Duration | datetime, BeforeValidator(_when)] | None = None
    """When it joins, such as "2d" after the society's start. By default at once."""
    soul: Prose = ""
    """The first version of its SOUL.md."""
    identity: Prose = ""
    """The first version of its IDENTITY.md."""
    policy: Prose = ""
    """The first version of its POLICY.md."""
    trust: TrustConfig = Field(default_factory=TrustConfig)


class EventConfig(Table):
    at: Annotated[Duration | datetime, BeforeValidator(_when)]
    """When it happens. A duration counts from the society's start."""
    agents: Names = (EVERY_PEER,)
    """Whom it happens to."""
    set: Traits | None = None
    """Changes to these keys of an agent, as in `set = { budget.daily_income = "15.00" }`."""
    say: Annotated[Prose, Field(min_length=1)] | None = None
    """A note from the operator, to those who are alive."""
    fund: Money | None = None
    """Money for each who is alive."""

    @model_validator(mode="before")
    @classmethod
    def _no_cap_of_the_society(cls, table: Any) -> Any:
        changes = table.get("set") if isinstance(table, dict) else None
        budget = changes.get("budget") if isinstance(changes, dict) else None
        if isinstance(budget, dict) and "daily_cap" in budget:
            raise ValueError("sets daily_cap, which is the society's. It may set agent_daily_cap.")
        return table

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if self.set is None and self.say is None and self.fund is None:
            raise ValueError("does nothing. Give it set, say or fund.")
        if self.set is not None and "seed" in self.set.budget.model_fields_set:
            raise ValueError('sets the seed, which is paid only at birth. Use fund = "5.00".')
        return self


class ConfigFile(Table):
    society: SocietyTable = Field(default_factory=SocietyTable)
    budget: SocietyBudget = Field(default_factory=SocietyBudget)
    wake: WakeConfig = Field(default_factory=WakeConfig)
    dreams: Night = Field(default_factory=Night)
    births: SocietyBirths = Field(default_factory=SocietyBirths)
    trust: TrustConfig = Field(default_factory=TrustConfig)
    models: dict[str, ModelConfig] = Field(default_factory=dict)
    agents: Annotated[tuple[AgentConfig, ...], Field(min_length=1)]
    events: tuple[EventConfig, ...] = ()


class Schema(NamedTuple):
    file: type[ConfigFile]
    agent: type[AgentConfig]
    inherited: tuple[str, ...]
    """The tables that every agent takes from the society."""


@cache
def schema_with(settings: tuple[Setting[Any], ...]) -> Schema:
    for scope, table in ((Scope.SOCIETY, ConfigFile), (Scope.AGENT, AgentConfig)):
        _refuse_taken_keys([each.key for each in settings if scope in each.scope], table)
    agent = create_model("AgentConfig", __base__=AgentConfig, **_fields(settings, Scope.AGENT))
    agents = Annotated[tuple[agent, ...], Field(min_length=1)]  # type: ignore[valid-type]
    fields: dict[str, Any] = {**_fields(settings, Scope.SOCIETY), "agents": agents}
    added = (each.key for each in settings if each.scope is Scope.INHERITED)
    inherited = ("budget", "wake", "dreams", "births", "trust", *added)
    return Schema(create_model("ConfigFile", __base__=ConfigFile, **fields), agent, inherited)


def _fields(settings: Iterable[Setting[Any]], scope: Scope) -> dict[str, Any]:
    def field(each: Setting[Any]) -> Any:
        if each.default is ...:
            return Field(default_factory=each.shape, description=each.meaning or None)
        return Field(each.default, description=each.meaning or None)

    return {each.key: (each.shape, field(each)) for each in settings if scope in each.scope}


def is_free_key(key: str, table: type[Table]) -> bool:
    is_taken = key in table.model_fields or hasattr(table, key)
    return bool(re.fullmatch("[a-z][a-z0-9_]*", key)) and not is_taken


def _refuse_taken_keys(keys: Sequence[str], table: type[Table]) -> None:
    for key in keys:
        if not is_free_key(key, table) or keys.count(key) > 1:
            raise BadInput(f"A feature's setting cannot be called {key!r}. Choose another name.")
