"""A double-entry ledger in integer micro-dollars. No agent's balance goes below zero."""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import count

from actors.time import Instant
from habitat.errors import BadInput
from habitat.store.db import Cache, Db, Txn

OPERATOR = "@operator"
"""Where seeds, incomes and grants come from."""
SOCIETY = "@society"
"""Pays what is no agent's fault: calls of unknown outcome, and bills above a reservation."""
PROVIDERS = "@providers"
WORLD = "@world"
"""Takes fees and pays earnings."""

_RECENT_POSTINGS = 40
_LAST_MOVEMENT = "SELECT movement FROM ledger ORDER BY id DESC LIMIT 1"
_POST_BOTH = """
INSERT INTO ledger (txn, time, movement, kind, memo, micro_usd, account, balance)
VALUES (?1, ?2, ?3, ?4, ?5, -?6, ?7, ?8), (?1, ?2, ?3, ?4, ?5, ?6, ?9, ?10)"""


class PostingKind(StrEnum):
    SEED = "seed"
    INCOME = "income"
    EARNING = "earning"
    TRANSFER = "transfer"
    INFERENCE = "inference"
    FEE = "fee"
    GRANT = "grant"


_DEALT = (PostingKind.EARNING, PostingKind.FEE)
DEALINGS = "FROM ledger WHERE kind IN ('earning', 'fee') AND account = ?"
"""Worded as its index is."""


class Overdrawn(BadInput):
    """The agent's balance, less its reservations, does not cover the amount."""


def is_agent(account: str) -> bool:
    return not account.startswith("@")


@lru_cache(maxsize=256)
def dollars(micro_usd: int) -> str:
    """Format an amount: to the cent if it is large, else with as many places as it needs."""
    size = abs(micro_usd)
    form = ",.2f" if size >= 1_000_000 or size % 10_000 == 0 else ".4f" if size >= 1_000 else ".6f"
    return ("-$" if micro_usd < 0 else "$") + format(size / 1_000_000, form)


class _Account:
    """An account's balance, reservations and recent postings, updated as they are written."""

    __slots__ = ("balance", "has_dealt", "held", "inference", "spent", "times")

    def __init__(self, db: Db, name: str) -> None:
        newest = "SELECT balance, -micro_usd * (kind = 'inference'), time FROM ledger"
        rows = db.rows(
            f"{newest} WHERE account = ? ORDER BY id DESC LIMIT ?", name, _RECENT_POSTINGS
        )
        reserved = "SELECT sum(reserved) FROM calls WHERE agent = ? AND ended IS NULL"
        self.balance: int = rows[0][0] if rows else 0
        self.held: int = db.value(reserved, name) or 0
        self.has_dealt = db.value(f"SELECT 1 {DEALINGS}", name) is not None
        self.inference: list[int] = [row[1] for row in rows[::-1]]
        self.times: list[Instant] = [row[2] for row in rows[::-1]]
        self.spent = sum(self.inference)

    def post(self, kind: PostingKind, micro_usd: int, time: Instant) -> None:
        self.balance += micro_usd
        self.has_dealt |= kind in _DEALT
        self.inference.append(spent := -micro_usd if kind is PostingKind.INFERENCE else 0)
        self.times.append(time)
        self.spent += spent
        if len(self.times) > _RECENT_POSTINGS:
            self.spent -= self.inference.pop(0)
            del self.times[0]


_ACCOUNTS = Cache[dict[str, _Account]](lambda _: {})
_MOVEMENTS = Cache(lambda db: count((db.value(_LAST_MOVEMENT) or 0) + 1))


def _account(db: Db, name: str) -> _Account:
    try:
        account: _Account = db.caches[_ACCOUNTS][name]
    except KeyError:
        account = _ACCOUNTS.of(db)[name] = _Account(db, name)
    return account


def balance(db: Db, account: str) -> int:
    return _account(db, account).balance


def held(db: Db, agent: str) -> int:
    """What the agent's open calls have reserved."""
    return _account(db, agent).held


def has_dealt(db: Db, agent: str) -> bool:
    """Whether the agent has ever earned anything, or paid a fee."""
    return _account(db, agent).has_dealt


def hold(txn: Txn, agent: str, micro_usd: int) -> None:
    """Add to an agent's reservations before a call opens, or subtract before it ends."""
    _account(txn, agent).held += micro_usd


def available(db: Db, agent: str) -> int:
    account = _account(db, agent)
    return account.balance - account.held


def move(
    txn: Txn, kind: PostingKind, source: str, target: str, micro_usd: int, memo: str = ""
) -> None:
    if micro_usd < 0 or source == target:
        raise ValueError(f"cannot move {micro_usd} from {source} to {target}")
    if micro_usd == 0:
        return
    if is_agent(source) and micro_usd > (free := available(txn, source)):
        raise Overdrawn(f"{source} has {dollars(free)} to spend, not {dollars(micro_usd)}.")
    payer, payee = _account(txn, source), _account(txn, target)
    payer.post(kind, -micro_usd, txn.time)
    payee.post(kind, micro_usd, txn.time)
    shared = txn.number, txn.time, next(_MOVEMENTS.of(txn)), str(kind), memo, micro_usd
    txn.execute(_POST_BOTH, *shared, source, payer.balance, target, payee.balance)


def recent_inference(db: Db, agent: str) -> tuple[int, Instant] | None:
    """Return the agent's spend on inference over its last postings, and their start time."""
    account = _account(db, agent)
    return (account.spent, account.times[0]) if account.spent else None


def verify(db: Db) -> Iterator[str]:
    """Name each movement that does not balance, and each balance that its postings do not make."""
    unbalanced = "SELECT movement FROM ledger GROUP BY 1 HAVING sum(micro_usd) OR count(*) != 2"
    for (movement,) in db.execute(unbalanced):
        yield f"ledger movement {movement} does not sum to zero"
    balances: dict[str, int] = {}
    for row, account, change, after in db.execute(
        "SELECT id, account, micro_usd, balance FROM ledger ORDER BY id"
    ):
        if after != balances.get(account, 0) + change:
            yield f"ledger row {row}: the balance of {account} does not follow from its postings"
        if after < 0 and is_agent(account):
            yield f"ledger row {row}: {account} is overdrawn"
        balances[account] = after
