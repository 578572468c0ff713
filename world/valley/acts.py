"""Every act by name, and how one is tried: the fee is paid first, whatever comes of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from world.errors import Refused
from world.protocol import REFUSED, RESULT, Act
from world.valley import keeping, quests, trade
from world.valley.orders import Deed, Order, Visit, named

ACTS: Mapping[str, Callable[[Visit, Order], Deed]] = {
    "travel": keeping.travel,
    "harvest": keeping.harvest,
    "collect": keeping.collect,
    "feed": keeping.feed,
    "stop": keeping.stop,
    "raid": keeping.raid,
    "buy": trade.buy,
    "sell": trade.sell,
    "take": trade.take,
    "accept": quests.accept,
    "complete": quests.complete,
}
DETAILS: Mapping[str, Sequence[str]] = {
    "harvest": ("creature",),
    "collect": ("creature",),
    "feed": ("creature", "item", "count"),
    "stop": ("creature",),
    "raid": ("creature", "keeper"),
    "buy": ("item", "count"),
    "sell": ("item", "count", "usd"),
    "take": ("offer",),
}
"""What each takes besides `room`, which is the goal of a travel and the place of any other."""


def read(type: str, data: object) -> tuple[str, Order]:
    """The kind of act and its order. A detail that the act has no use for is refused."""
    kind, order = named("act", type.strip(), ACTS), Order.of(data)
    taken = (*DETAILS.get(kind, ()), "room")
    for key in Order.model_fields:
        # Some models fill in every field, with a zero where they mean nothing.
        if key in order.model_fields_set and key not in taken and getattr(order, key) != 0:
            raise Refused(f"{kind} takes no `{key}`, only: {', '.join(taken)}.")
    return kind, order


def perform(visit: Visit, acts: Iterable[Act]) -> None:
    """In order, up to the first that is refused, on which the rest may have counted."""
    land, name, pending = visit.land, visit.keeper.name, list(acts)
    fee = land.scene.money(land.scene.rules.fee)
    visit.keeper.refusal = None
    while pending:
        act = pending.pop(0)
        try:
            kind, order = read(act.type, act.data)
            if kind != "travel" and order.room is not None:
                visit.must_be_in(order.room)
            visit.must_afford(fee)
            visit.pay(fee, kind)
            land.tell(RESULT, ACTS[kind](visit, order)(), name)
        except Refused as refusal:
            visit.keeper.refusal = str(refusal)
            rest = " The steps after it were not tried." if pending else ""
            land.tell(REFUSED, f"{act.type[:20]!r} failed. {refusal}{rest}", name)
            return


def is_possible(visit: Visit, kind: str, **details: object) -> bool:
    try:
        ACTS[kind](visit, Order.of(details))
    except Refused:
        return False
    return True
