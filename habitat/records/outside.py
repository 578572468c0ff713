"""The transcript of a mind that is another program."""

from actors.time import Instant
from habitat.sources import SOCIETY
from habitat.store.db import Db, Txn

INSTRUCTIONS = "instructions"
PROMPT = "prompt"
OUTPUT = "output"
REQUEST = "request"
"""One that went to its provider."""
ENDING = "ending"


def record(txn: Txn, agent: str, wake: int, kind: str, text: str) -> None:
    origin = agent if kind == OUTPUT else SOCIETY
    txn.insert("outside", agent=agent, wake=wake, kind=kind, text=text, origin=origin)


def requests(db: Db, agent: str, since: Instant = 0) -> int:
    count = "SELECT count(*) FROM outside WHERE kind = 'request' AND agent = ? AND time >= ?"
    return int(db.value(count, agent, since))
