"""A bounded mailbox. It carries requests, never anything that has to last."""

from collections.abc import Callable
from dataclasses import dataclass


class MailboxFull(Exception):
    """The receiver is behind. Senders are told at once, and never wait."""


@dataclass(frozen=True, slots=True)
class Letter:
    message: object
    on_handled: Callable[[], None] | None = None


class Mailbox:
    __slots__ = ("_letters", "capacity")

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._letters: list[Letter] = []

    def __len__(self) -> int:
        return len(self._letters)

    def put(self, letter: Letter) -> None:
        if len(self._letters) >= self.capacity:
            raise MailboxFull(f"it already holds {self.capacity} letters")
        self._letters.append(letter)

    def take_all(self) -> list[Letter]:
        letters, self._letters = self._letters, []
        return letters
