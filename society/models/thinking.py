"""The `thinking` key as each model takes it.

What a model takes is read from its name. One that is not known here is asked just as the config
says, and a refusal ends in `Concession.OWN_THINKING`.
"""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from habitat.model.protocol import Concession, Request
from habitat.settings.models import EFFORTS, ModelConfig

TOKENS = dict(zip(EFFORTS, (0, 1_024, 2_000, 6_000, 10_000, 16_000, 24_000), strict=True))
"""What an effort stands for: as room to think in, and to a model that takes only a budget."""

_USUAL = ("low", "medium", "high")
_CLAUDE = re.compile(r"claude-(?:([a-z]+)-)?(\d)(?:[-.](\d)(?!\d))?")
_NUMBERED = re.compile(r"(?:gpt|gemini)-(\d)(?:\.(\d+))?")
_WITH_A_SWITCH = ("api.deepseek.com", "api.moonshot.ai", "api.moonshot.cn", "api.z.ai")


@dataclass(frozen=True)
class Takes:
    efforts: tuple[str, ...] = EFFORTS
    least_budget: int | None = None
    """None if it takes no number of tokens."""
    by_default: bool | None = None
    """Whether it thinks when it is told nothing. None if that is not known."""
    off: str = "disabled"
    """Anthropic's word for it."""


def takes(config: ModelConfig) -> Takes:
    name = (config.model or "").lower()
    match config.provider:
        case "anthropic":
            return _claude(name)
        case "openai":
            return _gpt(name)
        case "google":
            return _gemini(name)
    return Takes()


def has_a_switch(config: ModelConfig) -> bool:
    """Whether its service turns thinking off with a field of its own, and not with an effort."""
    return urlsplit(config.address).hostname in _WITH_A_SWITCH


def asked(config: ModelConfig, request: Request) -> str | int | None:
    """An effort or a budget that the model takes, or None to send no setting."""
    model, wanted = takes(config), config.thinking
    if wanted is None and request.thrift and model.by_default:
        wanted = "medium"
    if wanted is None or Concession.OWN_THINKING in request.concessions:
        return None
    if isinstance(wanted, str):
        wanted = _lowered(wanted, request.thrift)
        if wanted in model.efforts:
            return wanted
        if model.least_budget is None or set(model.efforts) - {"off"}:
            return _nearest(wanted, model.efforts)
        tokens = TOKENS[wanted]
    else:
        tokens = wanted >> request.thrift
        if model.least_budget is None:
            enough = (effort for effort in EFFORTS[1:] if TOKENS[effort] >= tokens)
            return _nearest(next(enough, "max"), model.efforts)
    # Some of the reply must be left for the answer.
    most = max(request.thinking_tokens, request.billable_tokens * 3 // 4)
    return min(max(tokens, model.least_budget), most) if most >= model.least_budget else None


def _lowered(effort: str, levels: int) -> str:
    """Not below "low", which every model with efforts takes."""
    place = EFFORTS.index(effort)
    return EFFORTS[max(place - levels, min(place, EFFORTS.index("low")))]


def _nearest(effort: str, efforts: tuple[str, ...]) -> str | None:
    def distance(other: str) -> int:
        return abs(EFFORTS.index(other) - EFFORTS.index(effort))

    return min((other for other in efforts if other != "off"), key=distance, default=None)


def _claude(name: str) -> Takes:
    if not (found := _CLAUDE.search(name)):
        return Takes(("off", *_USUAL, "xhigh", "max"), 1_024)
    family, version = found[1], (int(found[2]), int(found[3] or 0))
    if version < (4, 6):
        return Takes(("off",), 1_024, by_default=False)
    if version == (4, 6):
        return Takes(("off", *_USUAL, "max"), 1_024, by_default=False)
    always = family in ("fable", "mythos") or (family == "opus" and version >= (5, 5))
    return Takes(
        (*(() if always else ("off",)), *_USUAL, "xhigh", "max"),
        by_default=version >= (5, 0),
        off="between_tools" if family == "sonnet" and version >= (5, 5) else "disabled",
    )


def _gpt(name: str) -> Takes:
    if name.startswith(("gpt-3", "gpt-4", "chat")):
        return Takes((), by_default=False)
    if re.match(r"o\d", name):
        return Takes(_USUAL, by_default=True)
    version = _version(name)
    if version is None or "-pro" in name or "-chat" in name:
        return Takes()
    if version == (5, 0):
        return Takes(("minimal", *_USUAL), by_default=True)
    top = ("xhigh",) * (version >= (5, 2)) + ("max",) * (version >= (6, 0))
    always = "astra" in name or version >= (6, 1)
    efforts = (*(() if always else ("off",)), *_USUAL, *top)
    return Takes(efforts, by_default=always or version >= (5, 5))


def _gemini(name: str) -> Takes:
    version, lite = _version(name), "lite" in name
    if "gemma-4" in name:
        return Takes(("minimal", "high"))
    if version is None and not name.endswith("-latest"):
        return Takes(("off", "minimal", *_USUAL, "xhigh"), 1)
    if version is not None and version < (2, 5):
        return Takes((), by_default=False)
    if version == (2, 5):
        return Takes(() if "pro" in name else ("off",), 512 if lite else 128, by_default=not lite)
    minimal = lite or ("flash" in name and version is not None and version < (3, 7))
    efforts = ("minimal",) * minimal + _USUAL + ("xhigh",) * ("hydrogen" in name)
    return Takes(efforts, 128, by_default=not lite)


def _version(name: str) -> tuple[int, int] | None:
    found = _NUMBERED.search(name)
    return (int(found[1]), int(found[2] or 0)) if found else None
