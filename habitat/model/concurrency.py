"""How many calls to send at once to a server that has not said how many it takes.

vLLM and gateways serve many together. Ollama and llama.cpp queue what they cannot serve, and a
call that times out in their queue is booked as unknown. Only the replies' times tell them apart.
"""

from collections.abc import Hashable

from actors.time import Duration

FIRST = 4
_SLOWER = 1.5


class GrowingLimit:
    """It moves by one with each reply, so that no single long or short call misleads it.

    A call's `place` is the number in flight when it was sent, itself included.
    """

    def __init__(self, most: int) -> None:
        self.now = min(FIRST, most)
        self._most = most
        self._usual: dict[Hashable, Duration] = {}
        """How long each kind of call takes while few are in flight."""

    def answered(self, kind: Hashable, place: int, took: Duration, timeout: Duration) -> None:
        usual = self._usual.get(kind)
        if place <= FIRST and (usual is None or self._is_telling(place, took, usual)):
            self._usual[kind] = took if usual is None else usual + (took - usual) // 4
        if took > timeout // 2:
            self.overloaded(place)
        elif took > timeout // 4 or (usual is not None and took > _SLOWER * usual):
            self.now -= self.now > FIRST
        elif usual is not None and self.now < min(_SLOWER * place, self._most):
            self.now += 1

    def overloaded(self, place: int) -> None:
        """Calls that were in flight together halve it once."""
        self.now = min(self.now, max(place // 2, 1))

    def _is_telling(self, place: int, took: Duration, usual: Duration) -> bool:
        """A later call may have queued. It counts if it was quick, or if nothing has grown yet."""
        return place <= 2 or took < usual or self.now <= FIRST
