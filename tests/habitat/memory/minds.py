"""One agent's memory in a real store, driven without a daemon."""

import json
import zlib
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from actors.time import HOUR, to_instant
from habitat.memory import answer, graph, intake, query, records, words
from habitat.memory.catalog import Catalog
from habitat.memory.duplicates import DuplicateFilter
from habitat.memory.keeper import BeliefDistiller
from habitat.memory.night import MemoryNight
from habitat.memory.recall import Search
from habitat.model.protocol import Engine, Reply
from habitat.records import actions, journal, messages
from habitat.store.writer import Store

ENGINE = Engine("scripted", None, None, paid=False, provider="scripted")
SMALL = replace(ENGINE, small=True, prompt_tokens=650, max_output_tokens=320)


def at(*date):
    return to_instant(datetime(*date, tzinfo=UTC))


class HandClock:
    time = at(2026, 3, 27)

    def now(self):
        return self.time


@contextmanager
def opened(home):
    with Store(home, HandClock()) as store:
        yield Mind(store, "Ada")


class Mind:
    def __init__(self, store, name):
        self.store, self.name, self.clock = store, name, store.clock

    def wake(self, text="Nothing to do.", *, saw=None, read=None, told=None):
        """Journal `text`, after an act with the result `saw` or `read`, or a note `told`."""

        def commit(txn):
            cited = []
            if saw or read:
                intent = actions.Intent(self.name, 1, 1, "act", "{}")
                origin = "society" if saw else "mcp:library"
                cited.append(f"action:{actions.record(txn, intent, 'ok', saw or read, origin)}")
            if told:
                messages.send(txn, told[0], self.name, told[1], [])
                cited.append(f"message:{messages.last_id(txn)}")
            journal.append(txn, self.name, text, "heartbeat", cited)
            intake.catch_up(txn, self.name, DuplicateFilter(txn, self.name))

        self.clock.time += HOUR
        self.store.transact(commit)

    def keep(self, *operations, engine=ENGINE, reply=None):
        """Run the keeper. A belief that it was shown may be named by its text."""
        keeper = BeliefDistiller(self.name, 50, DuplicateFilter(self.store, self.name))
        batch = keeper.find(self.store, engine)
        labels = {belief.text: label for label, belief in batch.beliefs.items()}
        ends = ("belief", "tail", "head")
        named = [o | {k: labels.get(o[k], o[k]) for k in ends if k in o} for o in operations]
        sound = keeper.check(batch, Reply(json.dumps(reply or answer.in_lists(named))))
        self.store.transact(keeper.advance, batch)
        self.store.transact(keeper.commit, batch, sound, 7)

    def night(self, verdicts_on=lambda asked: {}):
        """Returns what the model was asked, if anything."""
        self.clock.time += HOUR
        night = MemoryNight(self.name, self.clock.time, DuplicateFilter(self.store, self.name))
        self.store.transact(night.tidy)
        if asked := night.find(self.store, ENGINE):
            verdicts = night.check(asked, Reply(json.dumps(verdicts_on(asked))))
            self.store.transact(night.commit, asked, verdicts, 8)
        self.store.transact(night.finish)
        return asked

    def take(self, *texts, **shared):
        """Import records, each a text or a dict of fields."""
        given = [{"text": text} if isinstance(text, str) else text for text in texts]
        common = {"file": "talk.jsonl", "origin": "import:talk", **shared}
        made = [
            records.ImportedRecord(**{"id": f"t{n}", **common, **r}) for n, r in enumerate(given)
        ]
        return self.store.transact(records.take, self.name, made)

    def search(self, text):
        catalog = Catalog.of(self.store, self.name)
        return Search(self.store, catalog, query.read(catalog, text, self.clock.now()))

    def recall(self, text, limit=10, probe=None):
        return [hit.memory.text for hit in self.search(text).recall(limit, probe)]

    def memories(self, kind=None):
        found = graph.select(self.store, "m.agent = ? ORDER BY m.id", self.name)
        return [memory for memory in found if kind in (None, memory.kind)]

    def belief(self, text):
        [found] = [m for m in self.memories() if m.text == text and m.status]
        return found


def add(text, evidence="thought", entry="E1", **rest):
    return {"op": "add", "entries": [entry], "text": text, "evidence": evidence, **rest}


def link(tail, head, relation, weight=0.9, **rest):
    return {
        "op": "link",
        "tail": tail,
        "head": head,
        "relation": relation,
        "weight": weight,
        **rest,
    }


class Thesaurus:
    """An embedder to which words are alike only if it was told so."""

    def __init__(self, name="thesaurus", length=64, **same):
        self.name, self.length, self.same, self.embedded = name, length, same, []

    async def identity(self):
        return self.name

    async def embed(self, agent, texts):
        self.embedded += texts
        return np.array([self.vector(text) for text in texts], np.float32)

    def vector(self, text):
        seeds = [zlib.crc32(self.same.get(w, w).encode()) for w in words.meaningful(text)] or [0]
        return sum(np.random.default_rng(seed).normal(size=self.length) for seed in seeds)
