"""What a channel is. It keeps nothing: its host stores, deduplicates, retries and wakes agents.

A package adds one with an entry point in the group `society.channels`, which names a callable that
takes a ChannelSetting and returns a Channel.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from actors.real_clock import RealClock
from actors.time import Instant

DIRECT = "dm"
"""The room of every direct message. Each conversation is a thread in it."""
OPERATORS = "operator"
"""The room that gets alerts and digests, and that no agent reads."""


class ChannelError(Exception):
    """Its message is fit for the operator to read, and holds no secret."""


class Refused(ChannelError):
    """To try again would not help: a wrong token, a room that is gone."""


class Unreachable(ChannelError):
    """It may work later."""


@dataclass(frozen=True, slots=True)
class Speaker:
    agent: str
    name: str
    avatar: str | None
    rooms: frozenset[str]
    """Those that it is granted."""
    token: str | None = field(default=None, repr=False)
    """Of an account of its own."""


@dataclass(frozen=True, slots=True)
class ChannelSetting:
    rooms: Mapping[str, str]
    """The platform's id of each room, by our name for it. OPERATORS may be among them."""
    speakers: Sequence[Speaker]
    wall: RealClock
    token: str | None = field(default=None, repr=False)
    url: str | None = None
    options: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Incoming:
    key: str
    """The platform's id. A message that is received twice counts once."""
    room: str
    author: str
    """An id that nobody else can take."""
    name: str
    text: str
    time: Instant
    thread: str | None = None
    title: str | None = None
    reply_to: str | None = None
    """A key."""
    addressed: tuple[str, ...] = ()
    """The agents whom it mentions by the platform's own means. The host reads `@Name` itself."""
    one_of: tuple[str, ...] = ()
    """The agents behind the account that it calls on. The host picks one."""
    is_bot: bool = False
    is_forwarded: bool = False
    """It holds someone else's words, so it never speaks for the operator."""

    def is_by_one_of(self, people: Container[str]) -> bool:
        return self.author in people and not self.is_bot and not self.is_forwarded


@dataclass(frozen=True, slots=True)
class Outgoing:
    key: str
    """The same at every try, and for no other post."""
    room: str
    text: str
    agent: str | None = None
    """None for the machinery."""
    thread: str | None = None
    reply_to: str | None = None
    """The platform's id."""
    tried: Instant | None = None
    """When it was first tried, if this is not the first time. Some of it may have arrived."""
    after: str | None = None
    """The platform's id of the last message that is known to have been sent."""


class Host(Protocol):
    """Calls with no await between them are kept or lost together."""

    def receive(self, message: Incoming) -> None: ...

    def mark(self, name: str) -> str | None:
        """What `set_mark` last stored, in this run or an earlier one."""

    def set_mark(self, name: str, value: str) -> None: ...

    def set_online(self, online: bool) -> None: ...

    def report(self, subject: str, trouble: str | None) -> None:
        """The operator is alerted once, and told when the trouble is None again."""

    async def admit(self, account: str) -> None:
        """Count a login, first waiting if there have been too many, in any run."""


class Channel(Protocol):
    """Each method may raise Refused or Unreachable."""

    async def check(self) -> Sequence[str]:
        """Try the credentials, post nothing, and return what else the operator should mend."""

    async def listen(self, host: Host) -> None:
        """Hand over what was missed and then what comes, in order, until cancelled."""

    async def send(self, post: Outgoing) -> Sequence[str]:
        """Returns the platform's id of each part. It is never called twice at once."""
