"""`[models.NAME]` tables, and the short names that stand for one."""

import ipaddress
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from habitat.errors import suggest
from habitat.settings.extras import Body, Headers, check_header_names, names_in
from habitat.settings.table import AnyCase, Count, Delay, Money, Span, Table, is_reference
from habitat.settings.values import is_web_address

DEFAULT_LOCAL_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
VENDORS = {
    "anthropic": ("https://api.anthropic.com", "ANTHROPIC_API_KEY"),
    "openai": ("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "google": ("https://generativelanguage.googleapis.com", "GEMINI_API_KEY"),
}
"""Each vendor's own address, and the variable that usually holds its key."""
USUAL_CACHE_MIB = 1_024
EFFORTS = ("off", "minimal", "low", "medium", "high", "xhigh", "max")

_CACHE_MIB_EACH = 64
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_FAMILIES = {"claude": "anthropic", "gpt": "openai", "gemini": "google"}


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _address(url: str) -> str:
    if not is_web_address(url):
        raise ValueError('is not an address. Write it like "http://127.0.0.1:8080/v1".')
    parts = urlsplit(url)
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("has a password or a query. Name the variable that holds a key instead.")
    return url


def _variable(name: str) -> str:
    if not re.fullmatch(r"([A-Za-z_][A-Za-z0-9_]*)?", name):
        raise ValueError('is not the name of an environment variable, such as "HOUSE_KEY".')
    return name


def _thinking(value: object) -> str | int:
    word = str(value).strip().lower()
    if word in ("false", "none", "0"):
        return "off"
    if word.isdecimal():
        return int(word)
    if word not in EFFORTS:
        raise ValueError(f"is neither an effort nor a number of tokens. {suggest(word, EFFORTS)}")
    return word


Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4096)]
Address = Annotated[Word, AfterValidator(_address)]
Variable = Annotated[str, StringConstraints(strip_whitespace=True), AfterValidator(_variable)]
Provider = Literal["openai-compatible", "anthropic", "openai", "google", "local", "rules", "python"]


class ModelConfig(Table):
    """What is left out takes a default that suits the provider: see society.models.engines."""

    provider: Annotated[Provider, AnyCase] = "openai-compatible"
    """The protocol that it speaks, or the kind of model that runs here."""
    model: Word | None = None
    """The provider's name for it. For `local`, a hub repository or the path of a GGUF file.
    For `python`, a function such as "mine.py:decide"."""
    file: Word | None = None
    """For `local`, the GGUF file within the hub repository."""
    base_url: Address | None = None
    """By default the vendor's; `openai-compatible` requires one. For `google`, end it in `/v1beta`
    to use that version."""
    api_key_env: Variable | None = None
    """The variable or systemd credential that holds the key. By default the vendor's usual one.
    Optional on loopback; any other `base_url` must name it, or say "" for no key."""

    input_price: Money | None = None
    """Per million tokens. By default the listed price, like the other three."""
    output_price: Money | None = None
    """Per million tokens, thinking included."""
    cache_read_price: Money | None = None
    """Per million tokens that are read from the provider's cache."""
    cache_write_price: Money | None = None
    """Per million tokens that are written to it."""

    context_tokens: Count | None = None
    """The model's window. By default as listed, or by provider."""
    prompt_tokens: Count | None = None
    """The size that a prompt is cut to. The default is by provider."""
    max_output_tokens: Count | None = None
    """The longest reply, thinking included. It is never passed. By default a reply's size is by
    provider, and thinking has room of its own, which grows if it is too little."""
    tools: Annotated[Literal["native", "json"], AnyCase] | None = None
    """"json" emulates tool calls for a small model that is `local`, where it is the default, or
    `openai-compatible`."""
    thinking: Annotated[str | int, BeforeValidator(_thinking)] | None = None
    """An effort: off, minimal, low, medium, high, xhigh or max. For `anthropic` and `google` also a
    number of tokens. A model is asked for the nearest that it takes."""
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    """By default the server's."""
    top_p: Annotated[float, Field(gt=0, le=1)] | None = None
    """By default the server's."""
    extra_body: Body = Field(default_factory=dict)
    """More fields for each request, such as `{ top_k = 7 }`. They cannot set the model, the prompt,
    or the length or number of replies."""
    extra_headers: Headers = Field(default_factory=dict)
    """More headers for each request, such as `{ anthropic-workspace-id = "wrkspc_…" }`."""
    extra_headers_env: Annotated[
        dict[str, Annotated[Variable, Field(min_length=1)]], AfterValidator(check_header_names)
    ] = Field(default_factory=dict)
    """Secret headers, each with the variable or systemd credential that holds its value."""
    cache: bool = True
    """Whether to write the provider's prompt cache where that costs extra, when it would pay."""
    tier: Annotated[Literal["auto", "half", "standard"], AnyCase] | None = None
    """Which calls use the vendor's slow, half-price tier: "auto" those that can wait, "half" all,
    "standard" none. The default is "auto", or "standard" with a `base_url` of your own."""
    cache_mib: Count | None = None
    """For `local`, the memory in which earlier prompts are kept, so that their starts are not read
    again. By default 1,024. The default model, at its own sizes, takes 64 plus 64 for each agent,
    up to that."""

    timeout: Span | None = None
    """For one whole call. The default is by provider, and grows with the reply that is allowed."""
    latency: Delay | None = None
    """How long a call takes on the virtual clock. By default 10 s."""
    concurrency: Count | None = None
    """How many calls may be in flight at once. By default 32 for a vendor. For a compatible
    server the limit starts at 4, and grows to 32 while replies come as fast."""
    patience: Delay | None = None
    """How long the provider may keep failing before that is an outage. By default 30 s."""
    fallback: Word | None = None
    """The model to use during an outage."""

    def __hash__(self) -> int:
        return hash((self.provider, self.model, self.base_url))

    @property
    def has_server(self) -> bool:
        return self.provider not in ("local", "rules", "python")

    @property
    def paid(self) -> bool:
        """A function that is given a price may be calling a vendor, so it comes under the caps."""
        is_priced = self.input_price is not None or self.output_price is not None
        return self.has_server or (self.provider == "python" and is_priced)

    @property
    def is_billed(self) -> bool:
        is_free = self.input_price == self.output_price == 0
        return self.paid and not (is_free and not (self.cache_read_price or self.cache_write_price))

    @property
    def tier_used(self) -> Literal["auto", "half", "standard"]:
        """A gateway may pass a vendor's word on, and bill in full all the same."""
        is_direct = self.provider in VENDORS and self.address == VENDORS[self.provider][0]
        return self.tier or ("auto" if is_direct and not self._picks_a_tier else "standard")

    @property
    def _picks_a_tier(self) -> bool:
        return bool(names_in(self.extra_body) & {"servicetier", "speed"})

    @property
    def emulates_tools(self) -> bool:
        return self.tools == "json" or (self.tools is None and self.provider == "local")

    @property
    def is_converted(self) -> bool:
        """One of the SmolLM2 family, which knows only English, from the hub's safetensors."""
        return self.provider == "local" and self.file is None and not is_gguf(self.model or "")

    @property
    def address(self) -> str:
        """Of a paid model's server."""
        url = (self.base_url or VENDORS[self.provider][0]).rstrip("/")
        # People paste a whole endpoint, and each SDK appends its own part of that.
        url = re.sub("/(chat/completions|responses|messages)$", "", url)
        if self.provider in ("anthropic", "google"):
            return re.sub("/v1(beta)?$", "", url)
        return url

    @property
    def key_name(self) -> str | None:
        """The variable that holds its key."""
        if self.api_key_env is None and self.provider in VENDORS:
            return VENDORS[self.provider][1]
        return self.api_key_env or None

    @property
    def needs_key(self) -> bool:
        if self.api_key_env is None:
            return self.has_server and not is_loopback(self.address)
        return bool(self.api_key_env)

    def rooted(self, home: Path) -> Self:
        """With a relative path of weights taken from the home, wherever the command runs."""
        if self.provider == "local" and self.file is None and self.model and is_gguf(self.model):
            return self.model_copy(update={"model": str(home / Path(self.model).expanduser())})
        return self

    @property
    def is_default_local(self) -> bool:
        return self.provider == "local" and self.model in (None, DEFAULT_LOCAL_MODEL)

    def serving(self, agents: int) -> Self:
        """The cache fills any room that it has, though only the latest prompts are of use."""
        is_resized = self.prompt_tokens or self.max_output_tokens or not self.emulates_tools
        if self.cache_mib is not None or not self.is_default_local or is_resized:
            return self
        needed = _CACHE_MIB_EACH * (agents + 1)
        return self.model_copy(update={"cache_mib": min(needed, USUAL_CACHE_MIB)})

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        for key in self._keys_of_other_providers():
            if getattr(self, key) not in (None, {}):
                raise ValueError(f"has {key}, which does not apply to {self.provider!r}.")
        if self.has_server:
            self._check_server()
        elif self.provider == "python":
            self._check_function()
        elif self.provider == "local":
            self._check_weights()
        if isinstance(self.thinking, int) and self.provider not in ("anthropic", "google"):
            raise ValueError('gives thinking in tokens, but needs an effort such as "low".')
        if isinstance(self.thinking, int) and self.thinking >= (self.max_output_tokens or 10**9):
            raise ValueError("leaves no room to answer: max_output_tokens includes thinking.")
        is_priced = self.input_price is not None and self.output_price is not None
        if self._picks_a_tier and self.tier_used != "standard":
            raise ValueError("has a tier, and chooses another in extra_body. Remove one.")
        if self.tier_used != "standard" and self.provider not in VENDORS:
            raise ValueError("has a tier, which only anthropic, openai and google offer.")
        if self._picks_a_tier and not is_priced:
            raise ValueError("chooses a tier in extra_body. Give its input_price and output_price.")
        asked = (self.prompt_tokens or 0) + (self.max_output_tokens or 0)
        if self.context_tokens is not None and asked > self.context_tokens:
            raise ValueError("has more prompt_tokens and max_output_tokens than context_tokens.")
        return self

    def _keys_of_other_providers(self) -> tuple[str, ...]:
        of_servers = "base_url", "api_key_env", "extra_headers", "extra_headers_env"
        if self.provider == "local":
            return of_servers
        of_local = "file", "cache_mib"
        if not self.has_server:
            of_models = "tools", "thinking", "temperature", "top_p", "extra_body"
            return *of_local, *of_servers, *of_models, *["model"] * (self.provider == "rules")
        return (
            (*of_local, "tools") if self.provider in VENDORS and self.emulates_tools else of_local
        )

    def _check_server(self) -> None:
        if self.base_url is None and self.provider not in VENDORS:
            raise ValueError('needs a base_url, such as "http://127.0.0.1:8080/v1".')
        if self.model is None:
            raise ValueError("needs a model: the name that the provider knows it by.")
        usual = VENDORS.get(self.provider, ("",))[0]
        if self.api_key_env is None and self.needs_key and self.address != usual:
            # A vendor's key never goes to another host unless the config says so.
            raise ValueError(
                'needs api_key_env, the variable that holds its key, or api_key_env = "" for none.'
            )

    def _check_function(self) -> None:
        if not is_reference(self.model):
            raise ValueError('needs as its model a function, such as "mine.py:decide".')
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("needs both input_price and output_price, or neither.")

    def _check_weights(self) -> None:
        if self.model is None or is_gguf(self.model):
            if self.file is not None:
                raise ValueError("has a file, so its model must be a hub repository, OWNER/NAME.")
        elif not _HUB_NAME.fullmatch(self.model):
            raise ValueError("needs as its model a hub repository, OWNER/NAME, or a .gguf file.")


def is_gguf(name: str) -> bool:
    return name.lower().endswith(".gguf")


def model_config(name: str, tables: Mapping[str, ModelConfig]) -> ModelConfig:
    """What a value of `model` stands for. A table wins over a built-in name."""
    name = name.strip()
    for known in sorted(tables, key=lambda known: known != name):
        if known.casefold() == name.casefold():
            return tables[known]
    provider, colon, model = (part.strip() for part in name.partition(":"))
    provider = provider.lower()
    if provider == "local" and model:
        return _local(model)
    if not colon and provider in ("local", "rules"):
        return ModelConfig.model_validate({"provider": provider})
    if provider in VENDORS:
        if not model:
            raise ValueError(f'names no model. Write it like "{provider}:MODEL".')
        return ModelConfig.model_validate({"provider": provider, "model": model})
    if is_gguf(name):
        return _local(name)
    known_names = [*tables, "local", "rules", *(f"{v}:{model or 'MODEL'}" for v in VENDORS)]
    advice = suggest(name, known_names)
    for family, vendor in _FAMILIES.items():
        if provider.startswith(family) and not any(t.lower().startswith(family) for t in tables):
            advice = f"Did you mean '{vendor}:{model or name}'?"
    raise ValueError(f"is not a model or a [models.NAME] table. {advice}")


def _local(source: str) -> ModelConfig:
    """OWNER/NAME, OWNER/NAME:FILE.gguf or a path."""
    repository, _, file = source.partition(":")
    if _HUB_NAME.fullmatch(repository) and is_gguf(file):
        return ModelConfig(provider="local", model=repository, file=file)
    if is_gguf(source) or _HUB_NAME.fullmatch(source):
        return ModelConfig(provider="local", model=source)
    raise ValueError(
        'names no weights. Write "local:OWNER/NAME", "local:OWNER/NAME:FILE.gguf" '
        "or the path of a .gguf file."
    )
