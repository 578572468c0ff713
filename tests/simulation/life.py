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
from habitat.secrets import Scrubber
from habitat.store import inputs
from society import builtin
from society.models import engines
from society.runtime import daemon
from tests.simulation.machine import Killed, Machine, Stuck, reader_of
from tests.simulation.outside import Bell, Platform, Provider
from tests.simulation.scenario import KEY, KEY_NAME, REAL, Sitting
from world.channels import registry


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


class Life:
    def __init__(self, scenario, folder, luck=0):
        """`luck` changes the pace of the world outside, on which no virtual history may depend."""
        self.scenario = scenario
        self.home = folder / "home"
        self._chance = random.Random(f"{scenario.seed}/{luck}")
        self.machine = Machine(self.home, scenario.start)
        self.provider = Provider(scenario, self.machine, self._chance)
        self.platform = Platform(scenario, self.machine, self._chance)
        self.bell = Bell(self.machine)
        self.endings = []
        self.commands = {}
        """What the operator was told had been stored, by its id."""
        self.edits = []
        self._log = io.StringIO()
        self._until = scenario.start
        self.home.mkdir(parents=True)
        config = {key: value for key, value in scenario.config.items() if value}
        (self.home / "society.toml").write_text(tomlkit.dumps(config), "utf-8")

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
        self.provider.flaky = self.platform.flaky = 0
        length = 14 * SECOND if self.scenario.kind == REAL else 10 * HOUR
        with self._surroundings():
            if self.scenario.kind == REAL and self.endings[-1].tables.get("moments"):
                latest = max(row["time"] for row in self.endings[-1].tables["moments"])
                self.machine.sleep(max(latest - self.machine.now(), 0) / SECOND)
            self._sit(Sitting(length, before=[("resume", {"agents": ["all"]})]))
        return self

    @contextmanager
    def _surroundings(self):
        everything = (*builtin.CAPABILITIES, self.bell.capability)
        state, logging = random.getstate(), structlog.get_config()
        with ExitStack() as stack:
            stack.enter_context(self.machine.installed())
            stack.enter_context(redirect_stderr(self._log))
            stack.enter_context(patch.dict(os.environ, {KEY_NAME: KEY}))
            stack.enter_context(patch.object(engines, "_adapter", self.provider.adapter))
            stack.enter_context(patch.object(builtin, "CAPABILITIES", everything))
            stack.enter_context(patch.object(registry, "names", lambda: ["platform"]))
            stack.enter_context(patch.object(registry, "load", lambda *_: self.platform))
            stack.callback(structlog.configure, **logging)
            stack.callback(random.setstate, state)
            random.seed(self.scenario.seed)  # For the jitter of a provider's backoff.
            yield

    def _sit(self, sitting):
        machine, waiting = self.machine, list(sitting.during)
        for doing in sitting.before:
            self._do(*doing)
        if sitting.outage:
            fault, begins, ends = sitting.outage
            self.provider.outage = fault, machine.seconds + begins, machine.seconds + ends

        def between_batches():
            if waiting and self._chance.random() < 0.15:
                self._do(*waiting.pop(0))

        machine.on_commit = between_batches
        error, work = None, machine.work
        try:
            machine.run(lambda: self._process(sitting), map(replace, sitting.mishaps))
        except Killed:
            pass
        except (Exception, Stuck, BaseExceptionGroup) as raised:
            error = raised
        machine.on_commit, self.provider.outage = lambda: None, None
        machine.sleep(1)
        explained = isinstance(error, Failure) and not isinstance(error, BadInput)
        told = error and (str(error) if explained else "".join(traceback.format_exception(error)))
        tables = _tables(self.home)
        problems = integrity.problems(self.home) if tables else []
        self.endings.append(Ending(told, explained, tables, problems, machine.work - work))

    async def _process(self, sitting):
        async with anyio.create_task_group() as meanwhile:
            for seconds, by in sitting.jumps:
                meanwhile.start_soon(self._jump, seconds, by)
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
        lived = self.endings and self.endings[-1].tables.get("moments")
        if lived and (self.scenario.flaky or any(s.mishaps for s in self.scenario.sittings)):
            self._until = lived[-1]["time"]
        self._until += sitting.length
        return daemon.Limit(until=self._until)

    async def _jump(self, seconds, by):
        await anyio.sleep(seconds)
        self.machine.jump(by)

    async def _end_in_time(self, sitting):
        """The operator halts a real society, and resumes a virtual one that stands still."""
        is_real = self.scenario.kind == REAL
        await anyio.sleep(sitting.length / SECOND if is_real else 20)
        while True:
            if not _is_being_written(self.home):
                self._do(*(("halt", {}) if is_real else ("resume", {"agents": ["all"]})))
                await anyio.sleep(5)
            await anyio.sleep(0.03)

    def _do(self, kind, payload):
        if self.machine.dead or not _has_begun(self.home):
            return
        if kind == "visit":
            self.platform.visit(**payload)
        elif kind == "edit":
            file = self.home / "agents" / payload["agent"] / f"{payload['file']}.md"
            if file.exists():
                text = f"- The operator's own words, {payload['mark']}.\n"
                with open(file, "w", encoding="utf-8") as edited:  # noqa: PTH123 - no step
                    edited.write(text)
                self.edits.append((payload["agent"], file.name, text))
        else:
            scrubbed = Scrubber([KEY]).value(payload)
            self.commands[inputs.append(self.home, kind, scrubbed)] = kind, payload


def _has_begun(home):
    if not (home / "society.db").exists():
        return False
    with closing(reader_of(home)) as db:
        is_made = db.execute("PRAGMA user_version").fetchone() != (0,)
        return is_made and db.execute("SELECT 1 FROM ledger").fetchone() is not None


def _is_being_written(home):
    """A command would wait for its turn, which it cannot do in the daemon's own thread."""
    with closing(sqlite3.connect(home / "society.db", timeout=0)) as db:
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def _tables(home):
    """The history: each table whose rows bear a transaction's number."""
    if not _has_begun(home):
        return {}
    named = (
        "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND c.name = 'txn'"
    )
    with closing(reader_of(home)) as db:
        names = [name for (name,) in db.execute(named)]
        db.row_factory = sqlite3.Row
        return {name: list(map(dict, db.execute(f"SELECT * FROM {name}"))) for name in names}
