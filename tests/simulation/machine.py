"""The machine under a simulated daemon: its wall clock, its event loop and its disk.

No wait takes real time, so a seed decides the order of everything. Every SQL statement and every
write to a file is a step at which a mishap can strike.
"""

import asyncio
import errno
import importlib.metadata
import os
import selectors
import shutil
import sqlite3
import sys
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import anyio

from actors import real_clock

INJECTED = "injected"
"""In the message of every error that the simulation made."""

_MOST_STEPS = 300_000
_MOST_SECONDS = 1_500
_MOST_EMPTY_TURNS = 5_000
_CONTROL = ("BEGIN", "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE", "PRAGMA")
_WRITES = ("INSERT", "UPDATE", "REPLACE", "DELETE", "COMMIT", "write ")


class Killed(BaseException):
    """Unwinds a process that is already dead. Nothing that it does from here on counts."""


class Stuck(BaseException):
    """A run goes on far longer than it has work for."""


@dataclass
class Mishap:
    kind: str
    """kill, crash, failed statement, lost batch or full disk."""
    near: str
    """It counts the steps that hold this text,"""
    after: int
    """and lets this many pass."""
    seconds: float = 0
    """How long a disk stays full."""


class Machine:
    def __init__(self, home, wall_time):
        self.home = home
        self.seconds = 0.0
        self.dead = False
        self.struck = Counter()
        self.on_commit = lambda: None
        self.work = 0
        """In hundreds of SQLite's instructions."""
        self.signal_handlers = {}
        self._epoch = wall_time
        self._slept = 0
        self._mishaps = []
        self._full_until = 0.0
        self._steps = 0
        self._empty_turns = 0
        self._booted = None
        self._reader = None

    def time_ns(self):
        return self.now() * 1_000

    def clock_gettime_ns(self, _):
        return (self._slept + round(self.seconds * 1e6)) * 1_000

    def sleep(self, seconds):
        self.seconds += seconds

    def now(self):
        return self._epoch + round(self.seconds * 1e6)

    def jump(self, microseconds):
        """As after a suspension, or when the clock is set: the loop's timers notice nothing."""
        self._epoch += microseconds
        self._slept += max(microseconds, 0)
        self.struck["clock set back" if microseconds < 0 else "suspension"] += 1

    def with_home(self, home):
        """Return a machine whose clocks read the same, for a copy of the home."""
        other = Machine(home, self._epoch)
        other.seconds, other._slept = self.seconds, self._slept
        return other

    def signal(self, number):
        """Return whether the process was listening for it."""
        if handler := self.signal_handlers.get(number):
            asyncio.get_running_loop().call_soon(*handler)
        return handler is not None

    @contextmanager
    def in_another_process(self):
        """No mishap strikes meanwhile."""
        booted, self._booted = self._booted, None
        try:
            yield
        finally:
            self._booted = booted

    @contextmanager
    def installed(self):
        connect, open_path, replace = sqlite3.connect, Path.open, Path.replace

        def connecting(address, **options):
            if not (str(address).endswith("society.db?mode=rwc") and self._booted is not None):
                return connect(address, **options)
            connection = connect(address, factory=_Connection, **options)
            connection.machine = self
            connection.set_progress_handler(self._count_work, 100)
            return connection

        def opening(path, mode="r", *arguments, **options):
            file = open_path(path, mode, *arguments, **options)
            is_watched = self._booted is not None and mode[0] in "wa"
            return _File(file, self) if is_watched else file

        def replacing(path, target):
            self.step(f"rename {path.name}")
            return replace(path, target)

        with ExitStack() as stack:
            stack.enter_context(patch.object(real_clock, "time", self))
            # It has no plugins, and the search for them took a tenth of a seed's time.
            stack.enter_context(patch.object(importlib.metadata, "distributions", lambda **_: ()))
            stack.enter_context(patch.object(sqlite3, "connect", connecting))
            stack.enter_context(patch.object(Path, "open", opening))
            stack.enter_context(patch.object(Path, "replace", replacing))
            yield

    def run(self, process, mishaps):
        """One process, from its start to its end. A kill leaves the disk as it was just then."""
        self._mishaps, self._steps, self._booted = list(mishaps), 0, self.seconds
        try:
            anyio.run(process, backend_options={"loop_factory": lambda: _Loop(self)})
        except BaseException:
            if not self.dead:
                raise
        finally:
            self._booted, self._full_until = None, 0.0
            self.signal_handlers.clear()
            if self._reader:
                self._reader = self._reader.close()
        if self.dead:
            shutil.rmtree(self.home)
            self._remains.rename(self.home)
            self.dead = False
            raise Killed

    def on_disk(self, sql, *values):
        """What has been committed, as another process would see it."""
        self._reader = self._reader or reader_of(self.home)
        return self._reader.execute(sql, values).fetchall()

    def refuse_the_dead(self):
        if self.dead:
            raise Killed

    def step(self, text, connection=None):
        if self._booted is None:
            return
        self.refuse_the_dead()
        self._steps += 1
        self._empty_turns = 0
        if self._steps > _MOST_STEPS:
            raise Stuck(f"it took {_MOST_STEPS:,} steps, the last of them {text}")
        if self.seconds < self._full_until and text.startswith(_WRITES):
            self._fail(connection, "FULL", loses_batch=True)
        for mishap in self._mishaps:
            if mishap.near in text:
                mishap.after -= 1
                if mishap.after < 0 and _can_strike(mishap.kind, text):
                    self._mishaps.remove(mishap)
                    self._strike(mishap, text, connection)

    def turn(self):
        """Of the loop, with no wait. An actor that spins may take no step at all."""
        self._empty_turns += 1
        if self._empty_turns > _MOST_EMPTY_TURNS and not self.dead:
            self._empty_turns = 0  # So that it can be wound up.
            raise Stuck(f"it spun {_MOST_EMPTY_TURNS:,} times without waiting or touching the disk")

    def wait(self, seconds):
        self.seconds += seconds
        self._empty_turns = 0
        if self.seconds - self._booted > _MOST_SECONDS and not self.dead:
            self._booted = self.seconds  # So that it can be wound up.
            raise Stuck(f"it was still running after {_MOST_SECONDS} seconds")

    def _strike(self, mishap, text, connection):
        self.struck[mishap.kind] += 1
        match mishap.kind:
            case "kill":
                shutil.copytree(self.home, self._remains, ignore=shutil.ignore_patterns("*-shm"))
                if (tickets := self.home / ".approvals").exists():  # A copy of one is void.
                    shutil.rmtree(self._remains / tickets.name)
                    tickets.rename(self._remains / tickets.name)
                self.dead = True
                raise Killed
            case "crash":
                raise RuntimeError(f"an {INJECTED} fault in our own code")
            case "full disk":
                self._full_until = self.seconds + mishap.seconds
                self._fail(connection, "FULL", loses_batch=True)
            case kind:
                self._fail(connection, "IOERR", kind == "lost batch" or text == "COMMIT")

    def _fail(self, connection, code, loses_batch):
        """After such an error, SQLite may undo the one statement or the whole transaction."""
        if connection is None:
            number = errno.ENOSPC if code == "FULL" else errno.EIO
            raise OSError(number, f"{os.strerror(number)} ({INJECTED})")
        if loses_batch:
            connection.rollback()
        said = "database or disk is full" if code == "FULL" else "disk I/O error"
        error = sqlite3.OperationalError(f"{said} ({INJECTED})")
        error.sqlite_errorname = f"SQLITE_{code}"
        error.sqlite_errorcode = getattr(sqlite3, error.sqlite_errorname)
        raise error

    def _count_work(self):
        self.work += 1

    @property
    def _remains(self):
        return self.home.with_name("remains")


def reader_of(home):
    return sqlite3.connect(f"{(home / 'society.db').as_uri()}?mode=ro", uri=True)


def read(home, sql, *values):
    with closing(reader_of(home)) as db:
        return db.execute(sql, values).fetchall()


def has_begun(home):
    if not (home / "society.db").exists():
        return False
    with closing(reader_of(home)) as db:
        is_made = db.execute("PRAGMA user_version").fetchone() != (0,)
        return is_made and db.execute("SELECT 1 FROM ledger").fetchone() is not None


def tables_of(home):
    """Return the history: each table whose rows bear a transaction's number."""
    if not has_begun(home):
        return {}
    named = (
        "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND c.name = 'txn'"
    )
    with closing(reader_of(home)) as db:
        names = [name for (name,) in db.execute(named)]
        db.row_factory = sqlite3.Row
        return {name: list(map(dict, db.execute(f"SELECT * FROM {name}"))) for name in names}


def _can_strike(kind, text):
    if kind == "crash":
        return not text.startswith(_CONTROL) and _is_in_an_actor()
    if kind == "full disk":
        return text.startswith(_WRITES)
    return kind == "kill" or text == "COMMIT" or not text.startswith((*_CONTROL, "just"))


def _is_in_an_actor():
    frame = sys._getframe()
    while frame and frame.f_code.co_name not in ("act", "due"):
        frame = frame.f_back
    return frame is not None


class _Connection(sqlite3.Connection):
    def cursor(self):
        return super().cursor(_Cursor)

    def execute(self, sql, values=()):
        return self.cursor().execute(sql, values)

    def executemany(self, sql, rows):
        return self.cursor().executemany(sql, rows)


class _Cursor(sqlite3.Cursor):
    def execute(self, sql, values=()):
        machine = self.connection.machine
        machine.step(sql, self.connection)
        super().execute(sql, values)
        if sql == "COMMIT":
            machine.on_commit()
            machine.step("just committed", self.connection)
        return self

    def executemany(self, sql, rows):
        self.connection.machine.step(sql, self.connection)
        return super().executemany(sql, rows)


class _File:
    """A write that is struck leaves half of itself behind."""

    def __init__(self, file, machine):
        self._file, self._machine = file, machine

    def write(self, data):
        half = len(data) // 2
        self._file.write(data[:half])
        self._file.flush()
        self._machine.step(f"write {Path(self._file.name).name}")
        return half + self._file.write(data[half:])

    def __getattr__(self, name):
        return getattr(self._file, name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._file.close()


class _Selector(selectors.SelectSelector):
    def __init__(self, machine):
        super().__init__()
        self._machine = machine

    def select(self, timeout=None):
        if timeout is None:  # Only a thread can end this wait.
            if ready := super().select(10):
                return ready
            raise Stuck("every task waits, and nothing is due")
        if timeout:
            self._machine.wait(timeout)
        else:
            self._machine.turn()
        return []


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self, machine):
        super().__init__(_Selector(machine))
        self._machine = machine

    def time(self):
        return self._machine.seconds

    def add_signal_handler(self, number, *handler):
        """A real signal is meant for the test, and not for the daemon within it."""
        self._machine.signal_handlers[number] = handler

    def remove_signal_handler(self, number):
        self._machine.signal_handlers.pop(number, None)
