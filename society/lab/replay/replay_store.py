"""A store that keeps in step with a record.

Each transaction that writes anything takes the number of the record's next, so that the two
histories can be compared row by row. What came from outside is put in where the record has it.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from actors.time import Instant
from actors.virtual_clock import VirtualClock
from habitat.store import installing, past
from habitat.store.db import Txn
from habitat.store.writer import Store
from society.lab.replay.record import NOTICES, RecordedHistory

P = ParamSpec("P")
T = TypeVar("T")

_PARKED = -1
"""The `txn` of an input that holds its id until its turn comes."""


class Halt(BaseException):
    """Ends a session at once, as a kill would. No supervisor catches it."""


class _OnlyANotice(Exception):
    pass


class ReplayStore(Store):
    def __init__(self, home: Path, record: RecordedHistory) -> None:
        super().__init__(home, VirtualClock(0))
        self.execute("PRAGMA synchronous = OFF")
        installing.copy_declared(record.db, self)
        self.record = record
        self.made = past.last_txn(self)
        """The last of the record's transactions that has been made again."""
        self.step: int | None = None
        """The next one, unless this session has no more."""
        self.surplus: list[str] = []
        """The tables to which it would have written after the last step."""
        self.is_halted = self.is_out_of_step = False
        self.before_each: Callable[[], None] = lambda: None
        self.after_each: Callable[[], None] = lambda: None
        self.through = self.made
        self._written: set[str | None] = set()
        self.connection.create_function("wrote", 1, self._written.add)
        for table in record.tables:
            self._watch(table.name)

    def sit(self, time: Instant) -> None:
        """As a new process would find it."""
        self.clock, self._time = VirtualClock(time), 0
        self.clear_caches()

    def follow(self, through: int) -> None:
        self.through, self.is_halted, self.surplus = through, False, []
        self._advance(self.made)

    @property
    def step_time(self) -> Instant | None:
        return None if self.step is None else self.record.time_of(self.step)

    def transact(
        self, work: Callable[Concatenate[Txn, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        if self.is_halted:
            raise Halt
        self.before_each()
        results: list[T] = []

        def watched(txn: Txn) -> None:
            self._written.clear()
            results.append(work(txn, *args, **kwargs))
            if self._written == {None}:  # The record's own are copied, at their proper places.
                raise _OnlyANotice
            if self._written and self.step is None:
                self.surplus = sorted(filter(None, self._written))
                raise self.halt()

        number = self.step or self.through + 1
        self.last_number = number - 1
        try:
            super().transact(watched)
        except _OnlyANotice:
            return results[0]
        if not self._written:
            self.execute("DELETE FROM moments WHERE txn = ?", number)
        elif self.clock.now() == self.step_time:
            self._advance(number)
        else:
            self.made, self.is_out_of_step = number, True
            raise self.halt()
        return results[0]

    def halt(self) -> Halt:
        self.is_halted = True
        return Halt()

    def copy_step(self) -> None:
        """Take the next step from the record as it stands."""
        assert self.step is not None
        self._copy(self.step)
        self._advance(self.step)

    def leave_input(self, row: int) -> None:
        """Have one of the record's inputs wait, as it did."""
        found = self.record.db.row("SELECT received, kind, payload FROM inputs WHERE id = ?", row)
        self.write_unversioned(
            "REPLACE INTO inputs (id, received, kind, payload) VALUES (?, ?, ?, ?)", row, *found
        )

    def _advance(self, made: int) -> None:
        self.made, self.step = made, None
        while (step := self.record.step_after(self.made)) is not None and step <= self.through:
            if not self.record.is_notice(step):
                self.step = step
                self._keep_ids(step)
                break
            self._copy(step)
            self.made = step
        self.after_each()

    def _keep_ids(self, step: int) -> None:
        """An input may be numbered before another, and applied after it."""
        first = self.record.db.value("SELECT min(id) FROM inputs WHERE txn = ?", step)
        if first is not None and first > 1:
            park = "INSERT OR IGNORE INTO inputs VALUES (?, 0, '', '{}', ?, NULL, NULL, NULL)"
            self.write_unversioned(park, first - 1, _PARKED)

    def _copy(self, txn: int) -> None:
        record = self.record.db
        self.write_unversioned("INSERT INTO moments VALUES (?, ?)", txn, self.record.time_of(txn))
        for table in self.record.tables:
            added = ", ".join(f'"{c}"' for c in table.columns if c not in table.outcome)
            for row in record.rows(f"SELECT {added} FROM {table.name} WHERE txn = ?", txn):
                marks = ", ".join("?" * len(row))
                self.write_unversioned(
                    f"REPLACE INTO {table.name} ({added}) VALUES ({marks})", *row
                )
            if outcome := ", ".join(f'"{column}"' for column in table.outcome):
                marks = ", ".join("?" * len(table.outcome))
                ended = f"SELECT {outcome}, id FROM {table.name} WHERE ended = ?"
                for row in record.rows(ended, txn):
                    self.write_unversioned(
                        f"UPDATE {table.name} SET ({outcome}) = ({marks}) WHERE id = ?", *row
                    )
        self.clear_caches()

    def _watch(self, table: str) -> None:
        """`wrote` is given the table's name, or null for a notice."""
        is_notice = f"NEW.{NOTICES[table]}" if table in NOTICES else "false"
        for change in ("INSERT", "UPDATE"):
            self.execute(
                f"CREATE TEMP TRIGGER {table}_{change} AFTER {change} ON main.{table}"
                f" WHEN {self.record.is_kept(table, 'NEW.')}"
                f" BEGIN SELECT wrote(iif({is_notice}, NULL, '{table}')); END"
            )
