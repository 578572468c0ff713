"""The tables of the memory graph."""

from collections.abc import Sequence
from typing import Any

from habitat.memory import exports, graph, intake, keeper, keywords, night, trail, traits, words
from habitat.memory.graph import Provenance, Shelved
from habitat.sources import OPERATOR
from habitat.store.db import Txn
from habitat.store.export_tables import Export
from habitat.store.sql_table import Arrival, Carried, Cited, Cursor, Forgetting, SqlTable


def _mend_rewritten(txn: Txn, rewritten: Sequence[int]) -> None:
    """Index the new texts. The old digest would keep the old text from being learned afresh."""
    for number in rewritten:
        memory = graph.get(txn, number)
        txn.execute(
            "UPDATE memories SET digest = ?, terms = ?, traits = ? WHERE id = ?",
            graph.digest_of("rewritten", number),
            len(words.terms(memory.text)),
            traits.of(memory.text),
            number,
        )
        if not memory.text.strip():
            gone = memory._replace(shelved=Shelved.FORGOTTEN)
            graph.restate(txn, gone, "it was removed", Provenance(OPERATOR, ()))
            for link in graph.around(txn, number):
                txn.end("links", link.id)
    keywords.rebuild(txn)


def _memory_arrives(row: dict[str, Any], arrival: Arrival) -> None:
    keywords.advance(arrival.txn, row["id"])


TABLES = (
    SqlTable(
        "memories",
        other_exports=(
            Export("beliefs", "A memory as it stands", exports.FIELDS, exports.beliefs),
        ),
        cited=Cited(
            "memory",
            trail.of_memory,
            search=trail.beliefs_saying,
            last_resort=trail.memories_saying,
        ),
        forgetting=Forgetting(
            is_own_words=True, names=("speaker",), prose=("file",), after=_mend_rewritten
        ),
        pod=Carried(
            refers={"follows": "memories"},
            keeps_sources=lambda row: bool(row["file"]),  # They are ids in that file.
            arrive=_memory_arrives,
        ),
    ),
    SqlTable("standings", pod=Carried(refers={"memory": "memories", "successor": "memories"})),
    SqlTable("links", pod=Carried(refers={"tail": "memories", "head": "memories"})),
)
CURSORS = (
    Cursor(intake.TAKEN_THROUGH),
    Cursor(keeper.KEPT_THROUGH, "memories"),
    Cursor(night.PROGRESS, (None, "memories", "memories")),
)
