"""The section that lists what is still open, and the tools that add to it and take from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from pydantic import Field

from dreams.night.consolidate import Matter
from habitat.agent import shown, voice
from habitat.records import messages, talk
from habitat.settings.load import fold
from habitat.sources import OPERATOR, is_outside
from society import ext
from society.features.channels.sections import MENTIONS, TALK
from society.features.conversations import matters, questions, threads
from society.features.conversations.matters import MatterKind
from society.features.conversations.settings import CONVERSATIONS

OPEN = shown.Shown[Sequence[ext.Row]]("still open", ())

MOST_KEPT = 10
_ORDER = (MatterKind.KEPT, MatterKind.ASKED_OF_IT, MatterKind.ASKED_BY_IT)


class KeepOpen(ext.Arguments):
    who: str = Field(min_length=1, max_length=60, description="The other party.")
    what: str = Field(min_length=1, max_length=240, description="Who owes what, by when.")


class Settle(ext.Arguments):
    number: int
    how: str = Field("", max_length=240)


@dataclass
class _Staged:
    kept: list[tuple[str, str]] = field(default_factory=list)
    settled: set[int] = field(default_factory=set)


def _gather(draft: ext.Draft) -> ext.Content | None:
    store = draft.agent.store
    draft.records.append(partial(questions.follow, draft))
    if not (listed := matters.open_of(store, draft.agent.name)):
        return None
    heard = [*threads.addressed_to(draft), *draft.shown(TALK)]
    listed = [
        matter
        for kind in _ORDER
        for matter in listed
        if matter["kind"] == kind
        and threads.may_show(draft, matter.origin, matter.source)
        and not (questions.has_lapsed(draft, matter) or questions.is_answered(store, matter, heard))
    ]
    if not listed:
        return None
    return ext.Content("Still open", [_line(draft, each) for each in listed], listed, _left_out)


def _line(draft: ext.Draft, matter: ext.Row) -> ext.Line:
    """It is quoted even if its message is in the record, where the question may be cut off."""
    party, when = threads.called(matter["party"]), voice.when(draft, matter.time)
    if (peer := draft.agent.society.agents.get(party)) and not peer.alive:
        party += " (who has died or left)"
    if matter["kind"] == MatterKind.KEPT:
        about = f"{_with(draft.agent, party)}, as you noted on {when}"
    elif matter["kind"] == MatterKind.ASKED_BY_IT:
        about = f"No answer yet from {party} to your question of {when}"
    else:
        number = f" in message {matter['message']}" * _is_in_a_room(draft, matter)
        about = f"You have not answered what {party} asked{number}, which you read on {when}"
    label = f"- {matter.id}. {about}:"
    return ext.Line(label, matter["text"], origin=matter.origin, rests_on=[matter.source])


def _with(agent: ext.Agent, party: str) -> str:
    """An agent may name itself as the party to a promise that it has made."""
    return "Your own" if party == agent.name else f"With {party}"


def _at_night(agent: ext.Agent, matter: ext.Row) -> str:
    party = threads.called(matter["party"])
    if matter["kind"] == MatterKind.KEPT:
        return f"{_with(agent, party)}:"
    return (
        f"{party} asked you:" if matter["kind"] == MatterKind.ASKED_OF_IT else f"You asked {party}:"
    )


def for_the_night(agent: ext.Agent) -> list[Matter]:
    """Return the open matters, promises first. A stranger's words stay out of a dream."""
    settings, now = agent.settings[CONVERSATIONS], agent.clock.now()
    return [
        Matter(_at_night(agent, matter), matter["text"], matter.origin)
        for kind in _ORDER
        for matter in (matters.open_of(agent.store, agent.name) if settings.enabled else ())
        if matter["kind"] == kind
        and matter["text"]
        and not is_outside(matter.origin)
        and (kind is MatterKind.KEPT or now - matter.time <= settings.questions_last)
    ]


def _is_in_a_room(draft: ext.Draft, matter: ext.Row) -> bool:
    return talk.find(draft.agent.store, matter["message"]) is not None


def _left_out(unshown: Sequence[ext.Line]) -> str:
    return f"({len(unshown)} more are open.)" if unshown else ""


def _keep_open(draft: ext.Draft, wish: KeepOpen) -> str:
    agent, staged = draft.agent, draft.state(_Staged)
    new = _party(agent, wish.who), " ".join(wish.what.split())
    kept = staged.kept + [
        (matter["party"], matter["text"])
        for matter in matters.open_of(agent.store, agent.name)
        if matter["kind"] == MatterKind.KEPT and matter.id not in staged.settled
    ]
    if new in kept:
        return "It is open already."
    if len(kept) >= MOST_KEPT:
        raise ext.BadInput(f"You keep {MOST_KEPT} things open already. Settle one first.")
    staged.kept.append(new)
    source = draft.call_source
    draft.effects.append(lambda txn: matters.add(txn, agent.name, MatterKind.KEPT, *new, source))
    return "It stays in sight until you settle it."


def _party(agent: ext.Agent, typed: str) -> str:
    """A visitor may go by any name, so one that is no peer's is kept as typed."""
    if typed.casefold().removeprefix("the ") == OPERATOR:
        return OPERATOR
    named = agent.society.config.groups.get(fold(typed), ())
    return named[0] if len(named) == 1 else " ".join(typed.split())


def _settle(draft: ext.Draft, wish: Settle) -> str:
    name, source, settled = draft.agent.name, draft.call_source, draft.state(_Staged).settled
    still = {m.id: m for m in matters.open_of(draft.agent.store, name) if m.id not in settled}
    if (matter := still.get(wish.number)) is None:
        numbers = ", ".join(map(str, still)) or "none"
        raise ext.BadInput(f"Nothing open has the number {wish.number}. Open now: {numbers}.")
    settled.add(matter.id)

    def settle(txn: ext.Txn) -> None:
        kind, party = MatterKind.SETTLEMENT, matter["party"]
        matters.close(txn, matter)
        matters.close(txn, matters.add(txn, name, kind, party, wish.how, source, settles=matter.id))

    draft.effects.append(settle)
    return "It is settled."


def _has_company(draft: ext.Draft) -> bool:
    agent = draft.agent
    has_met = agent.has_peers or draft.shown(MENTIONS) or draft.shown(TALK)
    return bool(has_met or messages.to(agent.store, agent.name, 0, 1))


@cache
def tools() -> Sequence[ext.Tool]:
    keep = "Keep anyone's promise or debt in sight until you settle it. Nobody is told."
    settle = 'Take an item off "Still open". A reply takes a question off by itself.'
    staged = ext.Effect.STAGED
    return (
        ext.Tool.of(
            "keep_open",
            keep,
            staged,
            KeepOpen,
            _keep_open,
            forgiving=True,
            usable=_has_company,
            roomy=["who"],
            rare=True,
        ),
        ext.Tool.of(
            "settle",
            settle,
            staged,
            Settle,
            _settle,
            forgiving=True,
            usable=lambda draft: draft.shown(OPEN),
        ),
    )


SECTION = ext.Section(OPEN.section, ext.Place.FRESH, 25, _gather)
