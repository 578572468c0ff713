"""An actor, and the cell that keeps one running: an alarm, a mailbox, and a task while it acts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from actors.clock import Alarm, Clock
from actors.mailbox import Letter, Mailbox
from actors.time import Instant


class Actor(Protocol):
    def due(self) -> Instant | None:
        """When to act next, unasked. Asked again after every act and every nudge."""

    async def act(self, requests: Sequence[object]) -> None:
        """Called when due or when there are requests, and never twice at once."""


@dataclass(frozen=True, slots=True)
class Child:
    """How to make an actor, at the start and after each crash."""

    name: str
    make: Callable[[], Actor]
    mailbox_size: int = 16
    serves_others: bool = False
    """Keeps acting on its own time while the clock drains, as open work may be waiting on it."""
    never_waits: bool = False
    """So whoever asks something of it may run its turn, which saves a task."""


class Cell:
    __slots__ = (
        "_actor", "_alarm", "_child", "_clock", "_on_crash", "acting", "mailbox", "turns", "up",
    )  # fmt: skip

    def __init__(self, child: Child, clock: Clock, on_crash: Callable[[Exception], None]) -> None:
        self._child = child
        self._clock = clock
        self._on_crash = on_crash
        self._actor: Actor | None = None
        self._alarm: Alarm | None = None
        self.acting = False
        self.mailbox = Mailbox(child.mailbox_size)
        self.turns = 0
        self.up = False

    def start(self) -> None:
        self.up = True
        self.nudge()

    def stop(self) -> None:
        """An open act may finish: it may have been paid for. Whoever waits on mail is let go."""
        self.up = False
        self._actor = None
        self._arm(None)
        _release(self.mailbox.take_all())

    def nudge(self) -> None:
        """Have the actor look again at when it is due."""
        if self.up and not self.acting:
            self._arm(self._clock.now())

    def reconsider(self) -> None:
        """A nudge that looks at once, and costs no turn if nothing is due. Not in a transaction."""
        if self._actor is None or self.acting or self.mailbox.letters:
            self.nudge()
            return
        try:
            if (due := self._actor.due()) is not None or self._alarm is not None:
                self._arm(due)
        except Exception as error:
            self._on_crash(error)

    @property
    def actor(self) -> Actor:
        """The actor, which is made when it is first needed after a start."""
        self._actor = self._actor or self._child.make()
        return self._actor

    def post(self, letter: Letter) -> None:
        self.mailbox.put(letter)
        self.nudge()

    async def answer_now(self, message: object) -> bool:
        """Run its turn in the caller's task, if that cannot hold the caller up."""
        if self.acting or self.mailbox.letters or not self._child.never_waits:
            return False
        await self._turn([message])
        return True

    def _arm(self, when: Instant | None) -> None:
        if (alarm := self._alarm) is not None:
            if alarm.when == when and not alarm.cancelled:
                return
            alarm.cancelled = True
        self._alarm = None if when is None else self._clock.at(when, self._child.name, self._turn)

    async def _turn(self, requests: Sequence[object] = ()) -> None:
        if self.acting or not self.up:  # Its alarm had already rung when that changed.
            return
        self.acting = True
        self.turns += 1
        if letters := self.mailbox.take_all():
            requests = [letter.message for letter in letters]
        try:
            due = await self._act_if_needed(requests)
        except Exception as error:
            self._on_crash(error)
            due = None
        finally:
            self.acting = False
            _release(letters)
        if self.up:
            self._arm(self._clock.now() if self.mailbox.letters or self._actor is None else due)

    async def _act_if_needed(self, requests: Sequence[object]) -> Instant | None:
        actor = self._actor or self.actor
        if not requests:
            due = actor.due()
            if due is None or due > self._clock.now():
                return due
            if self._clock.draining and not self._child.serves_others:
                return None
        await actor.act(requests)
        return actor.due()


def _release(letters: list[Letter]) -> None:
    for letter in letters:
        if letter.on_handled is not None:
            letter.on_handled()
