"""The record of wakes, and of the tools that were called in them."""

from collections.abc import Callable
from typing import NamedTuple

from habitat import sources as source_ids
from habitat.records import percepts
from habitat.records.journal import Entry
from habitat.store.db import Db, Txn
from habitat.text import clip

OK = "ok"
FAILED = "failed"
NOT_RUN = "not_run"
"""The tool was not on offer, or the arguments were wrong."""
CUT_SHORT = "cut_short"
UNDONE = "undone"
"""The action was staged in a wake that did not finish, or was taken back."""

_ACTIONS_REMEMBERED = 50
_WAKE_OF_CALL = "SELECT wake FROM calls WHERE id = ?"
_NEWEST_FIRST = "SELECT id, wake, tool FROM actions WHERE agent = ? ORDER BY id DESC"
_WHOLE = (
    "SELECT id, tool, arguments, coalesce(outcome, ''), coalesce(result, ''), coalesce(origin, '')"
    " FROM actions WHERE id = ?"
)
CHOSEN, CHOSEN_FOR_LATER = "Chosen, and done.", "Chosen. It takes effect when the round closes."
"""The results of a choice in a game that say nothing of what came of it."""


class Intent(NamedTuple):
    agent: str
    wake: int
    call: int
    tool: str
    arguments: str


class Act(NamedTuple):
    id: int
    tool: str
    arguments: str
    outcome: str
    result: str
    origin: str

    @property
    def name(self) -> str:
        return f"action:{self.id}"

    @property
    def failed(self) -> bool:
        return self.outcome != OK


def begin_wake(txn: Txn, agent: str, trigger: str) -> int:
    return txn.insert("wakes", agent=agent, trigger=trigger)


def end_wake(txn: Txn, wake: int, outcome: str, micro_usd: int | None) -> None:
    txn.end("wakes", wake, outcome=outcome, micro_usd=micro_usd)


def awake(db: Db) -> set[str]:
    return {agent for (agent,) in db.execute("SELECT agent FROM wakes WHERE ended IS NULL")}


def has_open_wake(db: Db, agent: str) -> bool:
    return db.value("SELECT 1 FROM wakes WHERE agent = ? AND ended IS NULL", agent) is not None


def begin(txn: Txn, intent: Intent) -> int:
    return txn.insert("actions", **intent._asdict())


def end(txn: Txn, action: int, outcome: str, result: str, origin: str) -> None:
    txn.end("actions", action, outcome=outcome, result=result, origin=origin)


def record(txn: Txn, intent: Intent, outcome: str, result: str, origin: str) -> int:
    return txn.insert(
        "actions",
        agent=intent.agent,
        wake=intent.wake,
        call=intent.call,
        tool=intent.tool,
        arguments=intent.arguments,
        ended=txn.number,
        outcome=outcome,
        result=result,
        origin=origin,
    )


def of_entry(db: Db, entry: Entry, is_wanted: Callable[[str], bool]) -> list[Act]:
    """Return the acts with the wanted tools of the wake that wrote an entry, in order.

    It is quick for a recent entry.
    """
    kind, _, number = "".join(entry.sources[:1]).partition(":")
    if kind not in ("call", "wake") or not number.isdecimal():
        return []
    wake = int(number) if kind == "wake" else db.value(_WAKE_OF_CALL, int(number))
    found = []
    for action, its_wake, tool in db.execute(_NEWEST_FIRST, entry.agent) if wake else ():
        if its_wake < wake:
            break
        if its_wake == wake and is_wanted(tool):
            found.append(action)
    return [Act._make(db.row(_WHOLE, action)) for action in reversed(found)]


def same_failures(db: Db, agent: str, tool: str, result: str) -> int:
    """Count the agent's recent actions that failed in this way, ignoring numbers."""
    recent = "SELECT tool, outcome, result FROM actions WHERE agent = ? ORDER BY id DESC LIMIT ?"
    return sum(
        earlier_tool == tool and outcome in (FAILED, NOT_RUN) and alike(earlier, result)
        for earlier_tool, outcome, earlier in db.execute(recent, agent, _ACTIONS_REMEMBERED)
    )


def alike(one: str, other: str) -> bool:
    """Return whether two failures differ only in numbers, like cooldowns of 157 s and 94 s."""
    no_digits = dict.fromkeys(b"0123456789.,")
    return one.translate(no_digits) == other.translate(no_digits)


def close_abandoned(txn: Txn, agent: str) -> None:
    """End the actions and wakes that a crash left open, and tell the agent. None is retried."""
    for action, tool, arguments in txn.rows(
        "SELECT id, tool, arguments FROM actions WHERE agent = ? AND ended IS NULL", agent
    ):
        end(txn, action, CUT_SHORT, "", source_ids.SOCIETY)
        told = f"Your call of {tool} {clip(arguments, 60)} was cut short. It may have had effect."
        percepts.notify(txn, agent, told, [f"action:{action}"])
    for (wake,) in txn.rows("SELECT id FROM wakes WHERE agent = ? AND ended IS NULL", agent):
        spent = txn.value("SELECT sum(agent_micro_usd) FROM calls WHERE wake = ?", wake)
        end_wake(txn, wake, CUT_SHORT, spent or 0)
        percepts.notify(txn, agent, "Your last wake was cut short, and nothing of it was kept.")
