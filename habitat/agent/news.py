"""A section that shows the percepts of one kind, and takes those that fit as read."""

from collections.abc import Callable, Sequence

from actors.time import Instant
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line, Place, Section
from habitat.records import messages, percepts
from habitat.store.db import Txn

_PERCEPTS_AT_ONCE = 20


def percept_section(
    name: str,
    place: Place,
    share: int,
    kind: str,
    heading: str,
    line: Callable[[Draft, percepts.Percept], tuple[str, str | None]],
    *,
    precedence: int = 0,
) -> Section:
    """The newest percepts of a kind. Those that do not fit wait for the next wake."""

    def gather(draft: Draft) -> Content | None:
        store, agent = draft.agent.store, draft.agent.name
        waiting = percepts.waiting(store, agent, kind, _PERCEPTS_AT_ONCE)
        if draft.exposure.is_quiet:  # Here, as making a line may keep its pages.
            waiting = [p for p in waiting if not draft.exposure.hides(p.origin, p.sources)]
        if not waiting:
            return None
        beyond = percepts.count_waiting(store, agent, kind) - len(waiting)

        def left_out(unshown: Sequence[Line]) -> str:
            count = beyond + len(unshown)
            return f"({count} more wait for your next wake.)" if count else ""

        lines = [
            Line(*line(draft, p), _order(p), p.sources, _taking(p.id), p.origin) for p in waiting
        ]
        return Content(heading, lines, waiting, left_out)

    return Section(name, place, share, gather, precedence=precedence, awaits=kind)


def _order(percept: percepts.Percept) -> Instant:
    """On the virtual clock many messages share an instant, so their numbers order them."""
    return percept.time + sum(messages.cited(percept.sources[:1]))


def _taking(percept: int) -> Callable[[Txn], None]:
    return lambda txn: percepts.take(txn, percept)


def as_item(_: Draft, percept: percepts.Percept) -> tuple[str, str | None]:
    return f"- {percept.text}", None
