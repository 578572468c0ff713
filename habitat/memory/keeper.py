"""The keeper distils raw entries into beliefs and links, a batch at a time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, zip_longest
from operator import attrgetter
from typing import NamedTuple

from actors.time import Duration, Instant
from habitat.agent.process import Process
from habitat.memory import (
    answer,
    graph,
    operations,
    peer_entries,
    peer_news,
    small_model_extraction,
    wording,
)
from habitat.memory.additions import Additions
from habitat.memory.catalog import Catalog
from habitat.memory.duplicates import DuplicateFilter
from habitat.memory.graph import Evidence, Memory, MemoryKind
from habitat.memory.operations import GraphOperation
from habitat.memory.peer_entries import Authors
from habitat.memory.recall import beliefs_like, imports_like
from habitat.memory.settings import LARGEST_BATCH
from habitat.model import replies
from habitat.model.protocol import Block, Engine, Reply, Request
from habitat.model.replies import InvalidReply
from habitat.prompts import Prompt
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.text import estimate_tokens

PURPOSE = "memory"
PROMPT = Prompt("habitat.memory", "keeper")

KEPT_THROUGH = Slot[int]("kept through", int, 0)
_WAITING = (
    "m.agent = ? AND m.id > ? AND m.kind = 'entry' AND m.file IS NULL"
    " AND NOT EXISTS (SELECT 1 FROM standings WHERE memory = m.id) ORDER BY m.id LIMIT ?"
)
_TIMES = f"SELECT time FROM memories m WHERE {_WAITING}"
_BELIEFS_PER_ENTRY = 4
_IMPORTS_PER_OBSERVATION = 2
_NEWEST_BELIEFS = 6
_MOST_BELIEFS = 36
_MOST_RAW = 10
_LONGEST_TEXT = 24
"""Passages that a batch may run over, so that a text is read whole."""
_WHOLE = 1_000
_IDLE_TOKENS = 60
_OUTPUT_TOKENS_PER_ENTRY = 50
"""Twice what a capable model has been seen to write."""


class Batch(NamedTuple):
    entries: Mapping[str, Memory]
    beliefs: Mapping[str, Memory]
    """Those that the entries may bear on. Both are by label."""
    through: int
    small: bool
    again: int = 0
    """How many of the first entries it has read before."""


def due(db: Db, agent: str, batch: int, wait: Duration) -> Instant | None:
    """Return when a batch is full, or its oldest entry has waited long enough."""
    additions = Additions.of(db, agent)
    if (times := additions.waiting) is None:
        rows = db.execute(_TIMES, agent, KEPT_THROUGH.get(db, agent), LARGEST_BATCH)
        times = additions.waiting = [time for (time,) in rows]
    if not times:
        return None
    return times[batch - 1] if len(times) >= batch else times[0] + wait


def last_kept(db: Db, agent: str) -> Instant:
    """Return when the last entry that the keeper has read was taken in."""
    return graph.get(db, through).time if (through := KEPT_THROUGH.get(db, agent)) else 0


def is_idle(db: Db, agent: str) -> bool:
    """Return whether no more than a few of the agent's own words wait, which can wait on."""
    waiting = graph.select(db, _WAITING, agent, KEPT_THROUGH.get(db, agent), _IDLE_TOKENS // 4)
    is_own = all(entry.origin == agent and not entry.evidence for entry in waiting)
    return is_own and sum(estimate_tokens(entry.text) for entry in waiting) < _IDLE_TOKENS


@dataclass(frozen=True)
class BeliefDistiller(Process[Batch, list[GraphOperation]]):
    """Without a usable answer, the entries stay searchable as they are."""

    skip_event = "memory skipped"

    agent: str
    batch: int
    duplicates: DuplicateFilter
    authors: Authors = ()
    """Whose journals it is given the news of."""
    reminded_of: Sequence[Memory] = ()
    """Older memories that are like the new entries in meaning."""
    again: Sequence[Memory] = ()
    """Entries that corrected something last time, and may correct more."""
    news: dict[Instant, list[Memory]] = field(default_factory=dict)
    """Its peers' news until a time, so that it is picked once however often the batch is made."""

    def waiting(self, db: Db, engine: Engine) -> list[Memory]:
        """Return the entries of the next batch, with its peers' news among them.

        It ends where a text does, unless that one text is more than a prompt holds.
        """
        most = min(self.batch, max(engine.max_output_tokens // _OUTPUT_TOKENS_PER_ENTRY, 8))
        through = KEPT_THROUGH.get(db, self.agent)
        waiting = graph.select(db, _WAITING, self.agent, through, most + _LONGEST_TEXT)
        room = engine.prompt_tokens // 2
        taken: list[Memory] = []
        for _, passages in groupby(waiting, key=attrgetter("packed_sources")):
            sizes = {entry: estimate_tokens(_line(entry)) for entry in passages}
            if taken and (len(taken) + len(sizes) > most or sum(sizes.values()) >= room):
                break
            for entry, size in sizes.items():
                if (room := room - size) > 0 or not taken:
                    taken.append(entry)
        if not taken or engine.small:
            return taken
        if (until := taken[-1].time) not in self.news:
            self.news[until] = peer_news.during(
                db, self.agent, self.authors, last_kept(db, self.agent), until, self.duplicates
            )
        for passage in self.news[until]:
            room -= estimate_tokens(_line(passage))
            if room > -engine.prompt_tokens // 10:
                later = (n for n, e in enumerate(taken) if (e.happened or e.time) > passage.time)
                taken.insert(next(later, len(taken)), passage)
        return taken

    def find(self, db: Db, engine: Engine) -> Batch | None:
        if not (taken := self.waiting(db, engine)):
            return None
        related = [] if engine.small else self._related(db, taken, engine.prompt_tokens // 4)
        again = self.again if any(memory in related for memory in self.reminded_of) else ()
        entries = _labelled("E", [*again, *taken])
        return Batch(entries, _labelled("B", related), max(taken).id, engine.small, len(again))

    def request(self, db: Db, batch: Batch, engine: Engine) -> Request:
        if batch.small:
            fresh = small_model_extraction.blocks(batch.entries)
            schema = small_model_extraction.schema(batch.entries)
        else:
            known = _lines(batch.beliefs) or ("(none)",)
            new = _lines(batch.entries)
            new = (*(f"{line} (again)" for line in new[: batch.again]), *new[batch.again :])
            fresh = (
                Block("beliefs", ("# Beliefs held", *known)),
                Block("entries", ("# New entries", *new)),
                Block("labels", (_valid_labels(batch),)),
            )
            schema = answer.schema(len(batch.entries))
        return Request(
            PURPOSE,
            stable=(Block("keeper", (PROMPT.render(db, self.agent, small=batch.small),)),),
            fresh=fresh,
            max_output_tokens=engine.max_output_tokens,
            schema=schema,
            facts=batch,
        )

    def check(self, batch: Batch, reply: Reply) -> list[GraphOperation]:
        """Return the sound operations of a reply.

        One bad operation is dropped. Only a reply with nothing else is worth asking again.
        """
        written = (
            small_model_extraction.operations(batch.entries, reply)
            if batch.small
            else answer.written(reply)
        )
        read, problems = [], []
        for each in written:
            try:
                read.append(replies.validate(GraphOperation, each))
            except InvalidReply as refusal:
                problems.append(str(refusal))
        empty = self.duplicates.is_empty_or_persona
        worthy = [o for o in read if not (o.makes_a_belief and o.text and empty(o.text))]
        # A link to a belief that is not worth keeping is no fault of the reply's.
        sound, unsound = operations.in_order(read, batch.entries, batch.beliefs)
        if (problems := unsound + problems) and not sound and not batch.small:
            raise InvalidReply(problems[0])
        return operations.in_order(worthy, batch.entries, batch.beliefs)[0]

    def commit(self, txn: Txn, batch: Batch, sound: list[GraphOperation], call: int) -> None:
        named = {label for o in sound for label in (*o.entries, o.belief, o.tail, o.head)}
        shown = {}
        for label, memory in {**batch.entries, **batch.beliefs}.items():
            if not memory.is_only_read:
                shown[label] = memory
            elif label in named:
                stored = peer_entries.copy(txn, self.agent, memory.id, f"call:{call}")
                shown[label] = stored._replace(text=memory.text)
        operations.apply(txn, sound, shown, f"call:{call}")

    def advance(self, txn: Txn, batch: Batch) -> None:
        KEPT_THROUGH.set(txn, self.agent, batch.through)
        Additions.of(txn, self.agent).waiting = None

    def _related(self, db: Db, entries: Sequence[Memory], tokens: int) -> list[Memory]:
        """Return what is like the entries, and then the newest beliefs, as possible causes."""
        catalog = Catalog.of(db, self.agent)
        alike = [beliefs_like(db, catalog, entry, _BELIEFS_PER_ENTRY) for entry in entries]
        # No belief is drawn from an imported manual, so its own passages must be open to challenge.
        seen = (entry for entry in entries if entry.evidence == Evidence.OBSERVED)
        alike += [imports_like(db, catalog, entry, _IMPORTS_PER_OBSERVATION) for entry in seen]
        ids = [belief for rank in zip_longest(*alike) for belief in rank if belief]
        newest = "m.agent = ? AND m.kind != 'entry' ORDER BY m.id DESC LIMIT ?"
        found = graph.several(db, ids)
        # Read afresh: one may have been forgotten while the entries were embedded.
        reminded = [
            m for m in self.reminded_of if m.is_only_read or not graph.get(db, m.id).shelved
        ]
        raw = [memory for memory in reminded if memory.kind == MemoryKind.ENTRY]
        held = (
            *(memory for memory in reminded if memory not in raw),
            *map(found.__getitem__, ids),
            *graph.select(db, newest, self.agent, _NEWEST_BELIEFS),
        )
        # Old raw text has only the room that the beliefs leave.
        offered = _distinct(held)[:_MOST_BELIEFS] + _distinct(raw)[:_MOST_RAW]
        kept = [m for m in _distinct(offered) if (tokens := tokens - _tokens(m)) >= 0]
        return sorted(kept, key=lambda memory: (memory.happened or memory.time, memory))


def _distinct(memories: Iterable[Memory]) -> list[Memory]:
    shown = (m for m in memories if m.kind != MemoryKind.ENTITY and not m.shelved)
    return list({(memory.id, memory.text): memory for memory in shown}.values())


def _tokens(memory: Memory) -> int:
    return estimate_tokens(wording.line(memory))


def _valid_labels(batch: Batch) -> str:
    spans = (dict.fromkeys([*each][:1] + [*each][-1:]) for each in (batch.entries, batch.beliefs))
    entries, held = (" to ".join(span) or "none" for span in spans)
    return f"Valid ids. For `entries`: {entries}. Beliefs held: {held}."


def _labelled(letter: str, memories: Sequence[Memory]) -> dict[str, Memory]:
    return {f"{letter}{number}": memory for number, memory in enumerate(memories, 1)}


def _lines(memories: Mapping[str, Memory]) -> tuple[str, ...]:
    return tuple(f"{label} {_line(m, is_new=label[0] == 'E')}" for label, m in memories.items())


def _line(memory: Memory, *, is_new: bool = True) -> str:
    """Return a memory's line. A new entry is whole: in some scripts a passage is many tokens."""
    return wording.line(memory, _WHOLE if is_new else wording.LINE_TOKENS) + _remark(memory)


def _remark(memory: Memory) -> str:
    """Mark the journal entries that can verify a belief, as the records of acts can."""
    is_own_entry = memory.kind == MemoryKind.ENTRY and not (memory.file or memory.is_an_act)
    return " (after acting)" if is_own_entry and memory.evidence == Evidence.OBSERVED else ""
