"""What came of one rehearsed request, in words, and what to do about it."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from habitat.model.adapting import Adaptation
from habitat.model.protocol import Concession, Fault, Reply, Request, Stop
from habitat.model.replies import InvalidReply, parse_object
from habitat.money.budget import Attempt, CallFailed, FailureKind, GaveUp
from habitat.settings.models import ModelConfig
from habitat.wake.planning import ReplyPlan, Slip

_WAIT_LONGER = "If the model is slow, raise `timeout`. Otherwise look at the server's log."
_CURES: dict[FailureKind, str] = {
    Fault.BAD_KEY: "Put a good key in {key}.",
    Fault.NO_MONEY: "Top up the account, or raise the key's limit.",
    Fault.NO_SUCH_MODEL: "Mend `model`, or `base_url` if the name is right.",
    Fault.NOT_ALLOWED: "Have this model allowed for the key in {key}, or choose another `model`.",
    Fault.RETRY_LATER: "The server is busy or down. Look at its log, or try again later.",
    Fault.UNKNOWN: _WAIT_LONGER,
    Fault.TOO_LONG: "Set `context_tokens` to the server's window, or give it a larger one.",
    Fault.REJECTED: "If that names a setting or a tool of yours, change it. If not, report this.",
    Stop.CUT: "Raise `max_output_tokens`, or lower `thinking`. If it rambles, use another model.",
    Stop.REFUSED: "Look in the agent's spine, soul and prompts for what the provider objects to.",
    Stop.INVALID: 'Use a more capable model. A very small one may do with `tools = "json"`.',
    GaveUp.UNANSWERED: _WAIT_LONGER,
    GaveUp.OVER_WAKE_CAP: "Mend what made requests be sent again, and run this once more.",
}
_UNUSABLE = {
    Stop.CUT: "Its reply was cut off.",
    Stop.REFUSED: "It declined to answer.",
    Stop.INVALID: "Its reply could not be used.",
}
_NATIVE_TOOLS = (
    "For tool calls of its own, use a model and a server that have them. "
    'A very small model does better with `tools = "json"`.'
)
_BETTER = {
    Concession.EMULATED_TOOLS: _NATIVE_TOOLS,
    Concession.OWN_THINKING: "Remove `thinking`, or choose an effort that this model takes.",
    Concession.OWN_SAMPLING: "Remove `temperature` and `top_p`, if they are set.",
}
_OF_TOOLS = frozenset({Concession.EMULATED_TOOLS})
_OF_SCHEMAS = frozenset({Concession.JSON_OBJECT, Concession.SCHEMA_IN_PROMPT})


class Verdict(StrEnum):
    WORKED = "worked"
    ADAPTED = "adapted"
    DOUBTFUL = "doubtful"
    """The request is sound, and what the model said was not taken. Another reply may be."""
    FAILED = "failed"
    SKIPPED = "skipped"


class Remark(NamedTuple):
    verdict: Verdict
    text: str
    cure: str = ""


def overall(remarks: Sequence[Remark]) -> Verdict:
    return max((each.verdict for each in remarks), key=[*Verdict].index, default=Verdict.WORKED)


def failure(
    error: Exception, request: Request, attempts: Sequence[Attempt], model: ModelConfig
) -> Remark:
    said = attempts[-1].error if attempts else None
    if isinstance(error, CallFailed) and error.reply and _is_well_formed(request, error.reply):
        told = f"It is in the right form, but what it says was not taken. {error.detail}"
        return Remark(Verdict.DOUBTFUL, told, "If runs alert you to it, use a more capable model.")
    if isinstance(error, CallFailed) and isinstance(error.outcome, Stop):
        outcome: FailureKind = error.outcome
        text = f"{_UNUSABLE[error.outcome]} {error.detail}".strip()
    elif isinstance(error, CallFailed) and error.outcome is GaveUp.OVER_WAKE_CAP:
        outcome = error.outcome if said is None else said.fault
        text = f"{said or ''} Another try might pass the most that this was to cost.".strip()
    elif said is not None:
        outcome, text = said.fault, str(said)
    else:  # A cap or a balance, whose refusal says what to do.
        return Remark(Verdict.FAILED, str(error))
    key = model.key_name or "a variable, and name that as `api_key_env`"
    return Remark(Verdict.FAILED, text, _CURES[outcome].format(key=key))


def _is_well_formed(request: Request, reply: Reply) -> bool:
    if request.schema is None or reply.stop is not Stop.DONE:
        return False
    try:
        written = parse_object(reply.text)
    except InvalidReply:
        return False
    return bool(written) and written.keys() >= set(request.schema.get("required", ()))


def on_the_way(
    request: Request, attempts: Sequence[Attempt], before: Adaptation, after: Adaptation
) -> Iterator[Remark]:
    """What was given up, or tried again, before the last attempt."""
    bearing = _OF_TOOLS if request.tools else _OF_SCHEMAS
    for concession in sorted(bearing.intersection(before.concessions)):
        yield Remark(Verdict.ADAPTED, f"As before, {concession}.", _BETTER.get(concession, ""))
    grown = " and ".join(after._replace(concessions=()).since(before))
    for attempt in attempts[:-1]:
        if (error := attempt.error) and error.concession:
            told = f"Now {error.concession}. It had said: {error}"
            yield Remark(Verdict.ADAPTED, told, _BETTER.get(error.concession, ""))
        elif error:
            yield Remark(Verdict.WORKED, f"It was sent again after this: {error}")
        elif attempt.outcome != Stop.CUT:
            if attempt.detail != attempts[-1].detail:
                told = f"A reply could not be used, so it was asked again. {attempt.detail}"
                yield Remark(Verdict.ADAPTED, told.strip())
        elif grown:
            told = f"It thought until its reply was cut off. Now {grown}."
            yield Remark(Verdict.ADAPTED, told, 'To pay for less, set `thinking = "low"` or "off".')
        else:
            told = "A reply was cut off, so it was asked for a shorter one."
            yield Remark(Verdict.ADAPTED, told, _CURES[Stop.CUT])


def of_the_reply(request: Request, reply: Reply, value: object) -> Iterator[Remark]:
    """What there is still to say of a reply that was taken, and read as `value`."""
    if request.tools and not request.turns and not reply.calls:
        told = "It called no tool, so only its words are kept. If it never does, it cannot act."
        if reply.text.strip():
            yield Remark(Verdict.ADAPTED, told, _NATIVE_TOOLS)
        else:
            yield Remark(Verdict.FAILED, "Its reply was empty.", _CURES[Stop.INVALID])
    if isinstance(value, ReplyPlan) and (slips := sum(isinstance(s, Slip) for s in value.steps)):
        told = f"{slips} of its {len(value.steps)} tool calls could not have been run."
        yield Remark(Verdict.WORKED, told)
    if reply.usage is None:
        yield Remark(Verdict.ADAPTED, "It reports no usage, so a call is booked at its worst case.")
    if reply.caveat is not None:
        yield Remark(Verdict.FAILED, f"The model {reply.caveat}")
