"""A model's price: what the config says, and for the rest what genai-prices lists."""

import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, get_args

from actors.time import Instant, to_datetime
from habitat.errors import BadInput, suggest
from habitat.model.price import Price, Rates
from habitat.settings.models import VENDORS, ModelConfig, is_loopback

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice, Provider

NOMINAL_INPUT = 1_000_000
NOMINAL_OUTPUT = 5_000_000

_SNAPSHOT = re.compile(r"-(\d{8}|\d{4}-\d\d-\d\d|latest)$")
_RETIRED = re.compile(r"^Retired\b|\bits retirement on\b")
"""The list has a flag for this, but says it of some models only in their notes."""
_LISTED_AS = {
    "input": "input_mtok",
    "output": "output_mtok",
    "cache_read": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
    "cache_write_long": "cache_write_1h_mtok",
}


def pricing(name: str, config: ModelConfig) -> tuple[Callable[[Instant], Price], int | None]:
    """The price at any time, and the context size if the price list gave one."""
    given = _given_rates(config)
    halves_reads = config.provider != "google"  # Not known of every model, so err on the high side.
    if not config.paid:
        given = {"input": NOMINAL_INPUT, "output": NOMINAL_OUTPUT} | given
    if "input" in given and "output" in given:
        if config.provider in ("anthropic", "openai"):  # Both charge more to write their cache.
            surcharged = {"cache_write": -(-given["input"] * 5 // 4)}
            given = surcharged | {"cache_write_long": 2 * given["input"]} | given
        price = Price(_completed(given), (), halves_reads)
        return lambda _: price, None
    listed = _listing(name, config)

    prices: dict[int, Price] = {}

    def price_at(when: Instant) -> Price:
        entry = listed.get_prices(to_datetime(when))  # One of the few that `listed` holds.
        if id(entry) not in prices:
            prices[id(entry)] = _price(entry, given, halves_reads)
        return prices[id(entry)]

    return price_at, listed.context_window


def is_deprecated(config: ModelConfig) -> bool:
    """Whether the price list or the vendor's SDK says that the model is gone, or soon will be."""
    if not config.has_server or is_loopback(config.address):
        return False
    listed = _listed(config)
    if listed is None:
        return False
    notes = (listed.description or "", listed.price_comments or "")
    if listed.deprecated or any(map(_RETIRED.search, notes)):
        return True
    return config.provider == "anthropic" and not _is_living_claude(listed.id)


def _is_living_claude(name: str) -> bool:
    """Anthropic takes a retired model out of its SDK. One that is newer than the SDK lives."""
    from anthropic.resources.messages import messages
    from anthropic.types import Model

    def version(model: str) -> list[int]:
        return [int(part) for part in re.findall(r"\d+", _SNAPSHOT.sub("", model))]

    known = get_args(get_args(Model)[0])
    if name in getattr(messages, "DEPRECATED_MODELS", ()):
        return False
    return name in known or version(name) >= max(map(version, known))


def _given_rates(config: ModelConfig) -> dict[str, int]:
    rates = {
        "input": config.input_price,
        "output": config.output_price,
        "cache_read": config.cache_read_price,
        "cache_write": config.cache_write_price,
    }
    return {kind: rate for kind, rate in rates.items() if rate is not None}


def _completed(rates: dict[str, int]) -> Rates:
    """Cached tokens with no price of their own cost what other input does."""
    write = rates.get("cache_write", rates["input"])
    return Rates(
        **{"cache_read": rates["input"], "cache_write": write, "cache_write_long": write} | rates
    )


def _price(listed: "ModelPrice", given: dict[str, int], halves_reads: bool) -> Price:
    prices = {kind: getattr(listed, key) for kind, key in _LISTED_AS.items() if kind not in given}

    def rates(input_tokens: int) -> Rates:
        found = {kind: _rate(p, input_tokens) for kind, p in prices.items() if p is not None}
        return _completed(found | given)

    starts = {tier.start for price in prices.values() for tier in getattr(price, "tiers", ())}
    tiers = tuple((start, rates(start + 1)) for start in sorted(starts))
    return Price(rates(0), tiers, halves_reads)


def _rate(price: Any, input_tokens: int) -> int:
    reached = [tier.price for tier in getattr(price, "tiers", ()) if input_tokens > tier.start]
    dollars = reached[-1] if reached else getattr(price, "base", price)
    return int(math.ceil(dollars * 1_000_000))  # noqa: RUF046


def _listed(config: ModelConfig) -> "ModelInfo | None":
    model, provider = _name(config), _provider(config)
    found = provider.find_model(model) if provider else None
    return found if found is not None and _is_exactly(model, found) else None


def _name(config: ModelConfig) -> str:
    return (config.model or "").lower().removeprefix("models/")


def _listing(name: str, config: ModelConfig) -> "ModelInfo":
    found = _listed(config)
    if found is not None and _is_billed_by_token(found):
        return found
    model, provider = _name(config), _provider(config)
    near = suggest(model, [m.id for m in provider.models if m.id != model]) if provider else ""
    table = f"[models.{name}]" if ":" not in name else "a [models.NAME] table"
    raise BadInput(
        f"The model {config.model!r} has no known price, so it will not be called. "
        + (f"{near}\n" if near.startswith("Did") else "\n")
        + f"Give input_price and output_price in {table}, in dollars per million tokens; "
        "0 is valid."
    )


def _provider(config: ModelConfig) -> "Provider | None":
    from genai_prices.data_snapshot import get_snapshot

    for provider in get_snapshot().providers:
        if config.provider in VENDORS:
            if provider.id == config.provider:
                return provider
        elif re.match(provider.api_pattern, config.address):
            return provider
    return None


def _is_exactly(model: str, listed: "ModelInfo") -> bool:
    """The library also matches by prefix, which would give a typo or a successor a price."""
    names = {listed.id.lower(), _SNAPSHOT.sub("", listed.id.lower()), *_aliases(listed.match)}
    return model in names or _SNAPSHOT.sub("", model) in names


def _aliases(clause: object) -> list[str]:
    if alias := getattr(clause, "equals", None):
        return [alias.lower()]
    return [alias for inner in getattr(clause, "or_", ()) for alias in _aliases(inner)]


def _is_billed_by_token(listed: "ModelInfo") -> bool:
    """A fee per request, or a price apart for reasoning, is more than a Price can say."""
    dated = listed.prices
    for price in [entry.prices for entry in dated] if isinstance(dated, list) else [dated]:
        if price.input_mtok is None or price.output_mtok is None or price.requests_kcount:
            return False
        if price.output_reasoning_mtok not in (None, price.output_mtok):
            return False
    return True
