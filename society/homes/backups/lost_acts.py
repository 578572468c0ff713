"""Outside acts that a history has forgotten, by a restore or a fork. To repeat one takes a yes.

A model words the same act differently each time. So while it lives through the lost days again,
every call of a tool that was used in them waits; after that, only the very same call does.
"""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from actors.time import DAY, Duration, Instant
from habitat import registry
from habitat.agent.draft import Draft
from habitat.agent.outside_tools import is_outside_tool
from habitat.agent.tool import Result, Step
from habitat.approvals import acts
from habitat.errors import BadInput
from habitat.home.hooks import ActsOutside
from habitat.memory import words
from habitat.model.replies import InvalidReply, parse_object
from habitat.records.life import ROSTER
from habitat.settings.load import Config
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

_POST = "post"
_ANY = "*"
_MADE = """
SELECT time, agent, tool, arguments FROM actions
WHERE (instr(tool, '__') AND (origin GLOB 'mcp:*' OR coalesce(outcome, 'cut_short') = 'cut_short'))
    OR (tool = 'post' AND outcome = 'ok' AND ?)
"""
_APPROVED = """
SELECT text FROM petitions WHERE agent = ? AND subject = ? AND ended > ?
    AND outcome IN ('yes', 'always')
"""
_WHY = "It may have been done already, in days that this history has lost."


class LostActs(NamedTuple):
    """Of one agent."""

    tools: tuple[str, ...] = ()
    until: Instant = 0
    calls: tuple[str, ...] = ()
    """Their digests."""
    txn: int = 0
    """Only a yes that came after this transaction counts."""


class KnownActs(NamedTuple):
    """What the later of two stores knows."""

    made: Counter[tuple[Instant, str, str, str]]
    lost_before: Mapping[str, LostActs]
    time: Instant


LOST = Slot[LostActs]("lost acts", LostActs, LostActs())


def record_of(db: Db, config: Config) -> KnownActs:
    made = db.execute(_MADE, any(each.posts(config) for each in _outside()))
    return KnownActs(
        Counter((time, agent, tool, _digest(tool, text)) for time, agent, tool, text in made),
        {name: lost for name in ROSTER.get(db) if (lost := LOST.get(db, name)) != LostActs()},
        db.last_time() or 0,
    )


def between(db: Db, config: Config, later: KnownActs | None, unseen: Duration) -> dict[str, Any]:
    """What `db` lacks, for `take_in`. With no record, any outside tool may have been used."""
    if later is None:
        granted = (
            name
            for name, settings in config.agents.items()
            if any(each.has_tools(settings) for each in _outside())
        )
        return {name: {"tools": [_ANY], "calls": [], "lasts": max(unseen, DAY)} for name in granted}
    own = record_of(db, config)
    tools: dict[str, set[str]] = {}
    calls: dict[str, set[str]] = {}
    lasts = max(later.time - own.time, DAY)
    for _, agent, tool, digest in later.made - own.made:
        calls.setdefault(agent, set()).add(digest)
        tools.setdefault(agent, set()).update({tool} - {_POST})
    for agent, lost in later.lost_before.items():
        if lost != own.lost_before.get(agent):
            calls.setdefault(agent, set()).update(lost.calls)
            tools.setdefault(agent, set()).update(lost.tools)
            lasts = max(lasts, lost.until - own.time)
    return {
        agent: {"tools": sorted(tools[agent]), "calls": sorted(calls[agent]), "lasts": lasts}
        for agent in sorted(calls)
    }


def take_in(txn: Txn, found: Mapping[str, Any]) -> None:
    for agent, lost in found.items():
        earlier = LOST.get(txn, agent)
        tools = {*lost["tools"], *(earlier.tools if earlier.until > txn.time else ())}
        calls = tuple(sorted({*lost["calls"], *earlier.calls}))
        until = max(txn.time + lost["lasts"], earlier.until)
        LOST.set(txn, agent, LostActs(tuple(sorted(tools)), until, calls, txn.number))


async def guard(draft: Draft, step: Step) -> Result | None:
    agent, tool = draft.agent, step.call.name
    if not (tool == _POST or is_outside_tool(tool)):
        return None
    lost, store = LOST.get(agent.store, agent.name), agent.store
    if not lost.txn:
        return None
    since = "SELECT 1 FROM permits WHERE agent = ? AND subject = ? AND standing AND txn > ?"
    is_freed = store.value(f"{since} AND ended IS NULL", agent.name, tool, lost.txn)
    is_listed = tool in lost.tools or (_ANY in lost.tools and tool != _POST)
    is_relived = is_listed and agent.society.clock.now() < lost.until and not is_freed
    if not (is_relived or _is_a_repeat(store, agent.name, lost, step)):
        return None
    try:
        return Result(f"{_WHY} {acts.hold(draft, step, _WHY)}")
    except BadInput as refusal:
        return Result(str(refusal), failed=True)


def _outside() -> Sequence[ActsOutside]:
    return registry.built_in().provided(ActsOutside)


def _is_a_repeat(db: Db, agent: str, lost: LostActs, step: Step) -> bool:
    tool = step.call.name
    if (digest := _digest(tool, step.call.arguments)) not in lost.calls:
        return False
    approved = db.rows(_APPROVED, agent, tool, lost.txn)
    return all(_digest(tool, text) != digest for (text,) in approved)


def _digest(tool: str, arguments: str) -> str:
    """A post is known by its words, as the message that it answers may get another number."""
    with suppress(InvalidReply):
        if tool == _POST:
            arguments = " ".join(words.split(str(parse_object(arguments).get("text"))))
        else:
            arguments = acts.canonical(arguments)
    return hashlib.sha256(f"{tool} {arguments}".encode(errors="replace")).hexdigest()[:24]
