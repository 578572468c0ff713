"""Switching off one kind of request that a model keeps rejecting or failing, and no other.

The waits are on the society's clock, so a virtual run goes on. Like an outage, this is kept in
memory: an operator who restarts the daemon has usually just mended something.
"""

from collections import Counter
from typing import NamedTuple

from actors.time import MINUTE, Instant
from habitat.model.protocol import Request

IN_A_ROW = 5
_FIRST_WAIT, _LONGEST_WAIT = MINUTE, 30 * MINUTE


class RequestKind(NamedTuple):
    model: str
    name: str


class Off(NamedTuple):
    why: str
    until: Instant


def wakes_of(model: str, agent: str) -> RequestKind:
    return RequestKind(model, f"{agent}'s wakes")


def kind_of(model: str, agent: str, request: Request) -> RequestKind:
    """Return a request's kind: an agent's wakes, whose tools are its own, or else its purpose."""
    return (
        wakes_of(model, agent)
        if request.tools
        else RequestKind(model, f"{request.purpose} requests")
    )


class Rejections:
    def __init__(self) -> None:
        self._in_a_row: Counter[RequestKind] = Counter()
        self._off: dict[RequestKind, Off] = {}

    def off(self, kind: RequestKind, now: Instant) -> Off | None:
        """Return why a kind is switched off, or None if it is on or due another try."""
        off = self._off.get(kind)
        return off if off and now < off.until <= now + _LONGEST_WAIT else None

    def rejected(self, kind: RequestKind, said: str, now: Instant) -> None:
        self._in_a_row[kind] += 1
        if self._in_a_row[kind] >= IN_A_ROW:
            self._switch_off(kind, f"keeps rejecting {kind.name}. It said: {said}", now)

    def keeps_failing(self, kind: RequestKind, said: str, now: Instant) -> None:
        """Switch a failing kind off. Calls that were in flight together count once."""
        if not self.off(kind, now):
            self._in_a_row[kind] = max(self._in_a_row[kind] + 1, IN_A_ROW)
            self._switch_off(kind, f"keeps failing {kind.name}. It said: {said}", now)

    def taken(self, kind: RequestKind) -> None:
        if self._in_a_row.pop(kind, None):
            self._off.pop(kind, None)

    def _switch_off(self, kind: RequestKind, why: str, now: Instant) -> None:
        wait = min(_FIRST_WAIT << min(self._in_a_row[kind] - IN_A_ROW, 10), _LONGEST_WAIT)
        self._off[kind] = Off(f"{kind.model} {why}", now + wait)
