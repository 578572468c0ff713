"""What needs the operator's yes: acts, edits of a self, and requests."""

from collections.abc import Iterator
from functools import partial

from actors.actor import Child
from habitat.agent.context import Society
from habitat.agent.draft import Draft
from habitat.agent.tool import Result, Step
from habitat.approvals import (
    acts,
    answers,
    filing,
    permits,
    requests,
    sections,
    selves,
    tables,
    tickets,
)
from habitat.approvals.settings import APPROVALS
from habitat.errors import BadInput
from habitat.feature import Feature
from habitat.files import layout
from habitat.home.input_dispatcher import apply_waiting
from habitat.records import events, percepts
from habitat.sources import OPERATOR
from habitat.store import inputs
from habitat.store.db import Txn
from habitat.store.inputs import Input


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
    yield Child(filing.EXPIRY, partial(filing.ApprovalExpiry, society))


def _on_lapse(txn: Txn, society: Society, command: Input) -> str:
    for permit in permits.in_force(txn):
        if permit.id in command.payload["permits"]:
            permits.end(txn, permit, permits.LAPSED)
            told = f"The yes to no. {permit.petition}, {permit.subject}, has lapsed."
            sources = [f"petition:{permit.petition}", command.source]
            events.record(txn, "lapse", told, permit.agent, OPERATOR, sources)
            percepts.notify(txn, permit.agent, f"{told} The call was not made.", sources)
    return "They have lapsed."


def _lapse_what_was_copied(society: Society) -> None:
    answers.void_copied(society.store)
    if copied := permits.copied(society.store, society.config):
        inputs.leave(society.store, permits.LAPSE, {"permits": copied})


def _apply_lapses(society: Society) -> None:
    if permits.are_to_lapse(society.store):
        apply_waiting(society)


FEATURE = Feature(
    name="approvals",
    after=("judgement", "trust"),  # The operator is asked last.
    settings=(APPROVALS,),
    tables=tables.TABLES,
    sections=sections.SECTIONS,
    tools=requests.tools,
    guard=_guard,
    hosts=_hosts,
    inputs={
        "answer": answers.on_answer,
        answers.COPIED: answers.on_copied,
        "revoke": answers.on_revoke,
        "revert": selves.on_revert,
        permits.LAPSE: _on_lapse,
    },
    on_open=_lapse_what_was_copied,
    on_start=_apply_lapses,
    paths=(layout.local(tickets.FOLDER, follows_history=True),),
)
