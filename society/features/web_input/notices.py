"""What a payment event says, in the generic form or in Stripe's."""

import json
import re
from decimal import Decimal
from typing import Any, NamedTuple

from habitat.errors import BadInput
from habitat.settings import values
from habitat.text import clip, storable

KIND = "payment"
"""Of input, of origin and of percept."""
SALE = "sale"
REFUND = "refund"
REINSTATED = "reinstated"
"""A dispute is won, which undoes its refund."""
USD = "USD"
UNIT = 1_000_000

_LONGEST_ID = 200
_NOTE_TOKENS = 150
_STRIPES_DECIMALS = {
    **dict.fromkeys("BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF".split(), 0),  # noqa: SIM905
    **dict.fromkeys(("BHD", "JOD", "KWD", "OMR", "TND"), 3),
}
_STRIPES_EVENTS = {
    "checkout.session.completed": (SALE, "amount_total"),
    "checkout.session.async_payment_succeeded": (SALE, "amount_total"),
    "payment_intent.succeeded": (SALE, "amount_received"),
    "charge.refunded": (REFUND, "amount_refunded"),
    "charge.dispute.funds_withdrawn": (REFUND, "amount"),
    "charge.dispute.funds_reinstated": (REINSTATED, "amount"),
}


class Notice(NamedTuple):
    kind: str
    key: str
    """Names the payment, whichever event tells of it."""
    refund: str
    """Names the refund, whose amount may grow from one event to the next. Empty for a sale."""
    agent: str
    currency: str
    amount: int
    """In millionths of the currency."""
    text: str = ""
    is_test: bool = False


def read(form: str, body: str) -> Notice | None:
    """None for an event that moves no money. Raises BadInput."""
    try:
        event = json.loads(body, parse_float=str)
    except (ValueError, RecursionError):
        raise BadInput("The body is not JSON.") from None
    try:
        return _stripes(event) if form == "stripe" else _generic(event)
    except KeyError as missing:
        raise BadInput(f"The event has no {missing}.") from None
    except (TypeError, AttributeError):
        raise BadInput("The event does not have the shape of a payment.") from None


def _generic(event: dict[str, Any]) -> Notice:
    kind = str(event.get("type", KIND)).lower()
    if kind not in (KIND, REFUND):
        raise BadInput('"type" must be "payment" or "refund".')
    currency = _currency(event.get("currency", USD))
    try:
        amount = values.micro_usd(event["amount"])
    except ValueError:
        amount = 0
    if not amount:
        raise BadInput('"amount" must be above zero, in whole units: "5.00" for five dollars.')
    if kind == REFUND:
        return Notice(REFUND, _id(event["payment"]), _id(event["id"]), "", currency, amount)
    agent, text = _words(event.get("agent")), _words(event.get("note"))
    return Notice(SALE, _id(event["id"]), "", agent, currency, amount, text)


def _stripes(event: dict[str, Any]) -> Notice | None:
    if event["type"] not in _STRIPES_EVENTS:
        return None
    (kind, field), about = _STRIPES_EVENTS[event["type"]], event["data"]["object"]
    key = about.get("payment_intent") or about.get("charge") or about["id"]
    # A subscription's payment comes again as an intent, with nothing to match the two by.
    is_payment = about.get("payment_status") == "paid" and about.get("payment_intent")
    if event["type"].startswith("checkout.") and not is_payment:
        return None
    currency, count = _currency(about["currency"]), about[field]
    if type(count) is not int or not 0 <= count < 10**12:
        raise BadInput(f'"{field}" is not a count of the smallest unit.')
    amount = int(Decimal(count).scaleb(-_STRIPES_DECIMALS.get(currency, 2)) * UNIT)
    metadata = about.get("metadata") or {}
    agent = _words(metadata.get("agent") or about.get("client_reference_id"))
    text = _words(metadata.get("note") or about.get("description"))
    refund, is_test = _id(about["id"]) if kind != SALE else "", event["livemode"] is not True
    return (
        Notice(kind, _id(key), refund, agent, currency, amount, text, is_test) if amount else None
    )


def currency_code(typed: str) -> str:
    if not re.fullmatch("[A-Z]{3}", code := typed.strip().upper()):
        raise ValueError('is not the code of a currency, such as "EUR".')
    return code


def _currency(typed: object) -> str:
    try:
        return currency_code(str(typed))
    except ValueError as error:
        raise BadInput(f'"currency" {error}') from None


def _id(given: object) -> str:
    if type(given) not in (str, int) or not 0 < len(text := str(given)) <= _LONGEST_ID:
        raise BadInput(f"An id must be text of 1 to {_LONGEST_ID} characters.")
    return text


def _words(given: object) -> str:
    return "" if given is None else clip(storable(str(given)).strip(), _NOTE_TOKENS)
