"""An agent's part in the Web of Trust: its routine, its tool, and what it is told."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

from pydantic import Field

from actors.time import Instant
from habitat import sources
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.support import Support
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.errors import BadInput
from habitat.records import journal, pulses
from habitat.records.life import LIFE
from habitat.store.db import Txn
from habitat.store.state import Slot
from society.features.federation.bridge import afar
from society.features.federation.proof import vouching
from society.features.federation.settings import PROOF

_ENTRIES_LOOKED_AT = 100
_SIGNED_AT_ONCE = 12
_LAST_ROUND = Slot[Instant]("signed peers", int, 0)


class Notary(Support):
    """It calls no model. It signs for the peers that its agent has read since the last round."""

    role = "notary"

    @classmethod
    def serves(cls, agent: Agent) -> bool:
        return agent.settings[PROOF].enabled and agent.settings[PROOF].routine

    def due(self) -> Instant | None:
        return self.agent.may_think_at(self._last_round() + self.agent.settings[PROOF].every)

    async def act(self, requests: Sequence[object]) -> None:
        self.agent.store.transact(self._round)

    def _last_round(self) -> Instant:
        store, name = self.agent.store, self.agent.name
        return _LAST_ROUND.get(store, name) or LIFE.get(store, name).born or 0

    def _round(self, txn: Txn) -> None:
        agent, signed = self.agent, 0
        for peer, seen in list(self._peers_read(txn).items())[:_SIGNED_AT_ONCE]:
            with suppress(BadInput):
                vouching.sign(txn, agent, vouching.head_of(agent, peer), [seen], chosen=False)
                signed += 1
        _LAST_ROUND.set(txn, agent.name, txn.time)
        pulses.beat(txn, agent.name, self.role, f"signed for {signed}")

    def _peers_read(self, txn: Txn) -> dict[str, str]:
        """Each with an entry of theirs that was read, the most recent first."""
        since, read = self._last_round(), dict[str, str]()
        for entry in reversed(journal.tail(txn, self.agent.name, _ENTRIES_LOOKED_AT)):
            for source in entry.sources if entry.time >= since else ():
                near = sources.parse_entry_id(source)
                if author := near[0] if near else afar.author_of(txn, source):
                    read.setdefault(author, source)
        return read


class Vouching(Arguments):
    peer: str = Field(max_length=100)


def _vouch(draft: Draft, wish: Vouching) -> str:
    agent, grounds = draft.agent, [draft.call_source]
    head = vouching.head_of(agent, wish.peer)

    def sign(txn: Txn) -> None:
        if head.number > vouching.last_signed(txn, agent.name, head.subject):
            vouching.sign(txn, agent, head, grounds, chosen=True)

    draft.effects.append(sign)
    return f"You will sign the journal of {wish.peer}, as far as entry {head.number}."


@cache
def _tool() -> Tool:
    does = "Sign a peer's journal, to say that you know them as one continuing being."
    return Tool.of("vouch", does, Effect.STAGED, Vouching, _vouch, sensitive=True)


def tools(agent: Agent) -> Iterator[Tool]:
    if agent.settings[PROOF].enabled:
        yield _tool()


def _standing(draft: Draft) -> Content | None:
    if not draft.agent.settings[PROOF].enabled:
        return None
    signers = vouching.count_signers(draft.agent.store, draft.agent.name)
    who = {0: "No peer has yet", 1: "One peer has"}.get(signers, f"{signers} peers have")
    return Content("Your proof of life", [Line(f"{who} signed your journal.")], signers)


SECTION = Section("proof", Place.FRESH, 3, _standing)
