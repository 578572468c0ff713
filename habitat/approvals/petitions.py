"""What waits for a decision. A petition never changes once it is filed, so a yes is to its text."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from actors.time import Instant
from habitat import sources as source_ids
from habitat.store.db import Db, Txn, until_written


class PetitionKind(StrEnum):
    ACT = "act"
    EDIT = "edit"
    REQUEST = "request"
    DOCTRINE = "doctrine"


class Decision(StrEnum):
    YES = "yes"
    ALWAYS = "always"
    NO = "no"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"
    REPLACED = "replaced"


class UnfiledPetition(NamedTuple):
    """A petition that is not filed yet."""

    kind: PetitionKind
    subject: str
    """The tool, the file, the capability's name, or the operation on doctrine."""
    text: str
    """The call's arguments, the file's new text, what is requested, or the rule."""
    reason: str = ""
    basis: str = ""
    """A digest of the files that a script would see, the version edited, or the rules replaced."""
    call: int | None = None
    sources: tuple[str, ...] = ()


class Petition(NamedTuple):
    id: int
    time: Instant
    agent: str
    kind: str
    subject: str
    text: str
    reason: str
    basis: str
    call: int | None
    expires: Instant
    packed_sources: str
    ended: int | None
    outcome: str | None
    answer: str | None

    @property
    def source(self) -> str:
        return f"petition:{self.id}"

    @property
    def sources(self) -> tuple[str, ...]:
        return source_ids.unpack(self.packed_sources)

    @property
    def approved(self) -> bool:
        return self.outcome in (Decision.YES, Decision.ALWAYS)


_COLUMNS = ", ".join(Petition._fields).replace("packed_", "")


def add(txn: Txn, agent: str, unfiled: UnfiledPetition, expires: Instant) -> Petition:
    columns = unfiled._asdict() | {"sources": source_ids.pack(unfiled.sources)}
    number = txn.insert("petitions", agent=agent, origin=agent, expires=expires, **columns)
    return _select(txn, "id = ?", number)[0]


def close(
    txn: Txn,
    petition: Petition,
    outcome: Decision,
    answer: str = "",
    decided_by: Iterable[str] = (),
) -> None:
    packed = source_ids.pack(decided_by)
    txn.end("petitions", petition.id, outcome=outcome, answer=answer, decided_by=packed)


def find(db: Db, number: int) -> Petition | None:
    return next(iter(_select(db, "id = ?", number)), None) if 0 < number < 2**63 else None


def everything(db: Db) -> list[Petition]:
    return _select(db, "true ORDER BY id")


@until_written("petitions")
def waiting(db: Db, agent: str | None = None, /) -> list[Petition]:
    """One agent's, or everyone's, oldest first."""
    if agent is None:
        return sorted(_select(db, "ended IS NULL ORDER BY agent"))  # By the index of those open.
    return _select(db, "agent = ? AND ended IS NULL ORDER BY id", agent)


def next_expiry(db: Db) -> Instant | None:
    soonest = "SELECT min(expires) FROM petitions WHERE ended IS NULL GROUP BY agent ORDER BY 1"
    time: Instant | None = db.value(soonest)
    return time


def verdicts(db: Db, agent: str, after_txn: int) -> list[Petition]:
    """The acts that the operator has answered since that transaction, in that order."""
    answered = "agent = ? AND kind = 'act' AND ended > ? AND outcome IN ('yes', 'always', 'no')"
    return _select(db, f"{answered} ORDER BY ended, id", agent, after_txn)


def last_refused(db: Db, agent: str, kind: PetitionKind, count: int) -> list[Petition]:
    refused = "agent = ? AND kind = ? AND ended > 0 AND outcome = 'no'"
    return _select(db, f"{refused} ORDER BY ended DESC, id DESC LIMIT ?", agent, kind, count)


def ratified_rules(db: Db) -> set[str]:
    ratified = "SELECT text FROM petitions WHERE kind = 'doctrine' AND outcome = 'yes'"
    return {text for (text,) in db.execute(ratified)}


def _select(db: Db, condition: str, *values: object) -> list[Petition]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM petitions WHERE {condition}", *values)
    return list(map(Petition._make, rows))


def operators_notes(db: Db, after: int = 0) -> list[tuple[int, str]]:
    """Return the transaction and text of each note that came with an answer of the operator's."""
    return db.rows(
        "SELECT ended, answer FROM petitions"
        " WHERE ended > ? AND answer != '' AND decided_by GLOB '*\"input:*'",
        after,
    )
