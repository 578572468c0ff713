"""Homes whose history is written by hand, so that the right answers are known."""

from contextlib import contextmanager

from typer.testing import CliRunner

from habitat.home import homes
from habitat.records import journal, messages
from habitat.text import to_json
from society import cli
from society.lab.analyses.scope import AnalysisScope
from tests.homes import small_home


class History:
    """It is also its store's clock. Times count from the society's start, and must not fall."""

    def __init__(self, society):
        self.society, self.store = society, society.store
        self.start = self.time = society.store.last_time()
        self.store.clock = self

    def now(self):
        return self.time

    def at(self, time, work, *arguments, **named):
        assert self.start + time >= self.time
        self.time = self.start + time
        return self.store.transact(work, *arguments, **named)

    def row(self, time, table, **columns):
        return self.at(time, lambda txn: txn.insert(table, **columns))

    def note(self, time, sender, recipient, text="Hello."):
        self.at(time, messages.send, sender, recipient, text, ())

    def post(self, time, sender, room="lobby", mentions=(), **rest):
        is_person = sender == "operator" or ":" in sender
        said = {"origin": sender, "recipient": f"commons/{room}", "text": "Hello.", "sources": "[]"}
        place = {"channel": "commons", "room": room, "mentions": to_json(mentions)}
        return self.row(time, "messages", **said | place | {"chain": int(not is_person)} | rest)

    def entry(self, time, agent, text, trigger="heartbeat"):
        self.at(time, journal.append, agent, text, trigger, ())

    def scope(self, **narrowed):
        return AnalysisScope.of(self.store, self.society.config, home=self.society.home, **narrowed)


@contextmanager
def history(path, agents=("Ada", "Bo", "Cy", "Di"), **rest):
    with homes.at_rest(small_home(path, agents=agents, **rest)) as society:
        yield History(society)


def report(*arguments):
    """The command, in this process, which has loaded matplotlib already."""
    done = CliRunner().invoke(cli.build(), ["report", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout
