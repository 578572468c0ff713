"""A time that follows the machine's, but only as far as its boot clock bears it out.

The boot clock counts on through a suspension, and nobody can set it.
"""

from collections.abc import Callable

from actors.time import MINUTE, SECOND, Duration, Instant

LONGEST_STEP = MINUTE
"""A clock that is put forward by no more than this is being kept right."""
_LONGEST_STEP_BACK = SECOND
_SLOWER_BY_ONE_IN = 20


class Steady:
    """After a jump forward it goes on as before. After a jump back it goes on a little slower,
    until the machine's time has caught up."""

    def __init__(
        self,
        machine: Callable[[], Instant],
        uptime: Callable[[], Duration],
        booted: Instant | None = None,
        not_before: Instant = 0,
    ) -> None:
        """`booted` is that of an earlier one, if the machine has not been started anew since."""
        self._machine, self._uptime = machine, uptime
        up = uptime()
        self.booted = None if booted is None else max(booted, not_before - up)
        """When the machine started, by this time. None until the machine tells a likely one."""
        self._agreed = not_before, up
        self.now()

    def now(self) -> Instant:
        up, said, booted = self._uptime(), self._machine(), self.booted
        if booted is not None and said > booted + up + LONGEST_STEP:
            self._agreed = booted + up, up
            return booted + up
        then, up_then = self._agreed
        least = then + (up - up_then) - (up - up_then) // _SLOWER_BY_ONE_IN
        if said < least - _LONGEST_STEP_BACK:
            return least
        if booted is None or said - up > booted:
            self.booted = said - up
        self._agreed = max(said, then), up
        return said

    def gap(self) -> Duration:
        """How far the machine's time is ahead of this one."""
        return self._machine() - self.now()

    def believe(self) -> None:
        """Take a jump forward as true."""
        self.booted = None
        self.now()
