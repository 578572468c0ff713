"""The activity log: a line each time that one of an agent's actors works. Its table is `pulses`."""

from collections.abc import Iterator
from typing import NamedTuple

from actors.time import Instant, iso
from habitat.store.db import Db, Txn
from habitat.text import quote, storable


class Pulse(NamedTuple):
    position: int
    agent: str
    time: Instant
    actor: str
    text: str

    def as_line(self) -> str:
        return (
            f'{{"time":"{iso(self.time)}","actor":{quote(self.actor)},"text":{quote(self.text)}}}'
        )


def beat(txn: Txn, agent: str, actor: str, text: str) -> None:
    txn.insert("pulses", agent=agent, actor=actor, text=storable(text))


def everyones(db: Db, after_position: int = 0) -> Iterator[Pulse]:
    select = "SELECT id, agent, time, actor, text FROM pulses WHERE id > ? ORDER BY id"
    return map(Pulse._make, db.execute(select, after_position))
