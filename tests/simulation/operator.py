"""The operator: what they do to a home, and their own record of it."""

import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from habitat.secrets import Scrubber
from habitat.store import inputs
from society.homes.backups.backup import back_up
from society.homes.backups.restore import restore
from society.homes.fork import fork
from tests.simulation.machine import has_begun, read, tables_of
from tests.simulation.scenario import KEY, REAL


@dataclass
class Yes:
    agent: str
    subject: str
    text: str
    is_standing: bool
    letters: int
    """How many had been sent before it."""


@dataclass
class Backup:
    file: Path
    tables: dict
    commands: dict
    edits: list
    served: list
    posts: list
    endings: int


@dataclass
class Return:
    """A restore or a fork: the history goes back, and the world outside does not."""

    tables: dict
    """The history that it went back to."""
    replaced: dict
    """The history that it left. Empty if that store was lost."""
    lost: list
    """The letters that the history no longer knows of."""
    letters: int
    visits: int
    """How many of each there had been."""
    is_undone: bool = False
    """By a later restore."""


class Operator:
    def __init__(self, life):
        self.commands = {}
        """What they were told had been stored in this history, by its id."""
        self.edits = []
        self.yeses = []
        self.returns = []
        self.caps = []
        """Each lower total_cap: the machine's seconds when it was saved, and the amount."""
        self.stops = []
        """Each signal: the machine's seconds, and the sitting."""
        self.guards_mail_from = None
        """How many letters had been sent when they put the mail under approvals."""
        self.failures = []
        self._life, self._home, self._machine = life, life.home, life.machine
        self._backup = None

    def do(self, kind, payload):
        if self._machine.dead or not has_begun(self._home):
            return
        with self._machine.in_another_process():
            try:
                getattr(self, f"_{kind}", lambda **_: self._command(kind, payload))(**payload)
            except Exception as error:
                self.failures.append((kind, error))

    def _command(self, kind, payload):
        scrubbed = Scrubber([KEY]).value(payload)
        self.commands[inputs.append(self._home, kind, scrubbed)] = kind, payload

    def _visit(self, room, text):
        self._life.platform.visit(room, text)

    def _edit(self, agent, file, mark):
        path = self._home / "agents" / agent / f"{file}.md"
        if path.exists():
            text = f"- The operator's own words, {mark}.\n"
            path.write_text(text, "utf-8")
            self.edits.append((agent, path.name, text))

    def _answer(self, which, outcome):
        """Of what waits, a letter first. With nothing waiting, an item that has ended."""
        items = read(
            self._home,
            "SELECT id, agent, subject, text, ended FROM petitions"
            " ORDER BY ended NOT NULL, subject != 'mail__send', (id + ?) % 3, id LIMIT 1",
            which,
        )
        for number, agent, subject, text, ended in items:
            self._command("answer", {"numbers": [number], "outcome": outcome, "note": ""})
            if outcome != "no" and ended is None:
                sent = len(self._life.mail.letters)
                self.yeses.append(Yes(agent, subject, text, outcome == "always", sent))

    def _stop(self):
        if self._machine.signal(signal.SIGTERM):
            self.stops.append((self._machine.seconds, len(self._life.endings)))

    def _lower_cap(self, room):
        cap = self._life.provider.billed() + room
        with _config_of(self._home) as config:
            if cap < float(config["budget"]["total_cap"]) * 1e6:
                config["budget"]["total_cap"] = f"{cap / 1e6:.6f}"
                self.caps.append((self._machine.seconds, cap))

    def _guard_mail(self):
        if self.guards_mail_from is None:
            with _config_of(self._home) as config:
                approvals = config.setdefault("approvals", {})
                approvals["tools"] = sorted({*approvals.get("tools", ()), "mail"})
            self.guards_mail_from = len(self._life.mail.letters)

    def _back_up(self):
        life = self._life
        file = back_up(self._home, self._home.with_name("backups")).file
        tables = tables_of(self._home)
        waiting = {row["id"] for row in tables["inputs"] if row["txn"] is None}
        commands = {  # A copy drops these, since the original applies them.
            number: (kind, payload)
            for number, (kind, payload) in self.commands.items()
            if not (number in waiting and kind in ("answer", "resume"))
        }
        records = map(list, (self.edits, life.provider.served, life.platform.posts))
        self._backup = Backup(file, tables, commands, *records, len(life.endings))
        self._machine.struck["backup"] += 1

    def _restore(self, is_store_lost):
        life, backup = self._life, self._backup
        if backup is None:
            return
        replaced, spent = tables_of(self._home), None
        if is_store_lost:
            replaced, spent = {}, life.provider.billed(since=backup.served)
            for file in self._home.glob("society.db*"):
                file.unlink()
        restore(self._home, backup.file, spent=spent)
        for earlier in self.returns:
            earlier.is_undone = True
        back = self._return_to(backup.tables, replaced)
        self.returns.append(back)
        for letter in back.lost:
            letter.is_lost = True
        for ending in life.endings[backup.endings :]:
            ending.is_lost = True
        self.commands, self.edits = dict(backup.commands), list(backup.edits)
        life.provider.served, life.platform.posts = list(backup.served), list(backup.posts)
        life.until = backup.tables["moments"][-1]["time"]
        self._machine.struck["restore"] += 1

    def _fork(self, share):
        """At that share of the history, or with None as it is now."""
        [(first, last)] = read(self._home, "SELECT min(time), max(time) FROM moments")
        place = self._life.place_for_a_copy()
        at = None if share is None else first + int(share * (last - first))
        # A live fork has the mail. On the real clock it would have the platform too.
        live = self._life.scenario.kind != REAL
        with ThreadPoolExecutor(1) as apart:  # A command has no event loop around it.
            apart.submit(fork, self._home, place, at=at, live=live).result()
        back = self._return_to(tables_of(place), {})
        back.letters = 0
        self._life.branch(place, is_a_fork=True).operator.returns.append(back)
        self._machine.struck["fork"] += 1

    def _copy(self, has_money):
        place = shutil.copytree(self._home, self._life.place_for_a_copy())
        if has_money:
            with _config_of(place) as config:
                config["budget"]["total_cap"] = "77"
        self._life.branch(place, has_money=has_money)
        self._machine.struck["copy by hand"] += 1

    def _return_to(self, tables, replaced):
        known, letters = {row["id"] for row in tables["actions"]}, self._life.mail.letters
        lost = [one for one in letters if not one.is_lost and one.action not in known]
        return Return(tables, replaced, lost, len(letters), len(self._life.platform.visits))


@contextmanager
def _config_of(home):
    file = home / "society.toml"
    config = tomlkit.parse(file.read_text("utf-8"))
    yield config
    file.write_text(tomlkit.dumps(config), "utf-8")
