"""Compares what was read with what the agent has, and cuts what is new into batches."""

from collections.abc import Iterator
from dataclasses import replace

from habitat.errors import BadInput
from habitat.memory import graph
from habitat.memory.records import ImportedRecord
from habitat.records import documents, workspace
from habitat.secrets import Scrubber
from habitat.store.db import Db
from habitat.text import estimate_tokens
from society.features.importing import batch, limits
from society.features.importing.batch import ImportBatch
from society.features.importing.choices import Format
from society.features.importing.formats import ImportSource
from society.features.importing.items import Document, ReadWarning, Skip
from society.features.importing.report import ImportReport

# A running daemon does nothing else while it applies a batch.
BATCH_RECORDS = 1_000
_BATCH_CHARACTERS = 500_000
_LONG_SELF_TOKENS = 1_000


class ImportPlan:
    """Sorts a source's items into batches and a report. It writes nothing."""

    def __init__(self, source: ImportSource, db: Db, agent: str, scrubber: Scrubber) -> None:
        self.report = ImportReport(source.format)
        self._source = source
        self._db = db
        self._agent = agent
        self._scrubber = scrubber
        self._seen: set[bytes] = set()
        self._workspace = workspace.sizes(db, agent)
        self._batch = ImportBatch(agent)
        self._number = 0
        self._characters = 0
        self._last_turns: dict[tuple[str, str], tuple[ImportedRecord, int | None]] = {}
        """The latest record of each thread, and the number of the batch that it went into."""

    def batches(self) -> Iterator[ImportBatch]:
        """Yield the batches. `report` is complete after the last."""
        # Links are resolved within one batch, and only this format has any.
        linked = self._source.format is Format.GENERATIVE_AGENTS
        for count, item in enumerate(self._source.items):
            if count >= limits.RECORDS:
                raise BadInput(f"One import may hold {limits.RECORDS:,} records. Split it.")
            match item:
                case ImportedRecord():
                    self._add_record(self._scrubbed(item), keep_known=linked)
                case Document():
                    self._add_document(item._replace(text=self._scrubber.text(item.text)))
                case Skip():
                    self._skip(*item)
                case ReadWarning():
                    self.report.warnings[self._scrubber.text(item.text)] = None
            full = len(self._batch.records) >= BATCH_RECORDS or self._characters > _BATCH_CHARACTERS
            if full and not linked:
                yield self._batch
                self._batch, self._characters = ImportBatch(self._agent), 0
                self._number += 1
        if self.report.changes_anything and (self._batch.records or self._batch.documents):
            yield self._batch

    def _add_record(self, record: ImportedRecord, *, keep_known: bool) -> None:
        if len(record.text) > limits.RECORD_CHARACTERS:
            self._skip(_place(record), f"over the limit of {limits.RECORD_CHARACTERS:,} characters")
            return
        if (digest := record.digest) in self._seen:
            self._skip(_place(record), "repeats an earlier record")
            return
        self._seen.add(digest)
        wanted = self._count(record, digest) or keep_known
        if record.thread is not None:
            thread = record.file, record.thread
            before, its_batch = self._last_turns.get(thread, (None, None))
            if wanted and before is not None and its_batch != self._number:
                self._batch.records.append(before)  # It is not added again, only followed.
            self._last_turns[thread] = record, self._number if wanted else None
        if wanted:
            self._batch.records.append(record)
            self._characters += len(record.text)

    def _count(self, record: ImportedRecord, digest: bytes) -> bool:
        """Count a record in the report, and return whether it changes anything."""
        db, report = self._db, self.report
        if (time := record.time) is not None:
            report.first_time = min(time, report.first_time or time)
            report.last_time = max(time, report.last_time or time)
        if graph.find(db, self._agent, digest) is None:
            report.added += 1
        elif batch.belief_to_revise(db, self._agent, record):
            report.revised += 1
        else:
            report.known += 1
            return False
        return True

    def _add_document(self, document: Document) -> None:
        if document.path in self.report.files or document.path in self.report.known_files:
            self._skip(document.file, f"another file has become {document.path}")
            return
        if batch.is_known(self._db, self._agent, document):
            self.report.known_files.append(document.path)
            return
        if document.path not in documents.SELF:
            size = len(document.text.encode())
            try:
                workspace.check_room(self._workspace, document.path, size)
            except BadInput as problem:
                self._skip(document.file, str(problem))
                return
            self._workspace[document.path] = size
        elif estimate_tokens(document.text) > _LONG_SELF_TOKENS:
            told = f"{document.path} is long. A prompt may have room for only its start."
            self.report.warnings[told] = None
        self.report.files[document.path] = document.file
        self._batch.documents.append(document)
        self._characters += len(document.text)

    def _skip(self, place: str, reason: str) -> None:
        self.report.skipped.append(Skip(*map(self._scrubber.text, (place, reason.rstrip(".")))))

    def _scrubbed(self, record: ImportedRecord) -> ImportedRecord:
        if not self._scrubber.finds(record.text):
            return record
        identity = record.identity and self._scrubber.text(record.identity)
        return replace(record, text=self._scrubber.text(record.text), identity=identity)


def _place(record: ImportedRecord) -> str:
    named = record.id.startswith(record.file)
    return record.id if named else f"{record.file} (id {record.id!r})"
