"""Tools that reach others in the home: notes and gifts."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Annotated

from pydantic import BeforeValidator, Field

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.errors import BadInput
from habitat.money import ledger
from habitat.money.ledger import dollars
from habitat.records import messages, percepts
from habitat.records.life import is_alive
from habitat.settings import values
from habitat.sources import OPERATOR
from habitat.store.db import Txn

_MOST_PEERS_LISTED = 24


class Note(Arguments):
    to: str = Field(max_length=60, description='A peer\'s name, or "operator".')
    text: str = Field(min_length=1, max_length=4_000)


class Gift(Arguments):
    to: str = Field(max_length=60)
    usd: Annotated[float, BeforeValidator(lambda v: values.micro_usd(v) / 1e6)] = Field(gt=0)


def _living_peer(draft: Draft, name: str) -> Agent:
    peer = draft.agent.society.agent(name)
    if peer is draft.agent:
        raise BadInput("That is you.")
    if not peer.alive:
        raise BadInput(f"{peer.name} is dead.")
    return peer


def _note(draft: Draft, note: Note) -> str:
    is_to_operator = note.to.casefold().removeprefix("the ") == OPERATOR
    recipient = OPERATOR if is_to_operator else _living_peer(draft, note.to).name
    sender, source = draft.agent.name, draft.call_source
    draft.say(lambda txn: messages.send(txn, sender, recipient, note.text, [source]))
    return f"The note will reach {recipient}."


def _give(draft: Draft, gift: Gift) -> str:
    giver, peer, source = draft.agent.name, _living_peer(draft, gift.to), draft.call_source
    amount = round(gift.usd * 1e6)
    free = ledger.available(draft.agent.store, giver) - draft.promised_micro_usd
    if amount > free:
        raise BadInput(f"You have only {dollars(max(free, 0))} to give.")
    draft.promised_micro_usd += amount

    def transfer(txn: Txn) -> None:
        if not peer.alive or amount > ledger.available(txn, giver):
            why = "you no longer had that much" if peer.alive else "they had died"
            percepts.notify(txn, giver, f"Your gift to {peer.name} did not go: {why}.", [source])
            return
        ledger.move(txn, ledger.PostingKind.TRANSFER, giver, peer.name, amount, source)
        percepts.notify(txn, peer.name, f"{giver} gave you {dollars(amount)}.", [source])

    draft.effects.append(transfer)
    return f"{peer.name} will get {dollars(amount)}."


@cache
def _to_anyone() -> tuple[Tool, Tool]:
    note = "Write to another agent or the operator."
    give = "Give money to another agent."
    return (
        Tool.of("note", note, Effect.STAGED, Note, _note, forgiving=True, roomy=["to"]),
        Tool.of("give", give, Effect.STAGED, Gift, _give, sensitive=True, roomy=["to"], rare=True),
    )


@lru_cache(maxsize=256)
def _to(names: tuple[str, ...]) -> Sequence[Tool]:
    note, give = _to_anyone()
    note = note.choosing("to", [*names, OPERATOR])
    if not names:
        return (note,)
    return note, give.choosing("to", names)


def tools(agent: Agent) -> Sequence[Tool]:
    everyone = agent.society.agents
    if len(everyone) > _MOST_PEERS_LISTED + 1:
        return _to_anyone()
    living = [name for name in everyone if is_alive(agent.store, name)]
    granted = agent.settings.wake.tools
    # A provider's cache starts with the tools, so all get the same list, though it names them too.
    is_shared = (
        len(living) > 1 and not agent.engine().small and (granted is None or "note" in granted)
    )
    return _to(tuple(living if is_shared else (name for name in living if name != agent.name)))
