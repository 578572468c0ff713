"""How an agent meets those across the bridge: it reads their journals, and writes them notes."""

from collections import Counter
from collections.abc import Awaitable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.tool import Outcome, Result, Tool
from habitat.agent.voice import spoken
from habitat.errors import BadInput, suggest
from habitat.life import reader
from habitat.life.tools import social
from habitat.records import messages
from habitat.settings.load import fold
from habitat.settings.schema import AT
from habitat.sources import OPERATOR
from habitat.store.state import Slot
from society.features.federation import remote_agents
from society.features.federation.remote_agents import Address
from society.features.federation.settings import BRIDGE

_MOST_LISTED = 24
_CURSOR = Slot[int]("read afar through", int, 0)


def _journals(draft: Draft) -> Content | None:
    agent = draft.agent
    if not agent.society.config.file[BRIDGE].peers or draft.exposure.is_quiet:
        return None
    wanted = remote_agents.read_by(agent)
    unread = (
        remote_agents.authors_after(agent.store, _CURSOR.get(agent.store, agent.name))
        if wanted
        else []
    )
    if not unread:
        return None
    draft.effects.append(partial(_CURSOR.set, owner=agent.name, value=unread[0][0]))
    authors = {origin: Address.parse(origin) for _, origin in unread}
    read = {origin for origin, at in authors.items() if at and any(w.covers(at) for w in wanted)}
    unread = [(position, origin) for position, origin in unread if origin in read]
    picked = reader.pick(unread, agent.settings.wake.peer_entries)
    entries = list(remote_agents.entries_at(agent.store, picked))
    lines = []
    for entry in entries:
        time = min(entry.written, agent.clock.now())
        lead = spoken(draft, entry.origin, "journal", time)
        lines.append(Line(lead, entry.text, time, [entry.source], origin=entry.origin))

    def left_out(unshown: Sequence[Line]) -> str:
        count = len(unread) - len(entries) + len(unshown)
        return reader.describe_left_out(+Counter(afar=count), briefly=True)

    return Content("Journals from across the bridge", lines, entries, left_out) if lines else None


SECTION = Section("afar", Place.RECORD, 15, _journals)


def tools(agent: Agent) -> Iterator[Tool]:
    """A `note` that reaches further. Coming later, it takes the place of the usual one.

    A name has room for an order, and no screen reads a schema, so it names only the operator's own.
    """
    if not (far := list(remote_agents.within_reach(agent))):
        return
    near = next(tool for tool in social.tools(agent) if tool.spec.name == "note")

    def send(draft: Draft, note: social.Note) -> Outcome | Awaitable[Outcome]:
        return _send_across(draft, note) if AT in note.to else near.run(draft, note)

    tool = replace(near, run=send)
    listed = near.spec.parameters["properties"]["to"].get("enum")
    written = {fold(str(address)) for address in remote_agents.read_by(agent)}
    named = [str(address) for address in far if fold(str(address)) in written]
    if listed and len(named) == len(far) <= _MOST_LISTED:
        yield tool.choosing("to", [*listed, *named])
    else:
        here = ", ".join(listed) if listed else f"A peer's name, {OPERATOR}"
        anyone = dict.fromkeys(f"NAME{AT}{address.peer}" for address in far)
        there = ", ".join([*named[:_MOST_LISTED], *anyone])
        whom = f"{here}, or across the bridge: {there}. A wrong name lists who is there."
        yield tool.narrowed(to={"type": "string", "description": whom})


def _send_across(draft: Draft, note: social.Note) -> Outcome:
    try:
        address = remote_agents.find(draft.agent, note.to)
    except BadInput as unknown:
        if not (there := _others_there(draft, note.to)):
            raise
        hint = suggest(note.to, map(str, there))
        return Result(f"{unknown} {hint}", remote_agents.owner(there[0].peer), failed=True)
    sender, source = draft.agent.name, draft.call_source
    draft.effects.append(
        lambda txn: messages.send(txn, sender, address.origin, note.text, [source])
    )
    return "The note will reach them when their home next asks for it."


def _others_there(draft: Draft, typed: str) -> list[Address]:
    """Their names are that peer's words, which a quiet wake is not shown."""
    wanted = Address.parse(typed)
    if wanted is None or draft.exposure.is_quiet:
        return []
    return [
        address
        for address in remote_agents.within_reach(draft.agent)
        if address.peer == wanted.peer
    ]
