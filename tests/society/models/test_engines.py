import random
import re
import subprocess
import sys
import tomllib
from datetime import UTC, datetime
from decimal import ROUND_CEILING
from pathlib import Path

import anyio
import genai_prices
import pytest

from actors.real_clock import RealClock
from actors.time import to_instant
from habitat.errors import BadInput
from habitat.model.price import Rates, Usage
from habitat.settings.models import ModelConfig, model_config
from society.models.engines import describe, key_for, open_engines
from society.models.prices import is_deprecated

DATES = [datetime(2026, 3, 1, tzinfo=UTC), datetime(2027, 3, 1, tzinfo=UTC)]


def described(name=None, **table):
    return describe(name or "it", model_config(name, {}) if name else ModelConfig(**table), None)


@pytest.mark.parametrize(
    "name",
    [
        "anthropic:claude-sonnet-4-5",
        "anthropic:claude-haiku-4-5-20251001",
        "openai:gpt-5.6-sol",
        "openai:gpt-4o-2024-08-06",
        "google:gemini-2.5-pro",
    ],
)
def test_prices_agree_with_genai_prices_across_tiers_and_dates(name):
    engine, chance = described(name), random.Random(0)
    provider, model = name.split(":")
    for _ in range(40):
        when, usage = chance.choice(DATES), Usage(*(chance.randrange(130_000) for _ in range(4)))
        theirs = genai_prices.Usage(
            input_tokens=usage.input,
            output_tokens=usage.output,
            cache_read_tokens=usage.cache_read,
            cache_write_tokens=usage.cache_write,
        )
        bill = genai_prices.calc_price(
            theirs, model, provider_id=provider, genai_request_timestamp=when
        )
        expected = (bill.total_price * 10**6).to_integral_value(ROUND_CEILING)
        assert engine.price_at(to_instant(when)).cost_micro_usd(usage) == expected


@pytest.mark.parametrize(
    "name", ["anthropic:claude-sonnet-4-5-typo", "google:gemini-2.5-pro-max", "openai:whisper-1"]
)
def test_a_paid_model_without_an_exact_price_is_refused(name):
    with pytest.raises(BadInput, match="input_price and output_price"):
        described(name)


def test_a_loopback_server_needs_a_price_and_zero_is_one():
    house = {"base_url": "http://127.0.0.1:8080/v1", "model": "gpt-4o"}
    with pytest.raises(BadInput, match=r"\[models.it\]"):
        described(**house, input_price=1)
    engine = described(**house, input_price=0, output_price=0)
    assert (engine.paid, engine.price_at(0).worst_micro_usd(1000, 1000)) == (True, 0)


def test_a_hosted_service_is_priced_by_its_address():
    engine = described(base_url="https://api.deepseek.com", model="deepseek-chat", api_key_env="K")
    assert engine.price_at(to_instant(DATES[0])).base.output > 0


def test_a_configured_price_wins_at_every_tier():
    price = described(provider="anthropic", model="claude-sonnet-4-5", output_price=1).price_at(0)
    assert (price.base.input, price.base.output) == (3_000_000, 1_000_000)
    assert (price.tiers[0][1].input, price.tiers[0][1].output) == (6_000_000, 1_000_000)


def test_cache_prices_that_are_left_out_err_on_the_high_side():
    engine = described(provider="anthropic", model="new", input_price=4, output_price=20)
    assert engine.price_at(0).base == Rates(4_000_000, 20_000_000, 4_000_000, 5_000_000, 8_000_000)


@pytest.mark.parametrize("name", ["local", "rules"])
def test_free_models_have_a_nominal_price(name):
    engine = described(name)
    assert (engine.paid, engine.price_at(0).base) == (False, Rates.flat(1_000_000, 5_000_000))


def test_prompt_and_reply_fit_a_small_context():
    engine = described(provider="rules", context_tokens=2_000)
    assert engine.prompt_tokens + engine.max_output_tokens < 2_000
    with pytest.raises(BadInput, match="context of 4,096"):
        described(provider="local", prompt_tokens=5_000)


def test_models_share_a_provider_when_they_share_address_and_key():
    one, other = described("openai:gpt-4o"), described("openai:gpt-5")
    apart = described(provider="openai", model="gpt-5", api_key_env="LAB_KEY")
    assert one.provider == other.provider != apart.provider


def test_a_key_is_trimmed_and_checked():
    config = model_config("openai:gpt-4o", {})
    assert key_for("it", config, {"OPENAI_API_KEY": "abc\r\n"}) == "abc"
    with pytest.raises(BadInput, match="Copy the key again"):
        key_for("it", config, {"OPENAI_API_KEY": "“abc”"})


@pytest.mark.anyio
async def test_keys_are_checked_before_anything_starts():
    configs = {name: model_config(name, {}) for name in ("missing.gguf", "openai:gpt-4o")}
    with pytest.raises(BadInput, match="OPENAI_API_KEY is not set"):
        async with open_engines(configs, {}, RealClock()):
            pass


def test_rules_alone_imports_nothing_heavy():
    program = """
import sys, anyio
from actors.real_clock import RealClock
from habitat.settings.models import model_config
from society.models.engines import open_engines
async def main():
    async with open_engines({"rules": model_config("rules", {})}, {}, RealClock()):
        print(*{"openai", "anthropic", "httpx2", "genai_prices", "gguf"} & sys.modules.keys())
anyio.run(main)
"""
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""


def recipes():
    manual = (Path(__file__).parents[3] / "docs" / "models.md").read_text()
    return tomllib.loads("\n".join(re.findall("```toml(.*?)```", manual, re.DOTALL)))["models"]


def test_every_recipe_in_the_manual_loads_and_has_a_price():
    assert len(recipes()) > 4
    for table in recipes().values():
        assert described(**table).price_at(to_instant(DATES[0])).base.output > 0


def test_the_manual_and_the_presets_name_living_models():
    root = Path(__file__).parents[3]
    files = [root / "README.md", *root.glob("docs/**/*.md"), *root.glob("configs/**/*.toml")]
    text = "\n".join(file.read_text() for file in files)
    names = set(re.findall(r"(?:anthropic|openai|google):[a-z][\w.-]*\w", text))
    named = [model_config(name, {}) for name in names]
    named += [ModelConfig(**table) for table in recipes().values()]
    assert names
    assert not [model.model for model in named if is_deprecated(model)]


def test_a_concurrency_given_for_one_model_holds_for_the_others_on_its_server():
    def on(port, **more):
        address = f"http://127.0.0.1:{port}/v1"
        return ModelConfig(base_url=address, model="m", input_price=0, output_price=0, **more)

    async def opened():
        configs = {"unsaid": on(1), "said": on(1, concurrency=2), "elsewhere": on(2)}
        async with open_engines(configs, {}, RealClock()) as engines:
            return [(each.concurrency, each.is_concurrency_a_guess) for each in engines.values()]

    assert anyio.run(opened) == [(2, False), (2, False), (32, True)]
