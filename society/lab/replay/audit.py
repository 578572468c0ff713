"""What can be verified of a history on either clock, without living through it again."""

from collections.abc import Iterator

from actors.time import iso
from habitat.model import transcripts
from habitat.money import calls, ledger
from habitat.records import journal
from habitat.store import replay_log, seals
from habitat.store.db import Db

VERIFIED = (
    "each recorded reply and each row matches its seal, each journal's hash chain holds, and the "
    "ledger balances and matches the calls"
)


def doubted(db: Db, after: int) -> dict[int, str]:
    """The calls whose replies cannot be trusted, and what to say of each."""
    lost = (
        "SELECT id FROM calls WHERE txn > ? AND outcome IN ('ok', 'cut', 'refused', 'invalid')"
        " AND coalesce((SELECT reply IS NULL FROM transcripts WHERE id = calls.id), time >= ?)"
    )
    missing = db.execute(lost, after, replay_log.dropped(db).get("transcripts", 0))
    faults = dict.fromkeys(transcripts.tampered(db), "has been changed: it does not match its seal")
    faults |= dict.fromkeys((call for (call,) in missing), "is missing")
    return {call: _of_reply(db, call, faults[call]) for call in sorted(faults)}


def problems(db: Db) -> Iterator[str]:
    """For a store in which no reply is doubted."""
    yield from journal.verify(db)
    yield from ledger.verify(db)
    yield from calls.verify(db)
    yield from seals.verify(db)


def _of_reply(db: Db, call: int, fault: str) -> str:
    if (row := db.row("SELECT time, agent, process FROM calls WHERE id = ?", call)) is None:
        return f"the reply of call {call} {fault}."
    return f"at {iso(row[0])}, the reply of call {call} ({row[1]}, {row[2]}) {fault}."
