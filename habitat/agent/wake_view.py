"""What a tool or a section sees of a wake. Sources and distrust are kept track of for it."""

from collections.abc import Callable
from random import Random
from typing import TypeVar

from actors.time import Instant
from habitat.agent.draft import Draft
from habitat.settings.table import Setting
from habitat.store.db import Txn
from habitat.store.table_spec import Row, TableSpec

T = TypeVar("T")


class Wake:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._read: dict[str, None] = {}
        self.agent = draft.agent.name
        """The name of the agent that is awake."""

    @property
    def now(self) -> Instant:
        return self._draft.agent.clock.now()

    @property
    def random(self) -> Random:
        """A generator that is seeded for this wake, so that a run repeats."""
        draft = self._draft
        seed = f"{draft.agent.society.config.file.society.seed}/{self.agent}/{draft.id}"
        return draft.state(Random, lambda: Random(seed))

    def setting(self, setting: Setting[T]) -> T:
        """Return the agent's value of a setting, or the society's if agents have none."""
        own = self._draft.settings
        is_own = setting.key in type(own).model_fields
        return own[setting] if is_own else self._draft.agent.society.config.file[setting]

    def state(self, make: Callable[[], T]) -> T:
        """Return this wake's one instance of a class of yours. It is gone when the wake ends."""
        return self._draft.state(make)

    def rows(self, table: TableSpec, *, last: int = 20, everyones: bool = False) -> list[Row]:
        """Return the agent's newest rows, oldest first. They count as read by this wake.

        Rows that `add` has staged are not among them until the wake has ended.
        """
        draft = self._draft
        found = table.rows(draft.agent.store, None if everyones else self.agent, last=last)
        rows = [row for row in found if draft.exposure.admits(row.text, row.origin, [row.source])]
        self._read |= dict.fromkeys(row.source for row in rows)
        return rows

    def add(self, table: TableSpec, /, **values: object) -> None:
        """Add a row of the agent's, together with its journal entry or not at all."""
        table.check(values)
        sources = [self._draft.call_source, *self._read]

        def write(txn: Txn) -> None:
            table.add(txn, self.agent, sources=sources, origin=self.agent, **values)

        self._draft.effects.append(write)

    def on_commit(self, write: Callable[[Txn], object]) -> None:
        """Run `write` in the transaction that stores the journal entry, if the wake finishes."""
        self._draft.effects.append(write)
