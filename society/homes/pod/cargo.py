"""An agent, apart from its key, as one value."""

import hashlib
from functools import cached_property
from typing import Annotated

from pydantic import Field, StrictBool, StrictFloat, StrictInt, StrictStr

from habitat.errors import BadInput
from habitat.records import distrust
from habitat.settings.schema import Prose
from habitat.store.installing import StoredSpec
from society.homes.pod import chain
from society.homes.pod.shapes import Hex32, Name, PodShape, Time, Whole
from society.homes.pod.vouch import Vouch

Real = Annotated[StrictFloat, Field(allow_inf_nan=False)]
Cell = StrictStr | Annotated[StrictInt, Field(ge=-(2**63), lt=2**63)] | Real | None
Interval = Annotated[Time, Field(ge=1_000)]
Stranger = Annotated[str, Field(pattern=":", max_length=300)]


class Rows(PodShape):
    """Of one table, with the ids that they had. Bytes are in hexadecimal."""

    columns: tuple[str, ...]
    values: list[list[Cell]]


class Character(PodShape):
    """The settings that go with it. Its model, budget and grants are for a new operator to give."""

    spine: Prose
    heartbeat: Interval
    heartbeat_min: Interval
    heartbeat_max: Interval


class Lifetime(PodShape):
    """In all the homes that it has had."""

    born: Time
    calls: Whole = 0
    spent_micro_usd: Whole = 0


class Cargo(PodShape):
    name: Name
    public_key: Hex32
    packed: Time
    character: Character
    lifetime: Lifetime
    micro_usd: Whole | None
    """None if it is a copy, whose money has stayed with the original."""
    paused: StrictBool
    wakes: Whole
    interval: Interval
    last_wake: Time | None
    tables: dict[str, Rows]
    specs: dict[str, StoredSpec] = Field(default_factory=dict, max_length=100)
    """Of the plugins' tables among them, so that a home can take the rows without the plugin."""
    cursors: dict[str, Time | tuple[Time, ...]]
    hearsay: dict[str, Stranger]
    """By source: the stranger that a row leads back to, through records that stay behind."""
    exposures: dict[str, dict[distrust.DistrustKind, Stranger]]
    """By entry: whom its wake had read."""
    signatures: tuple[Vouch, ...]

    @cached_property
    def id(self) -> str:
        content = self.model_dump_json(exclude={"specs"})  # So an older pod keeps its id.
        return hashlib.sha256(content.encode()).hexdigest()[:32]

    def check_journal(self) -> None:
        """Raises BadInput."""
        rows = self.tables.get("journal", Rows(columns=(), values=[]))
        entries = (dict(zip(rows.columns, row, strict=True)) for row in rows.values)
        try:
            broken = chain.first_break(map(chain.ChainedEntry.model_validate, entries))
        except ValueError:
            raise BadInput("The journal in the pod is malformed.") from None
        if broken:
            raise BadInput(f"The journal in the pod breaks its hash chain at entry {broken}.")

    def count(self, table: str) -> int:
        return len(self.tables[table].values) if table in self.tables else 0
