"""Dreams in the store."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import NamedTuple

from actors.time import Instant, to_datetime
from habitat import sources as source_ids
from habitat.records import documents
from habitat.store.db import Db, Txn

HEADINGS = {"happened": "What happened", "recurs": "What recurs", "attend": "What to attend to"}

_SELECT = "SELECT id, time, agent, night, late, text FROM dreams"


class Dream(NamedTuple):
    id: int
    time: Instant
    agent: str
    night: str
    late: bool
    text: str


class DreamLine(NamedTuple):
    part: str
    text: str
    sources: tuple[str, ...]


def night_of(dawn: Instant, zone: tzinfo) -> str:
    """Return the local date by which a night is known."""
    return to_datetime(dawn, zone).date().isoformat()


def add(
    txn: Txn, agent: str, night: str, late: bool, lines: Sequence[DreamLine], call: int
) -> None:
    text, source = _markdown(lines), f"call:{call}"
    dream = txn.insert(
        "dreams",
        agent=agent,
        night=night,
        late=late,
        text=text,
        origin=agent,
        sources=source_ids.pack([source]),
    )
    for line in lines:
        cited = source_ids.pack(line.sources)
        txn.insert(
            "dream_lines", dream=dream, part=line.part, text=line.text, origin=agent, sources=cited
        )
    documents.write(txn, agent, documents.DREAM, text, agent, [f"dream:{dream}"])


def latest(db: Db, agent: str) -> Dream | None:
    row = db.row(f"{_SELECT} WHERE agent = ? ORDER BY night DESC LIMIT 1", agent)
    return None if row is None else Dream._make(row)


def after(db: Db, dream_id: int) -> list[Dream]:
    return list(map(Dream._make, db.execute(f"{_SELECT} WHERE id > ? ORDER BY id", dream_id)))


def last_id(db: Db) -> int:
    return db.value("SELECT max(id) FROM dreams") or 0


def lines_of(db: Db, dream: int) -> list[DreamLine]:
    rows = db.execute(
        "SELECT part, text, sources FROM dream_lines WHERE dream = ? ORDER BY id", dream
    )
    return [DreamLine(part, text, source_ids.unpack(cited)) for part, text, cited in rows]


def _markdown(lines: Sequence[DreamLine]) -> str:
    parts = []
    for part, heading in HEADINGS.items():
        if own := [
            f"- {line.text} [{', '.join(line.sources)}]" for line in lines if line.part == part
        ]:
            parts.append("\n".join([f"## {heading}", *own]))
    return "\n\n".join(parts) + "\n"
