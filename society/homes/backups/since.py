"""What a restored home must not forget, though it happened after its backup.

The history goes back, and the real world does not: money stays spent, and posts stay sent.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from actors.time import Instant, iso
from habitat import registry
from habitat.agent.context import Society, settings_of
from habitat.approvals import permits, petitions
from habitat.approvals.permits import Permit
from habitat.errors import BadInput
from habitat.feature import features_of
from habitat.home import roster
from habitat.home.hooks import AfterRestore, PaymentInput
from habitat.money import side_calls
from habitat.money.ledger import dollars
from habitat.records import events, percepts
from habitat.records.life import LIFE, ROSTER
from habitat.settings.load import Config
from habitat.settings.schema import AgentConfig
from habitat.sources import OPERATOR
from habitat.store import inputs
from habitat.store.db import Db, Txn, connect
from habitat.store.inputs import Input
from society.homes.backups import blocks, lost_acts
from society.runtime import twins

RESTORED = "restored"
CARRIED_OVER = "carried over"

_SPENT = """
SELECT day, agent, model, sum(micro_usd) FROM (
    SELECT day, agent, model, coalesce(micro_usd, reserved) AS micro_usd FROM calls WHERE paid
    UNION ALL SELECT day, agent, model, micro_usd FROM side_calls
) GROUP BY day, agent, model
"""
_UNREADABLE = (sqlite3.DatabaseError, BadInput, ValueError, LookupError, TypeError)
_PROCESS = "before a restore"
_OF_OUR_OWN_ROWS = "('event', 'petition', 'digest', 'told')"
"""Marks that hold ids of this store. The rest tell of the platform."""


@dataclass(frozen=True)
class Since:
    """As the store that is being replaced has it. What cannot be read is empty or None."""

    born: int | None = None
    spent: Counter[tuple[str, str, str]] | None = None
    unsent: set[tuple[str, str]] = field(default_factory=set)
    marks: list[tuple[str, str, str]] = field(default_factory=list)
    permitted: set[tuple[Permit, str]] = field(default_factory=set)
    refused: set[tuple[int, str, str, str]] = field(default_factory=set)
    resting: set[str] | None = None
    payments: list[tuple[str, str]] = field(default_factory=list)
    config: Config | None = None
    settings: dict[str, AgentConfig] = field(default_factory=dict)
    """Each agent's, with what planned events have changed."""
    contacts: blocks.KnownBlocks | None = None
    acts: lost_acts.KnownActs | None = None

    @staticmethod
    def read(home: Path) -> "Since":
        """Damage to one table costs only what that table would have told."""
        found: dict[str, Any] = {}
        with suppress(*_UNREADABLE), Db(connect(home, "ro")) as db:
            for name, read in _READERS.items() if born(db) else ():
                with suppress(*_UNREADABLE):
                    found[name] = read(db)
        return Since(**found)


def born(db: Db) -> int | None:
    """Tells societies apart: when, by the wall clock, the first config was taken in."""
    received: int | None = db.value("SELECT received FROM inputs ORDER BY id LIMIT 1")
    return received


def carry_over(society: Society, since: Since, spent_unseen: int, backed_up: Instant) -> list[str]:
    """Into a home that has just been unpacked. Returns what to tell the operator."""
    store = society.store
    store.open_batch()
    told = [
        *_settle_channels(society, since),
        *_book_spend(society, since, spent_unseen),
        *_leave_inputs(society, since),
        *_keep_blocks_and_acts(society, since, backed_up),
    ]
    for hook in features_of(society).provided(AfterRestore):
        told += hook.run(society)
    if not society.virtual:  # There it lives the same days again, and nobody is the wiser.
        inputs.leave(store, RESTORED, {"from": backed_up})
    return told


def on_restored(txn: Txn, society: Society, command: Input) -> str:
    told = f"The society was restored as it was at {iso(command.payload['from'])}."
    events.record(txn, "restore", told, None, OPERATOR, [command.source])
    for agent in society.agents.values():
        if agent.alive:
            since = "What you did after that is forgotten here, but others may have seen it."
            percepts.notify(txn, agent.name, f"{told} {since}", [command.source])
    return told


def on_carried_over(txn: Txn, society: Society, command: Input) -> str:
    lost_acts.take_in(txn, command.payload.get("acts", {}))
    blocks.take_in(txn, command.payload.get("blocks", {}), command.source)
    return "What was stricter still holds."


def drop_waiting_answers(db: Db) -> None:
    """From a copy of a store. The original has applied them, or will."""
    db.execute("DELETE FROM inputs WHERE txn IS NULL AND kind IN ('answer', 'resume')")


def _in_force(db: Db) -> Config:
    if (config := roster.config_in_force(db)) is None:
        raise LookupError("no config has been taken in")
    return config


def _with_its_text(db: Db, permit: Permit) -> tuple[Permit, str]:
    """Two histories that part at a backup give the same numbers to different things."""
    return permit, db.value("SELECT text FROM petitions WHERE id = ?", permit.petition)


def _resting(db: Db) -> set[str]:
    lives = {name: LIFE.get(db, name) for name in ROSTER.get(db)}
    return {name for name, life in lives.items() if life.paused or life.moved or life.retired}


def _spent(db: Db) -> Counter[tuple[str, str, str]]:
    return Counter({(day, agent, model): cost for day, agent, model, cost in db.execute(_SPENT)})


def _payments(db: Db) -> list[tuple[str, str]]:
    select = "SELECT kind, payload FROM inputs WHERE kind = ? ORDER BY id"
    kinds = registry.built_in().provided(PaymentInput)
    return [row for each in kinds for row in db.execute(select, each.kind)]


_READERS: dict[str, Callable[[Db], object]] = {
    "born": born,
    "spent": _spent,
    "unsent": lambda db: set(
        db.rows("SELECT channel, key FROM channel_outbox WHERE post NOT NULL")
    ),
    "marks": lambda db: db.rows(
        f"SELECT * FROM channel_marks WHERE name NOT IN {_OF_OUR_OWN_ROWS}"
    ),
    "permitted": lambda db: {
        _with_its_text(db, permit)
        for permit in permits.in_force(db)
        if permit.id not in permits.copied(db, _in_force(db))
    },
    "refused": lambda db: set(
        db.rows("SELECT id, agent, subject, text FROM petitions WHERE outcome = 'no'")
    ),
    "resting": _resting,
    "payments": _payments,
    "config": _in_force,
    "settings": lambda db: {
        name: settings_of(db, each) for name, each in _in_force(db).agents.items()
    },
    "contacts": lambda db: blocks.record_of(db, _in_force(db)),
    "acts": lambda db: lost_acts.record_of(db, _in_force(db)),
}


def _keep_blocks_and_acts(society: Society, since: Since, backed_up: Instant) -> Iterator[str]:
    store, config = society.store, society.config
    unseen = 0 if society.virtual else society.wall.now() - backed_up
    acts = lost_acts.between(store, config, since.acts, unseen)
    lowered = blocks.between(store, config, since.contacts)
    if acts or any(lowered.values()):
        inputs.leave(store, CARRIED_OVER, {"acts": acts, "blocks": lowered})
    if acts:
        yield f"Outside acts that may have been made since wait for a yes: {', '.join(acts)}."
    if names := sorted({contact for _, contact, *_ in lowered["levels"]}):
        yield f"Contacts that have since been trusted less stay so: {', '.join(names)}."


def _book_spend(society: Society, since: Since, unseen: int) -> Iterator[str]:
    later = (since.spent or Counter()) - _spent(society.store)
    today = society.config.caps.day(society.store, society.wall.now())
    later += Counter({(today, "", "unknown"): unseen})
    for (day, agent, model), cost in sorted(later.items()):
        side_calls.reserve(society.store, day, agent, _PROCESS, model, cost)
    if later:
        yield f"{dollars(later.total())} of real spend since the backup counts toward the caps."


def _settle_channels(society: Society, since: Since) -> Iterator[str]:
    """What was said meanwhile is not heard again, as it may have been answered."""
    store = society.store
    # Where the backup's home last ran is kept, so that two folders do not spend one cap.
    stale = f"name NOT IN {_OF_OUR_OWN_ROWS} AND (channel, name) != (?, ?)"
    store.execute(f"DELETE FROM channel_marks WHERE {stale}", *twins.LAST_RUN)
    store.connection.executemany("REPLACE INTO channel_marks VALUES (?, ?, ?)", since.marks)
    waiting = store.rows("SELECT channel, key FROM channel_outbox WHERE post NOT NULL")
    gone = [post for post in waiting if post not in since.unsent]
    drop = "UPDATE channel_outbox SET post = NULL WHERE channel = ? AND key = ?"
    store.connection.executemany(drop, gone)
    store.execute("UPDATE channel_outbox SET tried = coalesce(tried, staged) WHERE post NOT NULL")
    if gone:
        yield f"Posts that were waiting, and may have gone since, are not sent again: {len(gone)}."


def _leave_inputs(society: Society, since: Since) -> Iterator[str]:
    store = society.store
    lapsed = [
        permit.id
        for permit in permits.in_force(store)
        if _with_its_text(store, permit) not in since.permitted
    ]
    if lapsed:
        inputs.leave(store, permits.LAPSE, {"permits": lapsed})
        yield f"Approvals that may since have been used or revoked have lapsed: {len(lapsed)}."
    waiting = petitions.waiting(store)
    if refused := [p.id for p in waiting if (p.id, p.agent, p.subject, p.text) in since.refused]:
        inputs.leave(store, "answer", {"numbers": refused, "outcome": "no", "note": ""})
        yield f"What you have since said no to stays refused: {len(refused)}."
    names = (name for name in society.agents if name in (since.resting or ()))
    lives = {name: LIFE.get(store, name) for name in names}
    if resting := [name for name, life in lives.items() if not (life.paused or life.died)]:
        inputs.leave(store, "pause", {"agents": resting})
        yield f"Paused, as they have since been paused, or have left: {', '.join(resting)}."
    booked = set(_payments(store))
    if payments := [each for each in since.payments if each not in booked]:
        for kind, payload in payments:
            inputs.leave(store, kind, json.loads(payload))
        yield f"Payments that have come since are booked again: {len(payments)}."
