"""From a model's config to an Engine that is ready to be called."""

import hashlib
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeVar

from actors.real_clock import RealClock
from actors.time import MILLISECOND, MINUTE, Duration
from habitat import registry
from habitat.errors import BadInput
from habitat.model.protocol import Engine, Model
from habitat.secrets import Scrubber
from habitat.settings.load import Config
from habitat.settings.models import DEFAULT_LOCAL_MODEL, USUAL_CACHE_MIB, ModelConfig
from habitat.text import to_json
from society.models import thinking
from society.models.function import FunctionModel
from society.models.passes import Scrubbed
from society.models.prices import pricing
from society.models.rules import Rules
from society.models.small import Small

if TYPE_CHECKING:
    from society.models.adapter import Adapter

T = TypeVar("T")


@dataclass(frozen=True)
class _Defaults:
    context_tokens: int = 32_000
    prompt_tokens: int = 6_000
    max_output_tokens: int = 2_000
    thinking_tokens: int = 2_000
    """With the reply it stays under 4,096, which is as much as some servers allow."""
    most_thinking_tokens: int = 28_000
    margin_tokens: int = 1_000
    """Covers a chat template, and the preamble that a vendor puts before tools."""
    timeout: Duration = 2 * MINUTE
    timeout_per_token: Duration = 100 * MILLISECOND
    concurrency: int = 32


_VENDOR = _Defaults(
    128_000,
    max_output_tokens=4_000,
    timeout=3 * MINUTE,
    timeout_per_token=30 * MILLISECOND,
)
_NO_THINKING: dict[str, Any] = {"thinking_tokens": 0, "most_thinking_tokens": 0}
_DEFAULTS = {
    "anthropic": _VENDOR,
    "openai": _VENDOR,
    "google": _VENDOR,
    "openai-compatible": _Defaults(),
    "python": _Defaults(margin_tokens=0, concurrency=1, **_NO_THINKING),
    "local": _Defaults(8_192, 3_000, 800, timeout=10 * MINUTE, concurrency=1),
    "rules": _Defaults(
        max_output_tokens=1_500, margin_tokens=0, concurrency=100_000, **_NO_THINKING
    ),
}


def describe(name: str, config: ModelConfig, model: Model) -> Engine:
    """Raises BadInput if a paid model has no exact price."""
    price_at, listed_context = pricing(name, config)
    usual = _defaults(config)
    context = config.context_tokens or listed_context or usual.context_tokens
    room = context - (config.prompt_tokens or 0)
    output = config.max_output_tokens or min(usual.max_output_tokens, room // 2)
    prompt = config.prompt_tokens or min(usual.prompt_tokens, (context - output) * 3 // 4)
    if min(prompt, output) < 1 or prompt + output > context:
        raise BadInput(
            f"The model {name!r} has a context of {context:,} tokens, too few for its prompt and "
            "reply. Raise context_tokens, or lower prompt_tokens or max_output_tokens."
        )
    output, thinking_tokens, most_thinking_tokens = _shares(config, usual, output, context - prompt)
    return Engine(
        name=name,
        model=model,
        price_at=price_at,
        paid=config.paid,
        provider=_provider(config),
        context_tokens=context,
        prompt_tokens=prompt,
        max_output_tokens=output,
        thinking_tokens=thinking_tokens,
        most_thinking_tokens=most_thinking_tokens,
        margin_tokens=usual.margin_tokens,
        small=config.emulates_tools,
        latency=_given(config.latency, Engine.latency),
        timeout=config.timeout or usual.timeout,
        timeout_per_token=0 if config.timeout else usual.timeout_per_token,
        concurrency=config.concurrency or usual.concurrency,
        is_concurrency_a_guess=config.provider == "openai-compatible" and not config.concurrency,
        patience=_given(config.patience, Engine.patience),
        fallback=config.fallback,
        tier=config.tier_used,
        caches_long=config.cache and config.provider == "anthropic",
        caches_tools=config.cache and config.provider in ("anthropic", "openai"),
        identity=_identity(config),
    )


def _identity(config: ModelConfig) -> str:
    """Of the keys that bear on what it takes. Weights are the same wherever the home lies."""
    keys = {"provider", "model", "file", "base_url", "tools", "thinking", "extra_body"}
    facts = config.model_dump(mode="json", include={*keys, "max_output_tokens"})
    if config.provider == "local":
        facts["model"] = (config.model or "").rpartition("/")[2]
    return hashlib.blake2b(to_json(facts).encode(), digest_size=8).hexdigest()


def _shares(config: ModelConfig, usual: _Defaults, output: int, room: int) -> tuple[int, int, int]:
    """Tokens for the reply, for thinking at first, and for thinking at most."""
    if config.max_output_tokens is None:
        most = min(max(usual.most_thinking_tokens, usual.thinking_tokens), room - output)
        return output, min(usual.thinking_tokens, most), most
    # The config has given the total, which is never passed.
    share = max(min(output // 2, output - usual.max_output_tokens), 0)
    if isinstance(config.thinking, int):
        share = config.thinking
    elif not usual.thinking_tokens:
        share = 0
    return output - share, share, share


def key_for(name: str, config: ModelConfig, keys: Mapping[str, str]) -> str | None:
    """Raises BadInput if a secret that the model needs is missing, or no header can carry it."""
    secret_headers(name, config, keys)
    return _secret(name, config.key_name or "", keys, needed=config.needs_key) or None


def secret_headers(name: str, config: ModelConfig, keys: Mapping[str, str]) -> dict[str, str]:
    named = config.extra_headers_env.items()
    return {header: _secret(name, variable, keys, needed=True) for header, variable in named}


def _secret(name: str, variable: str, keys: Mapping[str, str], *, needed: bool) -> str:
    key = keys.get(variable, "").strip()
    if needed and not key:
        raise BadInput(
            f"The model {name!r} needs a key, and {variable} is not set. "
            f"Export {variable}, or give the service a credential of that name."
        )
    if not (key.isascii() and key.isprintable()):
        raise BadInput(f"{variable} holds a character that no key has. Copy the key again.")
    return key


@asynccontextmanager
async def open_engines(
    configs: Mapping[str, ModelConfig],
    keys: Mapping[str, str],
    wall: RealClock,
    society: Config | None = None,
) -> AsyncIterator[dict[str, Engine]]:
    """Every price and key is checked before anything is downloaded or started.

    `society` brings its plugins: their functions, and their answers for `rules`.
    """
    adapters: dict[object, Adapter[Any]] = {}
    engines = {}
    for name, config in configs.items():
        if config.provider == "rules":
            model: Model = Rules(registry.of(society) if society else None)
        elif config.provider == "python":
            if society is None:
                raise BadInput(f"The model {name!r} is a plugin's, which this command never runs.")
            model = FunctionModel(str(config.model), society.object_named(str(config.model)))
        else:
            adapter = _adapter(name, _roomiest(config, configs), keys, wall)
            model = adapters.setdefault(_sharing(config), adapter)
        if config.emulates_tools:
            model = Scrubbed(model, Scrubber(keys.values()))
            model = Small(model, _defaults(config).margin_tokens, tiny=config.is_converted)
        engines[name] = describe(name, config, model)
    async with AsyncExitStack() as stack:
        for adapter in adapters.values():
            await stack.enter_async_context(adapter)
        yield _without_needless_guesses(engines)


def _without_needless_guesses(engines: Mapping[str, Engine]) -> dict[str, Engine]:
    """A concurrency that is given for one model holds for the others on its server."""
    given = sorted(
        (e.concurrency, e.provider) for e in engines.values() if not e.is_concurrency_a_guess
    )
    highest = {provider: concurrency for concurrency, provider in given}
    return {
        name: replace(each, concurrency=highest[each.provider], is_concurrency_a_guess=False)
        if each.is_concurrency_a_guess and each.provider in highest
        else each
        for name, each in engines.items()
    }


def _adapter(
    name: str, config: ModelConfig, keys: Mapping[str, str], wall: RealClock
) -> "Adapter[Any]":
    from society.models import chat, gemini, messages, responses
    from society.models.local.model import Local

    key, headers = key_for(name, config, keys), secret_headers(name, config, keys)
    match config.provider:
        case "anthropic":
            return messages.Messages(config, key, wall, headers)
        case "openai":
            return responses.Responses(config, key, wall, headers)
        case "google":
            return gemini.Gemini(config, key, wall, headers)
        case "local":
            usual = _defaults(config)
            context = config.context_tokens or usual.context_tokens
            return Local(config, context, config.concurrency or usual.concurrency, wall)
    return chat.ChatCompletions(config, key, wall, headers)


def _roomiest(config: ModelConfig, configs: Mapping[str, ModelConfig]) -> ModelConfig:
    """Of the tables that share its adapter, the one with the largest cache."""
    sharing = (each for each in configs.values() if _sharing(each) == _sharing(config))
    return max(sharing, key=lambda each: each.cache_mib or USUAL_CACHE_MIB)


def _sharing(config: ModelConfig) -> object:
    """Local tables that differ only in price or pace share one copy of the weights in memory."""
    if config.provider != "local":
        return config
    weights = config.model or DEFAULT_LOCAL_MODEL, config.file
    return (
        weights,
        config.context_tokens,
        config.concurrency,
        config.emulates_tools,
        config.thinking,
        config.temperature,
        config.top_p,
        repr(config.extra_body),
    )


def _defaults(config: ModelConfig) -> _Defaults:
    usual = _DEFAULTS[config.provider]
    if config.provider == "local" and config.emulates_tools:
        usual = replace(usual, context_tokens=4_096, prompt_tokens=650, max_output_tokens=320)
        return replace(usual, margin_tokens=300, **_NO_THINKING)
    if config.emulates_tools:
        usual = replace(usual, prompt_tokens=2_000, max_output_tokens=1_500, thinking_tokens=0)
    model = thinking.takes(config)
    if isinstance(config.thinking, int):
        return replace(usual, thinking_tokens=config.thinking)
    if config.thinking is None:
        return replace(usual, thinking_tokens=0) if model.by_default is False else usual
    if config.thinking == "off" and "off" not in model.efforts and model.by_default:
        return usual
    return replace(usual, thinking_tokens=thinking.TOKENS[config.thinking])


def _provider(config: ModelConfig) -> str:
    if config.provider == "python":
        return str(config.model)
    if config.has_server:
        return f"{config.address} ({config.key_name})" if config.key_name else config.address
    if config.provider == "local" and not config.is_default_local:
        return f"local:{config.model}"
    return config.provider


def _given(value: T | None, default: T) -> T:
    return default if value is None else value
