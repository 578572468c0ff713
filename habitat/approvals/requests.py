"""The tools with which an agent asks the operator for a capability, or takes a petition back."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from pydantic import Field

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.approvals import filing, petitions
from habitat.approvals.petitions import Decision, PetitionKind, UnfiledPetition
from habitat.approvals.sections import WAITING
from habitat.approvals.settings import APPROVALS
from habitat.errors import BadInput
from habitat.model import shapes
from habitat.store.db import Txn


class Request(Arguments):
    what: str = Field(min_length=1, max_length=120)
    why: str = Field(min_length=1, max_length=2_000)


class Withdrawal(Arguments):
    number: int


def tools(agent: Agent) -> Iterator[Tool]:
    settings, small = agent.settings[APPROVALS], agent.engine().small
    if not small if settings.requests is None else settings.requests:
        yield _request_tool(small)
    if not small:
        yield _withdraw_tool()


@cache
def _request_tool(small: bool) -> Tool:
    about = "Ask the operator for a tool, account or access."
    tool = Tool.of("request", about, Effect.STAGED, Request, _request, rare=True)
    what, why = (shapes.text(most, shortest=10) for most in (60, 110))
    return tool.narrowed(what=what, why=why) if small else tool


@cache
def _withdraw_tool() -> Tool:
    about = "Take back something that waits for the operator."
    tool = Tool.of("withdraw", about, Effect.STAGED, Withdrawal, _withdraw)
    return replace(tool, usable=lambda draft: draft.shown(WAITING), needs_grant=False)


def _request(draft: Draft, request: Request) -> str:
    what = " ".join(request.what.split())
    unfiled = UnfiledPetition(
        PetitionKind.REQUEST, what, request.why, call=draft.call, sources=(draft.call_source,)
    )
    filing.stage(draft, unfiled)
    return "The operator will be asked. You will be told their answer."


def _withdraw(draft: Draft, withdrawal: Withdrawal) -> str:
    name, source = draft.agent.name, draft.call_source
    waiting = {each.id: each for each in petitions.waiting(draft.agent.store, name)}
    if (petition := waiting.get(withdrawal.number)) is None:
        numbers = ", ".join(map(str, waiting)) or "none"
        raise BadInput(f"Nothing of yours waits as no. {withdrawal.number}. These do: {numbers}.")

    def withdraw(txn: Txn) -> None:
        if petition in petitions.waiting(txn, name):  # The answer may have come meanwhile.
            petitions.close(txn, petition, Decision.WITHDRAWN, decided_by=[source])

    draft.effects.append(withdraw)
    return f"No. {petition.id} will be withdrawn."
