"""A bounded mailbox. It carries requests, never anything that has to last."""

from collections.abc import Callable
from typing import NamedTuple


class MailboxFull(Exception):
    """The receiver is behind. Senders are told at once, and never wait."""


class Letter(NamedTuple):
    message: object
    on_handled: Callable[[], None] | None = None


class Mailbox:
    __slots__ = ("capacity", "letters")

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.letters: list[Letter] = []

    def __len__(self) -> int:
        return len(self.letters)

    def put(self, letter: Letter) -> None:
        if len(self.letters) >= self.capacity:
            raise MailboxFull(f"it already holds {self.capacity} letters")
        self.letters.append(letter)

    def take_all(self) -> list[Letter]:
        letters, self.letters = self.letters, []
        return letters
