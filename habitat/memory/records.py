"""Takes records from another system into an agent's memory, with no model call."""

from collections.abc import Sequence
from dataclasses import dataclass

from actors.time import Instant
from habitat.memory import graph
from habitat.memory.graph import BeliefStatus, Evidence, MemoryKind, Provenance, Relation, Shelved
from habitat.store.db import Txn


@dataclass(frozen=True, slots=True)
class RecordLink:
    """From the record named by `source` to the one that holds this link."""

    source: str
    kind: Relation = Relation.SUPPORTS
    weight: float = 0.7


@dataclass(frozen=True, slots=True)
class ImportedRecord:
    id: str
    """Its own id, which becomes its source. It need be unique only within its file."""
    text: str
    file: str
    origin: str
    time: Instant | None = None
    speaker: str = ""
    kind: MemoryKind = MemoryKind.ENTRY
    status: BeliefStatus | None = None
    evidence: Evidence | None = None
    thread: str | None = None
    """Records of one file and thread are turns of a conversation, in the order given."""
    links: tuple[RecordLink, ...] = ()
    identity: str | None = None
    """What makes it the same record in a later import. By default: id, time, speaker and text."""

    @property
    def digest(self) -> bytes:
        if self.identity is not None:
            return graph.digest_of("import", self.identity)
        return graph.digest_of("import", self.id, self.time, self.speaker, self.text)


def take(txn: Txn, agent: str, records: Sequence[ImportedRecord]) -> list[bool]:
    """Add the records that are new, and say for each whether it was."""
    stored: dict[tuple[str, str], int] = {}
    last_turns: dict[tuple[str, str | None], int] = {}
    added: list[tuple[ImportedRecord, int]] = []
    verdicts = []
    for record in records:
        memory = graph.find(txn, agent, record.digest)
        verdicts.append(memory is None)
        if memory is None:
            memory = _add(txn, agent, record, last_turns.get((record.file, record.thread)))
            added.append((record, memory))
        stored[record.file, record.id] = memory
        if record.thread is not None:
            last_turns[record.file, record.thread] = memory
    for record, head in added:
        for link in record.links:
            if tail := stored.get((record.file, link.source)):
                graph.link(
                    txn, agent, tail, head, link.kind, link.weight, Provenance(record.origin)
                )
    return verdicts


def _add(txn: Txn, agent: str, record: ImportedRecord, follows: int | None) -> int:
    memory = graph.add(
        txn,
        agent,
        record.kind,
        record.text,
        record.digest,
        Provenance(record.origin, (record.id,)),
        speaker=record.speaker,
        happened=record.time,
        evidence=record.evidence,
        follows=follows,
        file=record.file,
    )
    if record.status is not None:
        over = record.status in (BeliefStatus.MISTAKEN, BeliefStatus.SUPERSEDED)
        standing = graph.get(txn, memory)._replace(
            status=record.status, shelved=Shelved.OVERTURNED if over else None
        )
        graph.restate(txn, standing, "imported", Provenance(record.origin))
    return memory
