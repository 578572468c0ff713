"""Bearing a child, for a tool or for a world: its name, its money and what it inherits."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from habitat.agent.context import OVERRIDES, Agent
from habitat.errors import BadInput
from habitat.feature import features_of
from habitat.home import roster
from habitat.home.roster import AtBirth as AtBirth
from habitat.money import ledger
from habitat.money.ledger import dollars
from habitat.records import documents, events, messages, percepts
from habitat.records.life import DESCENT, ROSTER, Descent
from habitat.settings.load import fold
from habitat.settings.schema import MAX_AGENTS
from habitat.sources import OPERATOR, is_outside
from habitat.store.db import Db, Txn
from habitat.store.state import EVERYONE

_FILES = {"self": (documents.SOUL, documents.IDENTITY), "policy": (documents.POLICY,)}
_LONGEST_STEM = 33
"""With a dash and six digits, it is as long as a name may be."""


class Refused(BadInput):
    """No child can be born now. Nothing has been written."""


class HandsDownMemories(NamedTuple):
    """A feature provides one. It is given the parent, the child and the ids chosen, if any were."""

    run: Callable[[Txn, Agent, Agent, Sequence[int] | None], object]


def endowment_of(db: Db, parent: Agent, offered: int | None = None) -> int:
    """Return what the operator has fixed, else what is offered, else half of the parent's money."""
    if (fixed := parent.settings.births.endowment) is not None:
        return fixed
    return ledger.available(db, parent.name) // 2 if offered is None else offered


def lack_of_room(parent: Agent, unborn: int = 0) -> str | None:
    """Return the obstacle that no money would lift, if so many are born first."""
    everyone, ceiling = parent.society.agents, parent.society.config.file.births.ceiling
    if not ceiling:
        return "No child can be born here: the operator has not granted births."
    if not parent.alive:
        return "The dead have no children."
    if sum(each.alive for each in everyone.values()) + unborn >= ceiling:
        return f"There is no room for a child: at most {ceiling:,} may be alive."
    if len(everyone) + unborn >= MAX_AGENTS:
        return f"There is no room for a child: {MAX_AGENTS:,} have lived here."
    return None


def obstacle(db: Db, parent: Agent, endowment: int | None = None) -> str | None:
    """Return why the agent cannot have a child now, in words for it, or None if it can."""
    if why := lack_of_room(parent):
        return why
    amount, free = endowment_of(db, parent, endowment), ledger.available(db, parent.name)
    if amount <= 0:
        return "A child needs money to live on."
    if amount > free:
        return f"A child would take {dollars(amount)}, and you have {dollars(free)}."
    return None


def bear(
    txn: Txn,
    parent: Agent,
    endowment: int | None = None,
    letter: str = "",
    sources: Sequence[str] = (),
    memories: Sequence[int] | None = None,
) -> Agent:
    """Add a child to the society, with money from its parent. Raises Refused.

    `sources` are what the act and the letter rest on, such as the parent's call.
    """
    if why := obstacle(txn, parent, endowment):
        raise Refused(why)
    name, amount = _name_for_child(txn, parent), endowment_of(txn, parent, endowment)
    DESCENT.set(txn, name, Descent(parent.name, DESCENT.get(txn, parent.name).generation + 1))
    ROSTER.set(txn, EVERYONE, (*ROSTER.get(txn), name))
    parent.society.take_in_births(txn)
    child = parent.society.agents[name]
    child.override(txn, OVERRIDES.get(txn, parent.name))
    roster.begin_child(txn, child)
    ledger.move(txn, ledger.PostingKind.TRANSFER, parent.name, name, amount, f"birth of {name}")
    inherits = parent.settings.births.inherits
    for path in (path for part, paths in _FILES.items() if part in inherits for path in paths):
        _copy(txn, parent.name, name, path)
    roster.write_first_files(txn, child, [])
    if "letter" in inherits and letter.strip():
        messages.send(txn, parent.name, name, letter.strip(), sources)
    if "memories" in inherits:
        for hook in features_of(parent.society).provided(HandsDownMemories):
            hook.run(txn, parent, child, memories)
    _tell(txn, parent, child, dollars(amount), sources)
    roster.announce(txn, child, parent)
    return child


def _name_for_child(db: Db, parent: Agent) -> str:
    """Ada's line is Ada-1, Ada-2 and so on, in order of birth, so that names stay short."""
    founder = parent.name
    while (elder := DESCENT.get(db, founder).parent) is not None:
        founder = elder
    taken = {*map(fold, ROSTER.get(db)), *parent.society.config.groups}
    names = (f"{founder[:_LONGEST_STEM]}-{number}" for number in count(1))
    return next(name for name in names if fold(name) not in taken)


def _copy(txn: Txn, parent: str, child: str, path: str) -> None:
    """A copy cites its original, so `why` and distrust lead back through the parent.

    The operator's last version comes first, so that the operator's rules stay the operator's.
    """
    last = "SELECT id, text, origin FROM documents WHERE agent = ?1 AND path = ?2"
    for whose in (f"origin = '{OPERATOR}'", "TRUE"):
        if row := txn.row(f"{last} AND {whose} ORDER BY version DESC LIMIT 1", parent, path):
            number, text, origin = row
            origin = origin if origin == OPERATOR or is_outside(origin) else parent
            documents.write(txn, child, path, text, origin, [f"document:{number}"])


def _tell(txn: Txn, parent: Agent, child: Agent, money: str, sources: Sequence[str]) -> None:
    told = f"{child.name} is born of {parent.name}, with {money}."
    events.record(txn, "birth", told, child.name, sources=sources)
    told = f"You are {child.name}, newly born of {parent.name}, who gave you {money}."
    if "self" in parent.settings.births.inherits:
        told += " Your SOUL and IDENTITY began as copies of your parent's."
    percepts.notify(txn, child.name, told)
    percepts.notify(txn, parent.name, f"Your child {child.name} was born, and took {money}.")
