"""The `[web]`, `[feeds.NAME]` and `[webhooks]` tables."""

import ipaddress
import re
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from actors.time import HOUR, MINUTE, SECOND
from habitat.settings.models import Variable, Word
from habitat.settings.table import AnyCase, Count, OneOrMany, Scope, Setting, Span, Table

_HOST = re.compile(r"(\*|(?:\*\.)?[^\s/:*@\[\]?#]+|\[[0-9a-f:.]+\])(:\d{1,5})?")


def _host(typed: str) -> str:
    found = _HOST.fullmatch(re.sub(r"^https?://|/$", "", typed.lower()))
    try:
        if found is not None:
            return found[1].rstrip(".").encode("idna").decode() + (found[2] or "")
    except UnicodeError:
        pass
    raise ValueError('is not a host. Write "example.org", "*.example.org", "host:8080" or "*".')


def _network(typed: str) -> str:
    try:
        return str(ipaddress.ip_network(typed, strict=False))
    except ValueError:
        raise ValueError(
            'is not an IP address or range, like "127.0.0.1" or "10.1.0.0/16".'
        ) from None


def _feed_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or " " in url:
        raise ValueError('is not an address. Write it like "https://example.org/feed.xml".')
    try:
        _ = parts.port
    except ValueError:
        raise ValueError("has a port that is not a number up to 65535.") from None
    if parts.username or parts.password:
        raise ValueError("has a password. Put the address in a variable, and name that in url_env.")
    return url


def _polite(every: int) -> int:
    if every < MINUTE:
        raise ValueError("must be at least 1m.")
    return every


Agents = Annotated[tuple[Word, ...], OneOrMany]


class WebConfig(Table):
    hosts: Annotated[tuple[Annotated[Word, AfterValidator(_host)], ...], OneOrMany] = ()
    """Those that an agent may read: "example.org", "*.example.org", "host:8080", or "*"."""
    private: Annotated[tuple[Annotated[Word, AfterValidator(_network)], ...], OneOrMany] = ()
    """Private addresses or ranges that a granted host or a feed may have, such as "10.1.0.0/16"."""
    max_bytes: Count = 2_000_000
    """The largest page or feed, both as sent and once decompressed."""
    timeout: Span = 20 * SECOND
    """For the whole of one fetch, redirects included."""


class FeedConfig(Table):
    url: Annotated[Word, AfterValidator(_feed_address)] | None = None
    """Of an RSS or Atom feed. To name it grants its host to this feed."""
    url_env: Variable | None = None
    """The variable that holds the address, if that has a token in it."""
    every: Annotated[Span, AfterValidator(_polite)] = HOUR
    """How often it is asked for, in real time on either clock."""
    agents: Agents = ("*",)
    """Who is shown its items."""

    @model_validator(mode="after")
    def _has_one_address(self) -> Self:
        if bool(self.url) == bool(self.url_env):
            raise ValueError("needs either url or url_env.")
        return self


class SenderConfig(Table):
    secret_env: Annotated[Variable, Field(min_length=1)]
    """The variable that holds the secret with which it signs."""
    kind: Annotated[Literal["message", "payment", "stripe"], AnyCase] = "message"
    """What it sends: text for agents, payments in the generic form, or Stripe's events."""
    agents: Agents = ("*",)
    """Who gets its messages, or may be paid through it."""
    wakes: bool = False
    """Whether a message wakes its agents early. A sale always does."""
    test_mode: bool = False
    """Whether Stripe's test events are credited."""


class WebhooksConfig(Table):
    senders: dict[str, SenderConfig] = Field(default_factory=dict)
    """Each `[webhooks.senders.NAME]` may post to `/hooks/NAME`. With none, nothing listens."""
    host: Word = "127.0.0.1"
    """The address to listen on. It speaks plain HTTP, so put a TLS proxy in front."""
    port: Annotated[int, Field(ge=0, le=65_535)] = 8790
    """0 takes a free one."""
    window: Span = 5 * MINUTE
    """How far a signature's time may be from this machine's."""
    max_bytes: Count = 100_000
    """The largest body."""
    per_minute: Count = 60
    """The most deliveries taken from one sender in any minute."""


WEB = Setting[WebConfig]("web", WebConfig, meaning="Pages that an agent may read.", page="web")
WEBHOOKS = Setting[WebhooksConfig](
    "webhooks",
    WebhooksConfig,
    Scope.SOCIETY,
    meaning="Messages and payments from outside.",
    page="web",
)
FEEDS = Setting[dict[str, FeedConfig]](
    "feeds", dict[str, FeedConfig], Scope.SOCIETY, meaning="RSS and Atom.", page="web"
)
