"""The pace of a chore that shares its thread with more pressing work."""

from actors.clock import Clock
from actors.time import Duration

_REST_PER_WORK = 100


class Pace:
    """It rests a hundred times as long as its last round took, within bounds."""

    def __init__(self, clock: Clock, shortest: Duration, longest: Duration) -> None:
        self._clock = clock
        self._shortest = shortest
        self._longest = longest
        self._began = clock.now()

    async def rest(self) -> None:
        earned = _REST_PER_WORK * (self._clock.now() - self._began)
        await self._clock.sleep(min(max(earned, self._shortest), self._longest))
        self._began = self._clock.now()
