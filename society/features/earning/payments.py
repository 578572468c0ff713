"""Booking sales and refunds: each once, however often and in whatever order they are told of."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from habitat import sources
from habitat.agent import contacts
from habitat.agent.context import Agent, Society
from habitat.money import ledger
from habitat.money.ledger import PostingKind, dollars
from habitat.records import events, percepts
from habitat.records.life import LIFE
from habitat.settings.load import fold
from habitat.store.db import Db, Txn
from habitat.store.inputs import Input
from habitat.text import quote
from society.features.earning.settings import EARNING
from society.features.web_input.notices import KIND, REFUND, REINSTATED, SALE, UNIT, USD, Notice
from society.features.web_input.settings import WEBHOOKS

BUYERS = "@buyers"
NOTE = "buyer's note"
"""A kind of percept."""

_OF_ONE = "FROM payments WHERE sender = ? AND key = ?"


class Sale(NamedTuple):
    agent: str
    currency: str
    amount: int
    micro_usd: int


class _Unbookable(Exception):
    """The message says why, and what the operator can do."""


def on_payment(txn: Txn, society: Society, taken: Input) -> str:
    notice = Notice(*(taken.payload[field] for field in Notice._fields))
    told = _Told(txn, society, taken.payload["sender"], notice, taken.source)
    try:
        return told.sell() if notice.kind == SALE else told.refund()
    except _Unbookable as why:
        return told.set_aside(str(why))


class _Told(NamedTuple):
    txn: Txn
    society: Society
    sender: str
    notice: Notice
    source: str

    def sell(self) -> str:
        txn, notice = self.txn, self.notice
        if self._sale() is not None:
            return "It was booked before."
        agent = self._seller()
        micro_usd = self._in_dollars(agent)
        row = self._keep(notice, agent.name, micro_usd)
        ledger.move(txn, PostingKind.EARNING, BUYERS, agent.name, micro_usd, row)
        paid = dollars(micro_usd) + ("" if notice.currency == USD else f" ({_spelt(notice)})")
        told = f"{agent.name} earned {paid} through {self.sender}."
        events.record(txn, SALE, told, agent.name, sources=[row])
        if txn.value(f"SELECT 1 {_OF_ONE} AND problem IS NOT NULL", self.sender, notice.key):
            mended = f"{self._named()} is booked after all, to {agent.name}. Do not pass it on too."
            events.record(txn, events.RECOVERY, mended, sources=[row])
        self._tell(agent.name, f"A sale: someone paid you {paid}, through {self.sender}.", row)
        origin = sources.outside(KIND, self.sender)
        if notice.text and contacts.meet(txn, agent, origin):
            percepts.add(txn, agent.name, NOTE, notice.text, origin, [row])
        self._take_back(notice._replace(kind=REFUND, amount=0, text=""))  # One may have come first.
        return f"Credited {dollars(micro_usd)} to {agent.name}."

    def refund(self) -> str:
        notice, sale = self.notice, self._sale()
        select = f"SELECT max(amount) {_OF_ONE} AND refund = ? AND kind = ? AND problem IS NULL"
        before = self.txn.value(select, self.sender, notice.key, notice.refund, notice.kind)
        if notice.amount <= (before or 0):
            return "It was booked before."
        if sale is None:
            self._keep(notice, None, 0)
            return "No such sale is booked. It is kept, in case the sale comes later."
        if notice.currency != sale.currency:
            raise _Unbookable(f"The sale was in {sale.currency}.")
        owed = self._take_back(notice)
        return f"Gave back {dollars(-owed)}." if owed < 0 else f"Took back {dollars(owed)}."

    def _take_back(self, notice: Notice) -> int:
        """At the sale's own rate, and never more than it brought."""
        txn, sale = self.txn, self._sale()
        assert sale is not None
        select = (
            f"SELECT kind, refund, amount, micro_usd {_OF_ONE} AND kind != 'sale' AND currency = ?"
        )
        rows = txn.rows(f"{select} ORDER BY amount", self.sender, notice.key, sale.currency)
        rows.append((notice.kind, notice.refund, notice.amount, 0))
        won = {refund for kind, refund, *_ in rows if kind == REINSTATED}
        amounts = {refund: amount for _, refund, amount, _ in rows if refund not in won}
        refunded = min(sum(amounts.values()), sale.amount)
        owed: int = sale.micro_usd * refunded // sale.amount + sum(booked for *_, booked in rows)
        if not (owed or notice.amount):
            return 0
        row = self._keep(notice, sale.agent, -owed)
        if owed < 0:
            self._give_back(sale.agent, -owed, row)
            return owed
        own = min(owed, ledger.available(txn, sale.agent))
        ledger.move(txn, PostingKind.EARNING, sale.agent, BUYERS, own, row)
        ledger.move(txn, PostingKind.EARNING, ledger.SOCIETY, BUYERS, owed - own, row)
        if owed:
            told = f"A sale of {sale.agent}'s was refunded: {dollars(owed)}."
            if own < owed:
                told += f" It had only {dollars(own)}, so the society bears {dollars(owed - own)}."
            kind = events.ALERT if own < owed else REFUND
            events.record(txn, kind, told, sale.agent, sources=[row])
            self._tell(sale.agent, f"A buyer was refunded, and {dollars(own)} was taken back.", row)
        return owed

    def _give_back(self, agent: str, micro_usd: int, row: str) -> None:
        """The society first gets back what it bore of this sale's refunds."""
        txn, rows = self.txn, f"SELECT '{KIND}:' || id {_OF_ONE}"
        select = f"SELECT -sum(micro_usd) FROM ledger WHERE account = ? AND memo IN ({rows})"
        borne = min(txn.value(select, ledger.SOCIETY, self.sender, self.notice.key) or 0, micro_usd)
        ledger.move(txn, PostingKind.EARNING, BUYERS, ledger.SOCIETY, borne, row)
        ledger.move(txn, PostingKind.EARNING, BUYERS, agent, micro_usd - borne, row)
        told = f"A dispute over a sale of {agent}'s was won: {dollars(micro_usd)}."
        events.record(txn, SALE, told, agent, sources=[row])
        self._tell(agent, f"A dispute was won, and {dollars(micro_usd - borne)} came back.", row)

    def set_aside(self, why: str) -> str:
        """It can still be booked, if it is sent again once the cause is mended."""
        notice = self.notice
        select = f"SELECT 1 {_OF_ONE} AND refund = ? AND problem = ?"
        if self.txn.value(select, self.sender, notice.key, notice.refund, why) is None:
            row = self._keep(notice, None, 0, why)
            told = f"{self._named()} is not booked. {why}"
            events.record(self.txn, events.ALERT, told, sources=[row])
        return f"Not booked. {why}"

    def _named(self) -> str:
        notice = self.notice
        return f"A {notice.kind} of {_spelt(notice)} through {self.sender}, {quote(notice.key)},"

    def _sale(self) -> Sale | None:
        select = f"SELECT {', '.join(Sale._fields)} {_OF_ONE} AND kind = 'sale' AND problem IS NULL"
        row = self.txn.row(select, self.sender, self.notice.key)
        return None if row is None else Sale._make(row)

    def _seller(self) -> Agent:
        config, named = self.society.config, self.notice.agent
        sender = config.file[WEBHOOKS].senders[self.sender]
        if self.notice.is_test and not sender.test_mode:
            raise _Unbookable("It is a test. To credit tests, give the sender test_mode = true.")
        payable = config.members(sender.agents)
        if len(found := [n for n in payable if not named or fold(n) == fold(named)]) != 1:
            whom = f"{quote(named)}, whom this sender may not pay" if named else "no agent"
            raise _Unbookable(f"It names {whom}. `society fund` can pass it on.")
        if where := LIFE.get(self.txn, found[0]).moved:
            raise _Unbookable(f"{found[0]} has left for {where}. `society fund` it where it lives.")
        return self.society.agents[found[0]]

    def _in_dollars(self, agent: Agent) -> int:
        """Rounded down."""
        settings, currency = agent.settings[EARNING], self.notice.currency
        if (rate := {**settings.rates, USD: UNIT}.get(currency)) is None:
            raise _Unbookable(f"Give {currency} a rate in earning.rates, and send it again.")
        if (micro_usd := self.notice.amount * rate // UNIT) > settings.largest_payment:
            raise _Unbookable(f"earning.largest_payment is {dollars(settings.largest_payment)}.")
        return micro_usd

    def _keep(self, notice: Notice, agent: str | None, booked: int, why: str | None = None) -> str:
        said = {
            key: getattr(notice, key) for key in ("key", "kind", "refund", "currency", "amount")
        }
        row = self.txn.insert(
            "payments",
            **said,
            sender=self.sender,
            agent=agent,
            micro_usd=booked,
            problem=why,
            text=notice.text,
            origin=sources.outside(KIND, self.sender),
            sources=sources.pack([self.source]),
        )
        return f"{KIND}:{row}"

    def _tell(self, name: str, text: str, row: str) -> None:
        percepts.add(self.txn, name, KIND, text, sources.SOCIETY, [row], urgent=True)
        if name in self.society.agents:
            self.society.agents[name].nudge()


def _spelt(notice: Notice) -> str:
    return f"{Decimal(notice.amount) / UNIT:,} {notice.currency}"


def verify(db: Db) -> Iterator[str]:
    select = "SELECT memo, -sum(micro_usd) FROM ledger WHERE account = ? GROUP BY 1"
    booked = dict(db.execute(select, BUYERS))
    for number, micro_usd in db.execute("SELECT id, micro_usd FROM payments"):
        if (found := booked.pop(f"{KIND}:{number}", 0)) != micro_usd:
            yield f"payment {number} is for {dollars(micro_usd)}, and {dollars(found)} was booked"
    for memo in booked:
        yield f"the ledger has money from a buyer, and no payment behind it ({memo})"
