"""What a program does in a sandbox meets the guards of the tool that would do the same."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from actors.time import Duration, Instant
from dreams.judgement import judges
from dreams.judgement.settings import GATES
from habitat.agent.draft import Draft
from habitat.agent.tool import Effect, Step, Tool
from habitat.approvals import acts
from habitat.model.protocol import ToolCall, ToolSpec
from habitat.records import workspace
from habitat.sandbox import scratch
from habitat.store.db import Txn
from habitat.text import to_json
from habitat.trust import holds
from habitat.wake import dispatch
from society.features.scripts.settings import OUTSIDE
from world.avatar import Avatar, Message
from world.errors import Refused
from world.stage import Stage

WRITE = "write_file"


def is_watched(draft: Draft, tool: str) -> bool:
    """Whether any call of it would wait for a yes, or go through a gate."""
    agent, gates = draft.agent, draft.agent.settings[GATES]
    return (
        acts.needs_yes(agent, tool)
        or (gates.is_on and judges.is_gated(gates, _known_by_name(tool)))
        or (holds.binds(draft) and holds.is_marked(agent, tool))
    )


async def withhold(draft: Draft, changes: scratch.Changes) -> None:
    """Refuse each change that `write_file` could not make now. One that needs a yes is asked."""
    for name, text in list(changes.texts.items()) if is_watched(draft, WRITE) else ():
        is_ambiguous = name.startswith(f"{workspace.FOLDER}/")
        path = scratch.path_of(name) if is_ambiguous else name
        if why := await _objection(draft, WRITE, {"path": path, "text": text or ""}):
            del changes.texts[name]
            changes.refused[name] = why


@contextmanager
def at_once(draft: Draft) -> Iterator[None]:
    """Commit what is staged within. An outside mind's wake is long, and is not undone."""
    before = list(draft.effects)
    yield
    staged, draft.effects[:] = draft.effects[len(before) :], before
    draft.files.clear()

    def commit(txn: Txn) -> None:
        for effect in staged:
            effect(txn)

    if staged:
        draft.agent.store.transact(commit)


async def _objection(draft: Draft, tool: str, arguments: dict[str, str]) -> str:
    step = Step(ToolCall("", tool, to_json(arguments)), _known_by_name(tool), arguments)
    with at_once(draft) if draft.agent.settings[OUTSIDE] else nullcontext():
        held = await dispatch.objection(draft, step)
    return held.text if held else ""


def _known_by_name(tool: str) -> Tool:
    """For the guards alone. The agent need not have been granted the tool itself."""
    return Tool(ToolSpec(tool, "", {}), Effect.STAGED, lambda *_: "")


@dataclass(frozen=True, slots=True)
class GuardedAvatar:
    draft: Draft
    stage: Stage
    avatar: Avatar

    @property
    def id(self) -> str:
        return self.avatar.id

    @property
    def manual(self) -> str:
        return self.avatar.manual

    async def input(self, type: str, data: object) -> dict[str, Any]:
        """An input cannot be told as a call of one tool, so it must be free under them all."""
        draft, world = self.draft, self.stage.world
        small = (False, True) if draft.engine.small else (False,)
        for tool in (t for brief in small for t in world.tools(draft.agent.name, brief=brief)):
            if is_watched(draft, tool.name):
                raise Refused(f"The operator has put limits on {tool.name}. Only that tool acts.")
            if holds.binds(draft) and type.strip().casefold() in map(str.casefold, tool.trades):
                raise Refused(f"This wake has read strangers, so only {tool.name} can trade.")
        return await self.avatar.input(type, data)

    async def chat(self, content: str) -> Message:
        text = self.draft.agent.society.scrubber.text(content)
        if why := await _objection(self.draft, "chat", {"text": text}):
            raise Refused(why)
        return await self.avatar.chat(text)

    async def messages(self, after: Instant | None, limit: int) -> list[Message]:
        self._check("look")
        said = await self.avatar.messages(after, limit)
        for speaker in dict.fromkeys(message.player for message in said):
            self.draft.exposure.overhear(speaker)
        return said

    async def observe(self) -> dict[str, Any]:
        self._check("look")
        return await self.avatar.observe()

    async def image(self) -> bytes:
        self._check("look")
        return await self.avatar.image()

    async def wait(self, duration: Duration) -> None:
        await self.avatar.wait(duration)

    def _check(self, tool: str) -> None:
        if is_watched(self.draft, tool):
            raise Refused(f"The operator has put limits on {tool}. Only that tool sees.")
