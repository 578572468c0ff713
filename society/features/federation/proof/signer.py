"""An agent's part in the Web of Trust: its routine, its tool, and what it is told."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from pydantic import Field

from actors.time import Instant
from habitat import sources
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.job import Job, JobRun
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.agent.triggers import birth_of, every
from habitat.errors import BadInput
from habitat.records import journal
from habitat.store.db import Txn
from habitat.store.state import Slot
from society.features.federation import remote_agents
from society.features.federation.proof import vouching
from society.features.federation.settings import PROOF

_ENTRIES_LOOKED_AT = 100
_SIGNED_AT_ONCE = 12
_LAST_ROUND = Slot[Instant]("signed peers", int, 0)


def _sign_for_peers(txn: Txn, run: JobRun) -> str:
    """Sign the journals of the peers that the agent has read since the last round."""
    agent, signed = run.agent, 0
    read = _peers_read(txn, agent.name, since=run.since or birth_of(agent))
    for peer, seen in list(read.items())[:_SIGNED_AT_ONCE]:
        with suppress(BadInput):
            vouching.sign(txn, agent, vouching.head_of(agent, peer), [seen], chosen=False)
            signed += 1
    return f"signed for {signed}"


def _peers_read(txn: Txn, agent: str, since: Instant) -> dict[str, str]:
    """Return each peer with an entry of theirs that was read, the most recent first."""
    read = dict[str, str]()
    for entry in reversed(journal.tail(txn, agent, _ENTRIES_LOOKED_AT)):
        for source in entry.sources if entry.time >= since else ():
            near = sources.parse_entry_id(source)
            if author := near[0] if near else remote_agents.author_of(txn, source):
                read.setdefault(author, source)
    return read


JOB = Job(
    "notary",
    every(lambda agent: agent.settings[PROOF].every, cursor=_LAST_ROUND),
    _sign_for_peers,
    serves=lambda agent: agent.settings[PROOF].enabled and agent.settings[PROOF].routine,
)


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
