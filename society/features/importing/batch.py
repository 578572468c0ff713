"""A part of an import, as it passes through the `inputs` table to whoever writes the store."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from habitat.memory import graph, records
from habitat.memory.graph import BeliefStatus, Provenance, Shelved
from habitat.memory.records import ImportedRecord
from habitat.records import documents, events, percepts, workspace
from habitat.sources import OPERATOR
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from society.features.importing.items import Document

INPUT_KIND = "import"
APPLIED = "Imported."
_IMPORTED = "imported"
_LAST_IMPORTED = Slot[dict[str, str]]("imported_files", dict[str, str], {})


@dataclass
class ImportBatch:
    agent: str
    records: list[ImportedRecord] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    told: str = ""
    """On the last batch: what the log and the agent are told of the whole import."""

    @staticmethod
    def of(payload: Mapping[str, Any]) -> "ImportBatch":
        return _adapter().validate_python(payload)

    def payload(self) -> dict[str, Any]:
        payload: dict[str, Any] = _adapter().dump_python(self, mode="json", exclude_defaults=True)
        return payload


@cache
def _adapter() -> TypeAdapter[ImportBatch]:
    return TypeAdapter(ImportBatch)


def apply(txn: Txn, batch: ImportBatch, source: str) -> None:
    agent = batch.agent
    for record, added in zip(batch.records, records.take(txn, agent, batch.records), strict=True):
        if not added and (memory := belief_to_revise(txn, agent, record)):
            shelved = Shelved.OVERTURNED if record.status is BeliefStatus.SUPERSEDED else None
            revised = memory._replace(
                status=record.status, evidence=record.evidence, shelved=shelved
            )
            graph.restate(txn, revised, _IMPORTED, Provenance(record.origin))
    marks = dict(_LAST_IMPORTED.get(txn, agent))
    for document in batch.documents:
        if document.path not in documents.SELF:
            size = len(document.text.encode())
            workspace.check_room(workspace.sizes(txn, agent), document.path, size)
        documents.write(txn, agent, document.path, document.text, OPERATOR, [source])
        marks[document.path] = _mark(document)
    _LAST_IMPORTED.set(txn, agent, marks)
    if batch.told:
        events.record(txn, "import", batch.told, agent, OPERATOR, [source])
        percepts.notify(txn, agent, batch.told, [source])


def belief_to_revise(db: Db, agent: str, record: ImportedRecord) -> graph.Memory | None:
    """Return the belief whose tag has changed in the source, unless it was judged here since."""
    if record.status is None or (found := graph.find(db, agent, record.digest)) is None:
        return None
    untouched = all(standing.reason == _IMPORTED for standing in graph.standings(db, found))
    memory = graph.get(db, found)
    return memory if untouched and memory.status != record.status else None


def is_known(db: Db, agent: str, document: Document) -> bool:
    """Return whether the file is unchanged, or was imported before and must not undo edits."""
    as_before = _LAST_IMPORTED.get(db, agent).get(document.path) == _mark(document)
    return as_before or documents.read(db, agent, document.path) == document.text


def _mark(document: Document) -> str:
    return graph.digest_of(document.text).hex()
