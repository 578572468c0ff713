"""Goals that span wakes. Each report of progress is a new row, which ends the one before."""

from collections.abc import Iterable
from typing import NamedTuple

from actors.time import Instant
from habitat import sources as source_ids
from habitat.store.db import Db, Txn, until_written

OPEN = "open"
MAX_OPEN = 5


class Goal(NamedTuple):
    id: int
    time: Instant
    title: str
    progress: str


@until_written("goals")
def current(db: Db, agent: str, /) -> list[Goal]:
    select = "SELECT id, time, title, progress FROM goals WHERE agent = ? AND ended IS NULL"
    return list(map(Goal._make, db.execute(f"{select} ORDER BY id", agent)))


def update(
    txn: Txn, agent: str, title: str, progress: str, status: str, sources: Iterable[str]
) -> None:
    for goal in current(txn, agent):
        if goal.title.casefold() == title.casefold():
            txn.end("goals", goal.id)
    txn.insert(
        "goals",
        agent=agent,
        title=title,
        progress=progress,
        status=status,
        origin=agent,
        sources=source_ids.pack(sources),
        ended=None if status == OPEN else txn.number,
    )
