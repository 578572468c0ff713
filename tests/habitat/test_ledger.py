import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from actors.virtual_clock import VirtualClock
from habitat.model.price import Price, Rates, Usage
from habitat.money import calls, ledger
from habitat.money.ledger import Overdrawn, PostingKind
from habitat.store.writer import Store

NAMES = ["Ada", "Bo", "Cy"]
AGENTS = st.sampled_from(NAMES)
AMOUNTS = st.integers(0, 1_000)
A_MICRO_DOLLAR_A_TOKEN = Price(Rates.flat(1_000_000, 1_000_000))


class Books(RuleBasedStateMachine):
    """The real ledger beside plain sums, through any mix of payments, calls and crashes."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.store = Store(Path(self.folder.name), VirtualClock(1))
        self.balances = dict.fromkeys([*NAMES, ledger.SOCIETY], 0)
        self.holds = []

    def teardown(self):
        self.store.close()
        self.folder.cleanup()

    def free(self, agent):
        return self.balances[agent] - sum(h.reserved for h in self.holds if h.agent == agent)

    @rule(agent=AGENTS, amount=AMOUNTS)
    def income(self, agent, amount):
        self.store.transact(ledger.move, PostingKind.INCOME, ledger.OPERATOR, agent, amount)
        self.balances[agent] += amount

    @rule(pair=st.permutations(NAMES), amount=AMOUNTS)
    def transfer(self, pair, amount):
        giver, taker, _ = pair
        if amount > self.free(giver):
            with pytest.raises(Overdrawn):
                self.store.transact(ledger.move, PostingKind.TRANSFER, giver, taker, amount)
        else:
            self.store.transact(ledger.move, PostingKind.TRANSFER, giver, taker, amount)
            self.balances[giver] -= amount
            self.balances[taker] += amount

    @rule(agent=AGENTS, worst=AMOUNTS, day=st.sampled_from([None, "2026-01-01"]))
    def reserve(self, agent, worst, day):
        reservation = calls.reserve, agent, "wake", None, "model", day, worst
        if worst > self.free(agent):
            with pytest.raises(Overdrawn):
                self.store.transact(*reservation)
        else:
            self.holds.append(self.store.transact(*reservation))

    @precondition(lambda self: self.holds)
    @rule(billed=AMOUNTS)
    def settle(self, billed):
        hold = self.holds.pop(0)
        bill = calls.bill_for(hold.reserved, Usage(billed, 0), A_MICRO_DOLLAR_A_TOKEN)
        self.store.transact(calls.settle, hold, bill, calls.OK)
        self.balances[hold.agent] -= min(billed, hold.reserved)
        self.balances[ledger.SOCIETY] -= max(billed - hold.reserved, 0)

    @rule()
    def restart(self):
        self.store.close()
        self.store = Store(Path(self.folder.name), VirtualClock(1))
        self.store.transact(calls.settle_abandoned)
        self.balances[ledger.SOCIETY] -= sum(hold.reserved for hold in self.holds)
        self.holds.clear()

    @invariant()
    def the_books_balance(self):
        store = self.store
        assert {name: ledger.balance(store, name) for name in self.balances} == self.balances
        assert all(ledger.available(store, name) == self.free(name) >= 0 for name in NAMES)
        assert store.value("SELECT total(micro_usd) FROM ledger") == 0
        assert [*ledger.verify(store), *calls.verify(store)] == []


Books.TestCase.settings = settings(max_examples=40, stateful_step_count=40)
TestLedgerInvariants = Books.TestCase


def test_a_bill_rounds_up_once_and_follows_its_tier():
    price = Price(Rates.flat(100_000, 400_000), ((1_000, Rates.flat(200_000, 800_000)),))
    assert price.cost_micro_usd(Usage(1, 1)) == 1
    assert price.cost_micro_usd(Usage(1_000, 10)) == 104
    assert price.cost_micro_usd(Usage(1_001, 10)) == 209


@pytest.mark.parametrize(
    ("micro_usd", "shown"),
    [(0, "$0.00"), (7, "$0.000007"), (2_340, "$0.0023"), (-1_234_500_000, "-$1,234.50")],
)
def test_a_small_amount_is_never_shown_as_nothing(micro_usd, shown):
    assert ledger.dollars(micro_usd) == shown
