"""Sales and refunds: at the daemon's door, and in the books."""

import itertools
import json
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from habitat.errors import BadInput
from habitat.home import homes, integrity
from habitat.money import ledger
from society.cli import build
from society.features.web_input import notices
from society.homes.pod import passage
from society.lab.replay.replaying import replay
from tests.homes import edit_config, prompts, run, small_home, status, table, wait_until
from tests.strangers import SECRET, acting, alerts, door, sender, standard, stripes

FIVE = {"id": "order-1", "agent": "ada", "amount": "5.00", "note": "For the essay."}


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("HOOK_SECRET", SECRET)


def shop(path, kind="payment", keys="", more="", **rest):
    more = f"{more}\n[webhooks]\nport = 0\n{sender('shop', kind, keys)}"
    return small_home(path, more=more, **rest)


def event(kind, live=True, **about):
    return {"id": "evt_1", "type": kind, "livemode": live, "data": {"object": about}}


def checkout(live=True, **changes):
    about = {"id": "cs_1", "payment_intent": "pi_1", "payment_status": "paid", "currency": "usd"}
    about |= {"amount_total": 500, "metadata": {"agent": "Ada", "note": "For the essay."}}
    return event("checkout.session.completed", live, **about | changes)


def refunded(cents):
    about = {"id": "ch_1", "payment_intent": "pi_1", "currency": "usd", "amount_refunded": cents}
    return event("charge.refunded", **about)


def tell(home, body, form="payment"):
    """Past the door."""
    notice = notices.read(form, json.dumps(body))
    return homes.submit(home, notices.KIND, {"sender": "shop", **notice._asdict()})


def earnings(home):
    return [(row["agent"], row["micro_usd"]) for row in table(home, "ledger", kind="earning")]


@pytest.mark.parametrize(
    ("kind", "signed", "forged"),
    [
        (
            "payment",
            lambda n: standard(FIVE, f"try-{n}"),
            lambda: standard(FIVE | {"id": 2}, key=b"?"),
        ),
        (
            "stripe",
            lambda n: stripes(checkout(), age=n),
            lambda: stripes(checkout(payment_intent="pi_2"), "?"),
        ),
    ],
    ids=["generic", "stripe"],
)
def test_five_dollars_delivered_three_times_are_booked_once_and_a_forgery_is_refused(
    tmp_path, kind, signed, forged
):
    home = shop(tmp_path, kind, clock="real", each='heartbeat_min = "1s"')
    with door(home) as post:
        assert [post("shop", each) for each in (signed(1), signed(2), forged())] == [202, 202, 401]
        wait_until(lambda: earnings(home) and "paid you $5.00" in "".join(prompts(home, "Ada")))
    with door(home) as post:
        assert post("shop", signed(3)) == 202
    assert tell(home, FIVE if kind == "payment" else checkout(), kind) == "It was booked before."
    assert earnings(home) == [("Ada", 5_000_000)]
    assert "payment:shop's buyer's note" in "".join(prompts(home, "Ada"))
    assert integrity.problems(home) == []


def test_stripes_two_events_for_one_payment_are_one_sale(tmp_path):
    home = shop(tmp_path, "stripe", agents=["Ada"])
    tell(
        home,
        event("payment_intent.succeeded", id="pi_1", currency="usd", amount_received=500),
        "stripe",
    )
    tell(home, checkout(), "stripe")
    assert earnings(home) == [("Ada", 5_000_000)]
    for idle in checkout(payment_status="unpaid"), checkout(payment_intent=None), event("ping"):
        assert notices.read("stripe", json.dumps(idle)) is None


def test_refunds_come_to_the_same_in_any_order(tmp_path):
    home = shop(tmp_path, "stripe", agents=["Ada"])
    for n, order in enumerate(
        itertools.permutations([checkout(), refunded(100), refunded(300)]), 1
    ):
        for each in (*order, order[0]):
            tell(home, json.loads(json.dumps(each).replace("pi_1", f"pi_{n}")), "stripe")
        assert sum(amount for _, amount in earnings(home)) == n * 2_000_000
    assert integrity.problems(home) == []


def dispute(how):
    about = {"id": "dp_1", "payment_intent": "pi_1", "currency": "usd", "amount": 400}
    return event(f"charge.dispute.funds_{how}", **about)


def test_a_dispute_that_is_won_is_credited_again_once_in_any_order(tmp_path):
    home = shop(tmp_path, "stripe", agents=["Ada"])
    told = [checkout(), dispute("withdrawn"), dispute("reinstated")]
    for n, order in enumerate(itertools.permutations(told), 1):
        for each in (*order, refunded(100), dispute("reinstated"), dispute("withdrawn")):
            tell(home, json.loads(json.dumps(each).replace("pi_1", f"pi_{n}")), "stripe")
        assert sum(amount for _, amount in earnings(home)) == n * 4_000_000
    assert integrity.problems(home) == []


def test_a_won_dispute_first_repays_what_the_society_bore(tmp_path):
    home = shop(tmp_path, "stripe", budget='seed = "0"')
    tell(home, checkout(), "stripe")
    with homes.at_rest(home) as society:
        society.store.transact(ledger.move, ledger.PostingKind.TRANSFER, "Ada", "Bo", 4_000_000, "")
    for how in ("withdrawn", "reinstated"):
        tell(home, dispute(how), "stripe")
    assert status(home)["Ada"]["balance_micro_usd"] == 1_000_000
    assert [amount for agent, amount in earnings(home) if agent is None] == [-3_000_000, 3_000_000]


def test_a_refund_takes_no_more_than_the_sale_and_overdraws_nobody(tmp_path):
    home = shop(tmp_path, budget='seed = "1.00"')
    tell(home, FIVE)
    run(
        home,
        "1m",
        acting(("give", {"to": "Bo", "usd": 4})),
    )
    homes.submit(home, "answer", {"numbers": [1], "outcome": "yes", "note": ""})
    run(home, "3h", acting())
    left = status(home)["Ada"]["balance_micro_usd"]
    assert left < 2_000_000
    tell(home, {"type": "refund", "id": "r1", "payment": "order-1", "amount": 50})
    assert earnings(home)[1:] == [("Ada", -left), (None, left - 5_000_000)]
    assert "the society bears" in alerts(home)[0]
    assert integrity.problems(home) == []


@pytest.mark.parametrize(
    ("body", "told"),
    [
        (checkout(metadata={"agent": "Bo"}), "may not pay"),
        (checkout(live=False), "test_mode"),
        (checkout(amount_total=100_001), "largest_payment"),
    ],
)
def test_what_cannot_be_booked_is_reported_once(tmp_path, body, told):
    home = shop(tmp_path, "stripe", 'agents = "Ada"')
    assert all(told in tell(home, body, "stripe") for _ in range(2))
    assert (earnings(home), len(alerts(home))) == ([], 1)


def test_another_currency_is_booked_once_it_has_a_rate(tmp_path):
    home, yen = shop(tmp_path, "stripe", more="[earning]"), checkout(currency="jpy")
    assert "Give JPY a rate" in tell(home, yen, "stripe")
    edit_config(home, "[earning]", '[earning]\nrates.jpy = "0.0067"')
    assert tell(home, yen, "stripe") == "Credited $3.35 to Ada."
    assert "Do not pass it on too" in table(home, "events", kind="recovery")[0]["text"]


def test_half_an_emoji_in_a_buyers_note_does_not_lose_the_sale(tmp_path):
    assert tell(shop(tmp_path), FIVE | {"note": "Thanks \ud83d"}) == "Credited $5.00 to Ada."


def test_a_sale_is_not_credited_to_an_agent_that_has_left(tmp_path):
    homes.submit(home := shop(tmp_path), passage.LEAVE, {"agent": "Ada"})
    assert "Ada has left for a pod" in tell(home, FIVE)
    assert (earnings(home), len(alerts(home))) == ([], 1)


@pytest.mark.parametrize(
    "body",
    [
        *("{", "[]", "null", "[" * 5_000, '{"id": 1}', '{"id": 1, "amount": NaN}'),
        *(json.dumps(FIVE | {"amount": wrong}) for wrong in (-5, 0, True, "5,00", 1e30, [5])),
        *(json.dumps(FIVE | wrong) for wrong in ({"id": ""}, {"id": None}, {"currency": "$"})),
    ],
    ids=lambda body: body[:60],
)
def test_a_malformed_payment_is_refused(body):
    for form in ("payment", "stripe"):
        with pytest.raises(BadInput):
            notices.read(form, body)


def test_earnings_are_reported_apart_from_income_and_lengthen_the_days_left(tmp_path):
    home = shop(tmp_path, budget='seed = "20"\ndaily_income = "1"\ndaily_upkeep = "3"')
    run(home, "2d", acting())
    tell(home, FIVE | {"amount": 2})
    run(home, "1m", acting())
    ada, bo = status(home).values()
    assert (ada["earned_micro_usd"], bo["earned_micro_usd"]) == (2_000_000, 0)
    assert (ada["days_left"], bo["days_left"]) == (pytest.approx(18, 0.05), pytest.approx(8, 0.05))
    assert "You have lately earned $1.00 a day." in prompts(home, "Ada")[-1]
    shown = json.loads(CliRunner().invoke(build(), ["earnings", str(home), "--json"]).stdout)
    figures = [shown["agents"][0][f"{name}_micro_usd"] for name in ("sales", "income", "given")]
    assert figures == [2_000_000, 2_000_000, 20_000_000]
    assert "Earned" in CliRunner().invoke(build(), ["status", str(home)]).stdout
    assert replay(home).difference is None


def test_check_finds_a_payment_that_the_ledger_does_not_bear_out(tmp_path):
    tell(home := shop(tmp_path), FIVE)
    with closing(sqlite3.connect(home / "society.db")) as db, db:
        db.execute("UPDATE payments SET micro_usd = 7000000")
    assert "payment 1 is for $7.00, and $5.00 was booked" in integrity.problems(home)
