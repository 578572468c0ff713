"""The keeper distils raw entries into beliefs and links, a batch at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from actors.time import Duration, Instant
from habitat.agent.process import Process
from habitat.memory import answer, graph, operations, small_model_extraction, wording
from habitat.memory.duplicates import DuplicateFilter
from habitat.memory.graph import Evidence, Memory, MemoryKind
from habitat.memory.operations import GraphOperation
from habitat.memory.recall import beliefs_like, imports_like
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
_MOST_BELIEFS = 24
_OUTPUT_TOKENS_PER_ENTRY = 100


class Batch(NamedTuple):
    entries: Mapping[str, Memory]
    beliefs: Mapping[str, Memory]
    """Those that the entries may bear on. Both are by label."""
    through: int
    small: bool


def due(db: Db, agent: str, batch: int, wait: Duration) -> Instant | None:
    """Return when a batch is full, or its oldest entry has waited long enough."""
    times: list[tuple[Instant]] = db.rows(_TIMES, agent, KEPT_THROUGH.get(db, agent), batch)
    if not times:
        return None
    return times[-1][0] if len(times) == batch else times[0][0] + wait


@dataclass(frozen=True)
class BeliefDistiller(Process[Batch, list[GraphOperation]]):
    """Without a usable answer, the entries stay searchable as they are."""

    skip_event = "memory skipped"

    agent: str
    batch: int
    duplicates: DuplicateFilter
    reminded_of: Sequence[Memory] = ()
    """Older memories that are like the new entries in meaning."""

    def waiting(self, db: Db, engine: Engine) -> list[Memory]:
        """Return the entries of the next batch."""
        most = min(self.batch, max(engine.max_output_tokens // _OUTPUT_TOKENS_PER_ENTRY, 8))
        waiting = graph.select(db, _WAITING, self.agent, KEPT_THROUGH.get(db, self.agent), most)
        if not waiting:
            return []
        room = engine.prompt_tokens // 2 - estimate_tokens(wording.line(waiting[0]))
        taken = waiting[:1]
        for entry in waiting[1:]:
            if (room := room - estimate_tokens(wording.line(entry))) <= 0:
                break
            taken.append(entry)
        return taken

    def find(self, db: Db, engine: Engine) -> Batch | None:
        if not (taken := self.waiting(db, engine)):
            return None
        entries = _labelled("E", taken)
        related = [] if engine.small else self._related(db, taken, engine.prompt_tokens // 4)
        return Batch(entries, _labelled("B", related), taken[-1].id, engine.small)

    def request(self, db: Db, batch: Batch, engine: Engine) -> Request:
        if batch.small:
            fresh = small_model_extraction.blocks(batch.entries)
            schema = small_model_extraction.schema(batch.entries)
        else:
            known = _lines(batch.beliefs) or ("(none)",)
            fresh = (
                Block("beliefs", ("# Beliefs held", *known)),
                Block("entries", ("# New entries", *_lines(batch.entries))),
            )
            schema = answer.schema(batch.entries)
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
        operations.apply(txn, sound, {**batch.entries, **batch.beliefs}, f"call:{call}")

    def advance(self, txn: Txn, batch: Batch) -> None:
        KEPT_THROUGH.set(txn, self.agent, batch.through)

    def _related(self, db: Db, entries: Sequence[Memory], tokens: int) -> list[Memory]:
        """Return what is like the entries, and then the newest beliefs, as possible causes."""
        alike = [beliefs_like(db, entry, _BELIEFS_PER_ENTRY) for entry in entries]
        # No belief is drawn from an imported manual, so its own passages must be open to challenge.
        seen = (entry for entry in entries if entry.evidence == Evidence.OBSERVED)
        alike += [imports_like(db, entry, _IMPORTS_PER_OBSERVATION) for entry in seen]
        ids = [belief for rank in zip_longest(*alike) for belief in rank if belief]
        newest = "m.agent = ? AND m.kind != 'entry' ORDER BY m.id DESC LIMIT ?"
        found = graph.several(db, ids)
        related: dict[tuple[int, str], Memory] = {}
        for belief in (
            # Read afresh: one may have been forgotten while the entries were embedded.
            *(graph.get(db, each.id)._replace(text=each.text) for each in self.reminded_of),
            *map(found.__getitem__, ids),
            *graph.select(db, newest, self.agent, _NEWEST_BELIEFS),
        ):
            key = belief.id, belief.text
            if belief.kind != MemoryKind.ENTITY and not belief.shelved and key not in related:
                if (tokens := tokens - estimate_tokens(wording.line(belief))) < 0:
                    break
                related[key] = belief
        return [related[key] for key in sorted(list(related)[:_MOST_BELIEFS])]


def _labelled(letter: str, memories: Sequence[Memory]) -> dict[str, Memory]:
    return {f"{letter}{number}": memory for number, memory in enumerate(memories, 1)}


def _lines(memories: Mapping[str, Memory]) -> tuple[str, ...]:
    return tuple(f"{label} {wording.line(m)}{_remark(m)}" for label, m in memories.items())


def _remark(memory: Memory) -> str:
    """Mark the journal entries that can verify a belief, as the records of acts can."""
    is_own_entry = memory.kind == MemoryKind.ENTRY and not (memory.file or memory.is_an_act)
    return " (after acting)" if is_own_entry and memory.evidence == Evidence.OBSERVED else ""
