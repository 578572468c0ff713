"""The tool that runs a script."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import cache, partial

from pydantic import Field

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.tool import Arguments, Effect, Result, Tool
from habitat.approvals import acts
from habitat.errors import BadInput
from habitat.life.tools import files
from habitat.records import workspace
from habitat.records.life import LIFE
from habitat.sandbox import scratch
from habitat.sandbox.walls import NoSandbox
from habitat.store.db import Txn
from habitat.store.state import Slot, draw
from habitat.text import quote
from society.features.scripts import guards
from society.features.scripts.sandboxes import Sandboxes, view_from, world_of
from society.features.scripts.settings import SCRIPTS

NAME = acts.SCRIPT
_SCRIPTS_RUN = Slot[int]("scripts run", int, 0)


class Script(Arguments):
    command: str = Field(min_length=1, max_length=20_000)


def is_granted(agent: Agent) -> bool:
    settings = agent.settings
    return (
        settings[SCRIPTS].enabled
        and (settings.wake.tools is None or NAME in settings.wake.tools)
        and agent.society.service(Sandboxes).obstacle is None
    )


def tools(agent: Agent) -> Sequence[Tool]:
    return (_tool(agent.engine().small),) if is_granted(agent) else ()


@cache
def _tool(small: bool) -> Tool:
    about = "Run a shell command among your files, and see what it prints."
    tool = Tool.of(NAME, about, Effect.IMMEDIATE, Script, _run)
    return tool.narrowed(command={"type": "string", "maxLength": 120}) if small else tool


async def _run(draft: Draft, script: Script) -> Result:
    from habitat.sandbox.script import Runner

    agent, society = draft.agent, draft.agent.society
    limits, given = agent.settings[SCRIPTS].limits, _files(draft)
    files.read_all(draft)
    seed = agent.store.transact(_next_seed, agent)
    try:
        world = await world_of(draft)
        view, is_called_off = view_from(society.home), partial(_is_called_off, agent)
        runner = Runner(agent.clock, society.wall, view, limits, world, is_called_off)
        # On the virtual clock only one computes at a time, and to wait for room would stop time.
        async with nullcontext() if society.virtual else society.service(Sandboxes).room:
            outcome = await runner.run(society.scrubber.text(script.command), given, seed)
    except NoSandbox as obstacle:
        raise BadInput(f"Nothing was run. {obstacle}") from None
    changes = scratch.admit(outcome.changes, given, _files(draft))
    changes.texts = {n: text and society.scrubber.text(text) for n, text in changes.texts.items()}
    await guards.withhold(draft, changes)
    for name, text in changes.texts.items():
        draft.write(scratch.path_of(name), text)
    printed = f"It printed: {quote(outcome.output)}" if outcome.output else "It printed nothing."
    told = [" ".join(outcome.verdict(limits)), *changes.account(), printed]
    return Result("\n".join(told), failed=bool(outcome.stopped or outcome.status))


def _is_called_off(agent: Agent) -> bool:
    return agent.clock.stopping or LIFE.get(agent.store, agent.name).paused


def _files(draft: Draft) -> dict[str, str]:
    """As this wake has left them so far, in an order that does not depend on how."""
    return {workspace.name_of(path): draft.read(path) or "" for path in sorted(files.sizes(draft))}


def _next_seed(txn: Txn, agent: Agent) -> int:
    count = _SCRIPTS_RUN.get(txn, agent.name) + 1
    _SCRIPTS_RUN.set(txn, agent.name, count)
    return draw(agent.society.config.file.society.seed, agent.actor("scripts"), count)
