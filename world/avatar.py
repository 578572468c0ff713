"""One player's way into a world: all that a client of the HTTP protocol can do."""

from typing import Any, NamedTuple, Protocol

from actors.time import Duration, Instant


class Message(NamedTuple):
    number: int
    at: Instant
    player: str
    text: str


class Avatar(Protocol):
    """Each method may raise Refused or Halted."""

    @property
    def id(self) -> str: ...

    @property
    def manual(self) -> str: ...

    async def observe(self) -> dict[str, Any]: ...

    async def input(self, type: str, data: object) -> dict[str, Any]:
        """Act, and observe two ticks later."""

    async def chat(self, content: str) -> Message: ...

    async def messages(self, after: Instant | None, limit: int) -> list[Message]:
        """The newest that were said in a later second than `after`, oldest first."""

    async def wait(self, duration: Duration) -> None: ...

    async def image(self) -> bytes:
        """A PNG."""
