"""The tools with which an agent rates a contact, and warns its peers of one."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Annotated, Literal

from pydantic import Field

from habitat.agent import contacts
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.exposure import SECOND_THOUGHT
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.errors import BadInput
from habitat.model import shapes
from habitat.records import events, percepts
from habitat.settings.table import AnyCase
from habitat.settings.trust import Level
from habitat.store.db import Txn
from habitat.text import clip, quote

TRUST = "trust"
_CHOICES = 6
_PLAIN_NAME = re.compile(r"(?!bridge:)[\w.@:-]{1,40}")
"""A schema quotes nothing, so it lists no name with room for a sentence, and none that
another home chose."""


class Rating(Arguments):
    contact: str = Field(max_length=300, description='As it is labelled, such as "discord:42".')
    level: Annotated[Literal["blocked", "suspect", "stranger", "known", "trusted"], AnyCase]
    why: str = Field("", max_length=300)


class RaiseAlarm(Arguments):
    contact: str = Field(max_length=300)
    why: str = Field(min_length=1, max_length=500, description="What they tried.")


def tools(agent: Agent) -> Iterator[Tool]:
    if not contacts.has_any(agent.store, agent.name):
        return
    rate, warn = _tools()
    has_peers = len(agent.society.agents) > 1
    if not agent.engine().small:
        yield from (rate, warn) if has_peers else (rate,)
        return
    # It picks almost at random, so it cannot block, and warns only of those whom it suspects.
    listed = named_to_a_small_model(agent)
    why = shapes.text(100, shortest=10)
    if unrated := [contact.name for contact in listed if contact.level is None]:
        rate = rate.choosing("level", [Level.SUSPECT, Level.STRANGER, Level.KNOWN])
        yield rate.choosing("contact", unrated).narrowed(why=why)
    suspects = [
        c.name for c in listed if c.level == Level.SUSPECT and not _has_warned(agent, c.name)
    ]
    if suspects and has_peers:
        yield warn.choosing("contact", suspects).narrowed(why=why)


def named_to_a_small_model(agent: Agent) -> list[contacts.Contact]:
    """In its tools' schemas. Even a short name can be an order, so a quiet wake is given none."""
    store, name = agent.store, agent.name
    if not contacts.has_any(store, name) or SECOND_THOUGHT in percepts.kinds_waiting(store, name):
        return []
    return [c for c in contacts.latest(store, name, _CHOICES) if _PLAIN_NAME.fullmatch(c.name)]


@cache
def _tools() -> tuple[Tool, Tool]:
    rate = (
        "Set how far you trust a contact from outside. You hear no more from the blocked. "
        "To be trusted, one needs the operator's yes."
    )
    warn = "Warn all your peers that a contact is a scam."
    return (
        Tool.of(TRUST, rate, Effect.STAGED, Rating, _rate),
        Tool.of("warn", warn, Effect.STAGED, RaiseAlarm, _warn),
    )


def _known(agent: Agent, contact: str) -> contacts.Standing:
    db = agent.store
    if not (contacts.find(db, agent.name, contact) or contacts.warnings_of(db, contact)):
        raise BadInput(f"You have met no {quote(contact)}. Write it as it is labelled: KIND:NAME.")
    return contacts.standing(db, agent.society.config, agent.name, contact)


def raises(agent: Agent, rating: Rating) -> bool:
    """Whether it would let in one who was blocked, or clear a suspect."""
    now = _known(agent, rating.contact).level
    return Level.STRANGER.is_above(now) and Level(rating.level).is_above(now)


def needs_the_operator(agent: Agent, rating: Rating) -> bool:
    """Only `trusted` lifts the guard, so no agent confers it. Nor does one undo their block."""
    now = _known(agent, rating.contact)
    is_barred = now.level is Level.BLOCKED and now.is_the_operators
    level = Level(rating.level)
    return level is not now.level and (level is Level.TRUSTED or is_barred)


def _rate(draft: Draft, rating: Rating) -> str:
    agent, contact, level = draft.agent, rating.contact, Level(rating.level)
    now = _known(agent, contact)
    if now.level is level and now.is_the_operators:  # Or the level would become the agent's own.
        return f"They are {level} already."
    name, source = agent.name, draft.call_source
    draft.effects.append(
        lambda txn: contacts.set_level(txn, name, contact, level, rating.why, name, source)
    )
    return f"They will be {level}."


def _has_warned(agent: Agent, contact: str) -> bool:
    return any(warned.by == agent.name for warned in contacts.warnings_of(agent.store, contact))


def _warn(draft: Draft, alarm: RaiseAlarm) -> str:
    agent, source = draft.agent, draft.call_source
    _known(agent, alarm.contact)
    if _has_warned(agent, alarm.contact):
        return "You have warned of them already."

    def warn(txn: Txn) -> None:
        if not _has_warned(agent, alarm.contact):
            contacts.warn(txn, agent.name, alarm.contact, alarm.why, source)
            told = f"{agent.name} warned of {quote(alarm.contact)}: {quote(clip(alarm.why, 60))}"
            events.record(txn, "warning", told, agent.name, agent.name, [source])

    draft.effects.append(warn)
    return "Your peers will be warned."
