"""The signatures that this home holds. They are no part of its history."""

from collections.abc import Callable, Iterable

from habitat.records import journal
from habitat.store.db import Db, Txn
from society.homes.pod.vouch import Vouch

_MOST_SIGNERS = 200


def keep(txn: Txn, vouch: Vouch, peer: str | None = None) -> None:
    """`peer` is the daemon that is to fetch it."""
    txn.execute(
        "INSERT OR IGNORE INTO signatures"
        " (signed, subject_key, signer_key, peer, statement, signature) VALUES (?, ?, ?, ?, ?, ?)",
        *(vouch.time, vouch.subject_key, vouch.signer_key, peer),
        *(vouch.model_dump_json(), vouch.signature),
    )


def of_journal(db: Db, agent: str, key: str) -> list[Vouch]:
    """Each signer's latest. A fork, or a revived agent, may lack entries that were signed."""
    return _latest(db, key, lambda vouch: fits(db, agent, vouch))


def fits(db: Db, agent: str, vouch: Vouch) -> bool:
    entry = journal.find(db, agent, vouch.number)
    return entry is not None and entry.link.hex() == vouch.link


def web_around(db: Db, vouches: Iterable[Vouch]) -> list[Vouch]:
    return [other for vouch in vouches for other in _latest(db, vouch.signer_key, lambda _: True)]


def for_pod(db: Db, agent: str, key: str) -> list[Vouch]:
    """Return the signatures on an agent's journal and on its signers', in the order to store."""
    vouches = of_journal(db, agent, key)
    return [*vouches, *web_around(db, vouches)][::-1]


def for_peer(db: Db, peer: str, after: tuple[int, int], limit: int) -> list[tuple[int, Vouch]]:
    """With the id of each. `after` is a time and an id."""
    rows = db.execute(
        "SELECT id, statement FROM signatures WHERE peer = ? AND (signed, id) > (?, ?)"
        " ORDER BY signed, id LIMIT ?",
        *(peer, *after, limit),
    )
    return [(row, Vouch.model_validate_json(statement)) for row, statement in rows]


def _latest(db: Db, subject_key: str, counts: Callable[[Vouch], bool]) -> list[Vouch]:
    found: dict[str, Vouch] = {}
    select = "SELECT signer_key, statement FROM signatures WHERE subject_key = ? ORDER BY id DESC"
    for signer, statement in db.rows(select, subject_key):
        if signer not in found and counts(vouch := Vouch.model_validate_json(statement)):
            found[signer] = vouch
    return list(found.values())[:_MOST_SIGNERS]
