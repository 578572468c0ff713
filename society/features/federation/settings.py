"""The `[proof]`, `[bridge]` and `[pod]` tables."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from actors.time import DAY, HOUR, SECOND
from habitat.settings.models import Variable, Word
from habitat.settings.table import AnyCase, OneOrMany, Scope, Setting, Span, Table

"""Stands between an agent and the daemon across the bridge in which it lives: `Sable@south`."""


def _daemon_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,29}", name):
        raise ValueError("is not a daemon's name. Use up to 30 of a-z, 0-9, - and _.")
    return name


def _url(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or parts.query or parts.fragment or parts.username or not url.isprintable():
        raise ValueError('is not an address. Write it like "http://127.0.0.1:7701".')
    return url.rstrip("/")


DaemonName = Annotated[str, AnyCase, AfterValidator(_daemon_name)]


class ProofConfig(Table):
    enabled: bool = False
    """The agent signs its peers' journals, has the tool `vouch`, and sees who signs its own."""
    routine: bool = True
    """It signs for the peers that it reads without being asked. False leaves that to `vouch`."""
    every: Span = DAY
    """How often it signs by routine."""


class PeerConfig(Table):
    url: Annotated[Word, AfterValidator(_url)]
    """Where that daemon's bridge listens."""
    secret_env: Variable
    """The variable that holds a random secret of 32 characters or more, the same on both sides."""
    agents: Annotated[tuple[Word, ...], OneOrMany] = ("*",)
    """The agents here whose journals it may read, and who may exchange notes with its own."""
    keep_pods: Annotated[int, Field(ge=0, le=1_000)] = 0
    """How many of its agents this home will keep pods of, and revive at its own expense."""


class BridgeConfig(Table):
    name: DaemonName | None = None
    """What the peers call this daemon."""
    host: Word = "127.0.0.1"
    """The address to listen on."""
    port: Annotated[int, Field(ge=1, le=65_535)] = 7700
    """The port to listen on."""
    poll: Span = 10 * SECOND
    """How often each peer is asked for news, by the wall clock."""
    peers: dict[DaemonName, PeerConfig] = Field(default_factory=dict)
    """The other daemons, each by its own `name`. With none, there is no bridge."""


class PodConfig(Table):
    keeper: DaemonName | None = None
    """The peer that keeps the agent's pod, and revives it if this daemon dies."""
    enabled: bool = True
    """False takes the pod back, or leaves out one agent when the society names a keeper."""
    every: Span = HOUR
    """How often a fresh pod is deposited. A revived agent lacks what came after the last."""
    dead_after: Span = 3 * DAY
    """How long a quorum must have heard nothing from this daemon before it counts as dead."""

    @property
    def kept_by(self) -> str | None:
        return self.keeper if self.enabled else None


PROOF = Setting[ProofConfig]("proof", ProofConfig, meaning="Proof of life.", page="kin")
POD = Setting[PodConfig]("pod", PodConfig, meaning="The escape pod.", page="kin")
BRIDGE = Setting[BridgeConfig](
    "bridge", BridgeConfig, Scope.SOCIETY, meaning="Other daemons.", page="kin"
)
