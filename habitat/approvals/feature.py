"""Approvals, locks, requests, doctrine and the developer."""

from collections.abc import Iterator, Sequence
from functools import partial

from actors.actor import Child
from dreams.developer import wishing
from dreams.doctrine import curator, ratifying
from habitat.agent.context import Agent, Society
from habitat.agent.draft import Draft
from habitat.agent.tool import Result, Step, Tool
from habitat.approvals import acts, answers, filing, requests, sections, selves
from habitat.errors import BadInput
from habitat.feature import Capability


def _tools(agent: Agent) -> Sequence[Tool]:
    return *requests.tools(agent), *wishing.tools(agent), *ratifying.tools(agent)


async def _guard(draft: Draft, step: Step) -> Result | None:
    try:
        if step.call.name == selves.REWRITE:
            path = f"{step.arguments.file}.md"
            if selves.access(draft.agent, path) is not selves.Access.FREE:
                return Result(selves.stage(draft, path, f"{step.arguments.text}\n"))
        elif not step.tool.spec.closing and acts.needs_yes(draft.agent, step.call.name):
            return Result(acts.hold(draft, step))
    except BadInput as refusal:
        return Result(str(refusal), failed=True)
    return None


def _hosts(society: Society) -> Iterator[Child]:
    yield Child(filing.CLERK, partial(filing.Clerk, society))


GOVERNANCE = Capability(
    sections=sections.SECTIONS,
    tools=_tools,
    steady_tools=True,
    guard=_guard,
    support=(curator.Curator, wishing.Developer),
    hosts=_hosts,
    inputs={"answer": answers.on_answer, "revoke": answers.on_revoke, "revert": selves.on_revert},
    validate=curator.validate,
)
