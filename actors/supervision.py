"""A supervision tree in the manner of Erlang/OTP: restart with backoff, give up past a rate."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from actors.actor import Actor, Cell, Child
from actors.clock import Alarm, Clock
from actors.mailbox import Letter, MailboxFull
from actors.time import HOUR, MINUTE, SECOND, Duration, Instant


@dataclass(frozen=True, slots=True)
class RestartPolicy:
    limit: int = 5
    """Restarts of one child that are allowed within the window."""
    window: Duration = HOUR
    first_backoff: Duration = SECOND
    longest_backoff: Duration = 10 * MINUTE
    escalate: bool = True
    """Past the limit: stop every child and fail upward, or else leave just that child down."""

    def backoff(self, recent_crashes: int) -> Duration | None:
        if recent_crashes > self.limit:
            return None
        return min(self.first_backoff << (recent_crashes - 1), self.longest_backoff)


@dataclass(frozen=True, slots=True)
class Branch:
    name: str
    children: Sequence[Child | Branch]
    policy: RestartPolicy = RestartPolicy()


@dataclass(frozen=True, slots=True)
class Crash:
    name: str
    error: Exception
    restart_in: Duration | None
    """None when its supervisor has given up."""


@dataclass(frozen=True, slots=True)
class Setbacks:
    """The crashes of one actor or branch, since the tree was made."""

    count: int
    time: Instant
    last: Crash


class Tree:
    """Runs a branch of actors on a clock, and carries their mail."""

    def __init__(self, root: Branch, clock: Clock, report: Callable[[Crash], None]) -> None:
        self.clock = clock
        self.report = report
        self.cells: dict[str, Cell] = {}
        self.setbacks: dict[str, Setbacks] = {}
        self.failure: Crash | None = None
        """Set when the root has given up, which stops the clock."""
        self.supervisors: dict[str, _Supervisor] = {}
        self._root = _Supervisor(root, self, partial(self._root_failed, root.name))

    def start(self) -> None:
        self._root.start()

    def add(self, branch: str, child: Child | Branch) -> None:
        """Put a new child under a branch, and start it if that is running."""
        self.supervisors[branch].add(child)

    @property
    def is_up(self) -> bool:
        return self._root.up

    def nudge(self, name: str) -> None:
        """A nudge to an actor that is down or absent is dropped: its work is not in the mail."""
        if (cell := self.cells.get(name)) is not None:
            cell.nudge()

    def reconsider(self, names: Iterable[str]) -> None:
        for name in names:
            self.cells[name].reconsider()

    def running(self, name: str) -> Actor | None:
        """Return the actor of this name, unless it is down or absent."""
        cell = self.cells.get(name)
        return cell.actor if cell is not None and cell.up else None

    def send(self, name: str, message: object) -> None:
        """Raises MailboxFull."""
        self.cells[name].post(Letter(message))

    async def ask(self, names: Iterable[str], message: object, patience: Duration) -> None:
        """Send a request to each, and wait until all have acted on it, or for `patience`.

        One that is down, or whose mailbox is full, is not waited for.
        """
        cells = [self.cells[name] for name in names]
        if not (slow := [cell for cell in cells if cell.up and not await cell.answer_now(message)]):
            return
        nap = self.clock.nap(patience)
        waiting = 0

        def handled() -> None:
            nonlocal waiting
            waiting -= 1
            if waiting == 0:
                nap.end()

        for cell in slow:
            if cell.up:
                try:
                    cell.post(Letter(message, handled))
                except MailboxFull:
                    continue
                waiting += 1
        if waiting:
            await nap.wait()

    def _root_failed(self, name: str, error: Exception) -> None:
        self.failure = Crash(name, error, restart_in=None)
        self.clock.stop(drain=True)


class _Supervisor:
    def __init__(self, branch: Branch, tree: Tree, fail: Callable[[Exception], None]) -> None:
        self._policy = branch.policy
        self._tree = tree
        self._fail = fail
        self._crashes: dict[str, list[Instant]] = {}
        self._restarts: dict[str, Alarm] = {}
        self._children = {child.name: self._adopt(child) for child in branch.children}
        self.up = False
        tree.supervisors[branch.name] = self

    def add(self, child: Child | Branch) -> None:
        adopted = self._children[child.name] = self._adopt(child)
        if self.up:
            adopted.start()

    def start(self) -> None:
        self.up = True
        self._crashes.clear()
        for child in self._children.values():
            child.start()

    def stop(self) -> None:
        self.up = False
        for restart in self._restarts.values():
            restart.cancelled = True
        for child in self._children.values():
            child.stop()

    def _adopt(self, child: Child | Branch) -> Cell | _Supervisor:
        on_crash = partial(self._crashed, child.name)
        if isinstance(child, Branch):
            return _Supervisor(child, self._tree, on_crash)
        if child.name in self._tree.cells:
            raise ValueError(f"two actors are named {child.name!r}")
        cell = self._tree.cells[child.name] = Cell(child, self._tree.clock, on_crash)
        return cell

    def _crashed(self, name: str, error: Exception) -> None:
        clock, child = self._tree.clock, self._children[name]
        child.stop()
        now = clock.now()
        recent = [at for at in self._crashes.get(name, ()) if now - at < self._policy.window]
        self._crashes[name] = [*recent, now]
        backoff = self._policy.backoff(len(recent) + 1) if self.up else None
        crash, before = Crash(name, error, backoff), self._tree.setbacks.get(name)
        self._tree.setbacks[name] = Setbacks(before.count + 1 if before else 1, now, crash)
        self._tree.report(crash)
        if backoff is not None:

            async def restart() -> None:
                if self.up:
                    child.start()

            self._restarts[name] = clock.at(now + backoff, name, restart)
        elif self.up and self._policy.escalate:
            self.stop()
            self._fail(error)
