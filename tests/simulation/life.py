"""One society's life under a scenario, through the real daemon, and all that was seen of it."""

import io
import json
import os
import random
import sqlite3
import traceback
from contextlib import ExitStack, closing, contextmanager, redirect_stderr
from dataclasses import dataclass, replace
from unittest.mock import patch

import anyio
import structlog
import tomlkit

from actors.time import HOUR, SECOND
from habitat.errors import BadInput, Failure
from habitat.home import integrity
from society.features.mcp import client
from society.models import engines
from society.runtime import daemon
from tests.simulation.machine import Killed, Machine, Stuck, has_begun, read, tables_of
from tests.simulation.operator import Operator
from tests.simulation.outside import Mail, Platform, Provider
from tests.simulation.scenario import KEY, KEY_NAME, MISHAPS, REAL, Sitting
from world.channels import registry

_FAILED_IN_A_ROW = (
    "SELECT count(*) FROM wakes w WHERE outcome = 'invalid' AND id > (SELECT coalesce(max(id), 0)"
    " FROM wakes WHERE agent = w.agent AND outcome = 'ok') GROUP BY agent"
)


@dataclass
class Ending:
    """How a sitting ended, and what was on disk then."""

    error: str | None
    """Anything but a kill that the daemon raised."""
    explained: bool
    tables: dict
    problems: list
    """What `society check` said."""
    work: int
    calls_before: int
    mishaps: int
    """How many struck."""
    is_lost: bool = False
    """A restore has gone back to before it."""


class Life:
    def __init__(self, scenario, folder, luck=0, machine=None):
        """`luck` changes the pace of the world outside, on which no virtual history may depend."""
        self.scenario = scenario
        self.home = folder / "home"
        self._chance = random.Random(f"{scenario.seed}/{luck}")
        self.machine = machine or Machine(self.home, scenario.start)
        self.provider = Provider(scenario, self.machine, self._chance)
        self.platform = Platform(scenario, self.machine, self._chance)
        self.mail = Mail(scenario, self.machine, self._chance)
        self.operator = Operator(self)
        self.endings = []
        self.branches = []
        """The lives of the forks and copies of its home."""
        self.is_a_fork = self.has_money = False
        self.until = scenario.start
        self._log = io.StringIO()
        if not self.home.exists():
            self.home.mkdir(parents=True)
            config = {key: value for key, value in scenario.config.items() if value}
            (self.home / "society.toml").write_text(tomlkit.dumps(config), "utf-8")

    def rows(self, table, **where):
        """Return those of the history as it ended."""
        rows = self.endings[-1].tables.get(table, ())
        return [row for row in rows if all(row[key] == value for key, value in where.items())]

    def place_for_a_copy(self):
        return self.home.parent / f"copy-{len(self.branches)}" / "home"

    def branch(self, home, *, is_a_fork=False, has_money=False):
        branch = Life(self.scenario, home.parent, machine=self.machine.with_home(home))
        [(branch.until,)] = read(home, "SELECT max(time) FROM moments")
        branch.is_a_fork, branch.has_money = is_a_fork, has_money
        self.branches.append(branch)
        return branch

    @property
    def log(self):
        return self._log.getvalue()

    @property
    def ran_cleanly(self):
        return "may differ" not in self.log and not any(end.error for end in self.endings)

    def logged(self, event):
        entries = (json.loads(line) for line in self.log.splitlines() if line.startswith("{"))
        return [entry for entry in entries if entry["event"] == event]

    def live(self, *, extra_stops=0):
        with self._surroundings():
            for sitting in self.scenario.sittings:
                stops = sorted(self._chance.randrange(sitting.length) for _ in range(extra_stops))
                for earlier, later in zip([0, *stops], [*stops, sitting.length], strict=True):
                    before = sitting.before if earlier == 0 else []
                    self._sit(replace(sitting, length=later - earlier, before=before))
        return self

    def recover(self):
        """A last sitting, in which nothing goes wrong and everyone has time to wake."""
        self._sit_in_peace(14 * SECOND if self.scenario.kind == REAL else 10 * HOUR)
        for branch in self.branches:
            branch._sit_in_peace(5 * SECOND if self.scenario.kind == REAL else 5 * HOUR)
        return self

    def _sit_in_peace(self, length):
        self.provider.flaky = self.platform.flaky = self.mail.flaky = 0
        with self._surroundings():
            if self.scenario.kind == REAL and has_begun(self.home):
                [(latest,)] = read(self.home, "SELECT max(time) FROM moments")
                self.machine.sleep(max(latest - self.machine.now(), 0) / SECOND)
                # Each failed wake doubles an agent's rest, which after four outlasts the sitting.
                failed = max((n for (n,) in read(self.home, _FAILED_IN_A_ROW)), default=0)
                if failed > 3:
                    length += 2**failed * SECOND
            self._sit(Sitting(length, before=[("resume", {"agents": ["all"]})]))

    @contextmanager
    def _surroundings(self):
        state, logging = random.getstate(), structlog.get_config()
        with ExitStack() as stack:
            stack.enter_context(self.machine.installed())
            stack.enter_context(redirect_stderr(self._log))
            stack.enter_context(patch.dict(os.environ, {KEY_NAME: KEY}))
            stack.enter_context(patch.object(engines, "_adapter", self.provider.adapter))
            stack.enter_context(patch.object(client, "Client", self.mail.client))
            stack.enter_context(patch.object(registry, "names", lambda: ["platform"]))
            stack.enter_context(patch.object(registry, "load", lambda *_: self.platform))
            stack.callback(structlog.configure, **logging)
            stack.callback(random.setstate, state)
            random.seed(self.scenario.seed)  # For the jitter of a provider's backoff.
            yield

    def _sit(self, sitting):
        machine, waiting = self.machine, list(sitting.during)
        for doing in sitting.before:
            self.operator.do(*doing)
        self.provider.begin(len(self.endings))
        if sitting.outage:
            fault, begins, ends = sitting.outage
            self.provider.outage = fault, machine.seconds + begins, machine.seconds + ends

        def between_batches():
            if waiting and self._chance.random() < 0.25:
                self.operator.do(*waiting.pop(0))

        machine.on_commit = between_batches
        error, work, struck = None, machine.work, machine.struck.copy()
        calls = len(read(self.home, "SELECT id FROM calls")) if has_begun(self.home) else 0
        try:
            machine.run(lambda: self._process(sitting), map(replace, sitting.mishaps))
        except Killed:
            pass
        except (Exception, Stuck, BaseExceptionGroup) as raised:
            error = raised
        machine.on_commit, self.provider.outage = lambda: None, None
        machine.sleep(1)
        explained = isinstance(error, Failure) and (
            not isinstance(error, BadInput) or "is a copy of" in str(error)
        )
        told = error and (str(error) if explained else "".join(traceback.format_exception(error)))
        tables = tables_of(self.home)
        problems = integrity.problems(self.home) if tables else []
        work, mishaps = machine.work - work, sum((machine.struck - struck)[k] for k in {*MISHAPS})
        self.endings.append(Ending(told, explained, tables, problems, work, calls, mishaps))

    async def _process(self, sitting):
        async with anyio.create_task_group() as meanwhile:
            for seconds, by in sitting.jumps:
                meanwhile.start_soon(self._jump, seconds, by)
            for seconds, *doing in sitting.timed:
                meanwhile.start_soon(self._do_at, seconds, *doing)
            meanwhile.start_soon(self._end_in_time, sitting)
            try:
                await daemon.run(self.home, self._limit(sitting))
                return
            except Failure as failure:
                raised = failure
            finally:
                meanwhile.cancel_scope.cancel()
        raise raised

    def _limit(self, sitting):
        if self.scenario.kind == REAL:
            return daemon.Limit()
        sittings = self.scenario.sittings
        may_fall_short = self.scenario.flaky or any(s.mishaps or s.timed for s in sittings)
        if may_fall_short and has_begun(self.home):
            [(self.until,)] = read(self.home, "SELECT max(time) FROM moments")
        self.until += sitting.length
        return daemon.Limit(until=self.until)

    async def _do_at(self, seconds, kind, payload):
        """Do it then, or within three seconds if calls come to wait for their turn meanwhile."""
        await anyio.sleep(seconds)
        latest = self.machine.seconds + 3 * (self.scenario.kind == REAL)
        while not self.machine.dead and (
            _is_being_written(self.home)
            or not (self.machine.seconds >= latest or self.provider.has_a_queue())
        ):
            await anyio.sleep(0.11)
        if self.provider.has_a_queue():
            self.machine.struck[f"{kind} while calls wait"] += 1
        self.operator.do(kind, payload)

    async def _jump(self, seconds, by):
        await anyio.sleep(seconds)
        self.machine.jump(by)

    async def _end_in_time(self, sitting):
        """The operator halts a real society, and resumes a virtual one that stands still."""
        is_real = self.scenario.kind == REAL
        await anyio.sleep(sitting.length / SECOND if is_real else 20)
        while True:
            if not _is_being_written(self.home):
                self.operator.do(*(("halt", {}) if is_real else ("resume", {"agents": ["all"]})))
                await anyio.sleep(5)
            await anyio.sleep(0.03)


def _is_being_written(home):
    """A command would wait for its turn, which it cannot do in the daemon's own thread."""
    with closing(sqlite3.connect(home / "society.db", timeout=0)) as db:
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False
