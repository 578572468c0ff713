"""What needs the operator's yes: acts, edits of a self, and requests."""

from collections.abc import Iterator
from functools import partial

from actors.actor import Child
from habitat.agent.context import Society
from habitat.agent.draft import Draft
from habitat.agent.tool import Result, Step
from habitat.approvals import acts, answers, filing, requests, sections, selves
from habitat.approvals.settings import APPROVALS
from habitat.errors import BadInput
from habitat.feature import Feature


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


FEATURE = Feature(
    name="approvals",
    after=("judgement", "trust"),  # The operator is asked last.
    settings=(APPROVALS,),
    sections=sections.SECTIONS,
    tools=requests.tools,
    guard=_guard,
    hosts=_hosts,
    inputs={"answer": answers.on_answer, "revoke": answers.on_revoke, "revert": selves.on_revert},
)
