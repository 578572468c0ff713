"""The store's last transaction and spend, kept in another file to detect a loss of recent rows."""

from pathlib import Path
from typing import NamedTuple

from habitat import locks
from habitat.money import calls, side_calls
from habitat.money.ledger import dollars
from habitat.records import events
from habitat.store.db import FILE_NAME, Db, Txn
from habitat.store.writer import Store

_WIDTH = 20


class Watermark(NamedTuple):
    txn: int = 0
    micro_usd: int = 0


def read(home: Path) -> Watermark:
    """Read the watermark from the lock file, which no backup or fork copies."""
    try:
        with (home / locks.FILE_NAME).open("rb") as file:
            txn, micro_usd = map(int, file.read(3 * _WIDTH).split())
    except (FileNotFoundError, ValueError):
        return Watermark()
    return Watermark(txn, micro_usd)


def write(home: Path, mark: Watermark) -> None:
    if mark != read(home) and (home / locks.FILE_NAME).exists():
        with (home / locks.FILE_NAME).open("r+b") as file:
            file.write(f"{mark.txn:{_WIDTH}} {mark.micro_usd:{_WIDTH}}\n".encode())


def keep(store: Store) -> None:
    store.commit()
    write(store.home, Watermark(store.last_number, calls.real_spend(store)))


def loss(db: Db, mark: Watermark) -> str | None:
    """Describe what the store has lost since the watermark. An empty store has lost nothing."""
    last = db.value("SELECT max(txn) FROM moments")
    if last is None or last >= mark.txn:
        return None
    return (
        f"{FILE_NAME} has lost its last {mark.txn - last:,} transactions: its log was removed, or "
        "an older copy took its place"
    )


def book_loss(store: Store, day: str) -> None:
    """Report lost transactions, and count what they spent toward the caps."""

    def book(txn: Txn) -> None:
        calls.settle_abandoned(txn)
        if unseen := max(mark.micro_usd - calls.real_spend(txn), 0):
            side_calls.reserve(txn, day, "", "lost with the store", "unknown", unseen)
        told = f"{lost}. The {dollars(unseen)} that they spent counts toward the caps, as today's."
        events.record(txn, events.ALERT, told)

    if lost := loss(store, mark := read(store.home)):
        store.transact(book)
        keep(store)
