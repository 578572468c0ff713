"""The inputs of channels. Nothing from one has any effect except through these."""

from collections.abc import Mapping, Sequence
from typing import Any

from habitat import sources
from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.records import events, percepts, talk
from habitat.records.talk import Said
from habitat.settings.load import fold
from habitat.sources import OPERATOR
from habitat.store.db import Txn
from habitat.store.inputs import Input
from habitat.text import clip, quote
from society.features.channels import commons, rooms
from society.features.channels.grants import COMMONS
from world.channels.protocol import DIRECT, Incoming

CHAT, RECEIVED, SENT = "chat", "channel_message", "channel_sent"

_LONGEST_LABEL = 100


def _on_chat(txn: Txn, society: Society, command: Input) -> str:
    payload = command.payload
    place = commons.room(society.config, payload.get("room"))
    name = commons.guest_name(society.config, payload.get("name"))
    if (reply_to := payload.get("reply_to")) is not None:
        parent = talk.find(txn, reply_to)
        if parent is None or parent.place != str(place):
            raise BadInput(f"There is no message {reply_to} in {place}.")
    origin = OPERATOR if name is None else sources.outside(COMMONS, fold(name))
    said = Said(origin, *place, commons.words(payload["text"]), name=name, reply_to=reply_to)
    said = said._replace(mentions=tuple(rooms.addressees(txn, society, said)))
    said = rooms.publish(txn, society, said, [command.source])
    if not said.mentions:
        return f"Message {said.id} is in {place}. It names no agent there, so it wakes nobody."
    dead = [name for name in said.mentions if not society.agents[name].alive]
    gone = f" {_some(dead)} has died or left." if dead else ""
    return f"Message {said.id} is in {place}, for {_some(said.mentions)}.{gone}"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= 10 else f"{len(names):,} agents"


def _on_received(txn: Txn, society: Society, taken: Input) -> str:
    channel, message = taken.payload["channel"], Incoming(**taken.payload["message"])
    if (table := rooms.grants_of(society).tables.get(channel)) is None:
        raise BadInput(f"There is no channel {channel!r}.")
    if talk.with_key(txn, channel, message.key) is not None:
        return "It had come before."
    is_operator = message.is_by_one_of(table.operators)
    parent = talk.with_key(txn, channel, message.reply_to) if message.reply_to else None
    said = Said(
        OPERATOR if is_operator else sources.outside(str(table.kind), message.author),
        *(channel, message.room, message.text[: rooms.MOST_CHARACTERS], message.thread),
        title=message.title and _label(message.title),
        name=_label(message.name),
        reply_to=parent.id if parent else None,
        mentions=tuple(message.addressed),
        key=message.key,
        said=message.time,
    )
    if message.is_bot:  # We cannot see what a bot answers, so it is taken to be the last word.
        before = parent or _last_before(txn, said)
        said = said._replace(chain=1 + (before.chain if before else 0))
    named = rooms.addressees(txn, society, said)
    if message.room == DIRECT:
        named = [name for name in named if name in message.one_of][:1]
    named = named or _one_of(txn, society, said, message.one_of)
    if message.room == DIRECT:
        if not named:
            return "It is for no agent."
        said = said._replace(party=named[0])
    said = rooms.publish(txn, society, said._replace(mentions=tuple(named)), [taken.source])
    return f"Message {said.id} is in {said.place}."


def _label(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_LABEL]


def _last_before(txn: Txn, said: Said) -> Said | None:
    if said.thread is not None:
        return talk.last_in_thread(txn, said.channel, said.thread)
    return next(iter(talk.latest(txn, said.place, 0, 1)), None)


def _one_of(txn: Txn, society: Society, said: Said, agents: Sequence[str]) -> list[str]:
    """Whoever was last in the conversation, or else the first who is alive."""
    members = rooms.members_of(society, said)
    able = [name for name in agents if fold(name) in members and society.agents[name].alive]
    last = _last_before(txn, said) if able else None
    return [name for name in (last.party or last.origin if last else "", *able) if name in able][:1]


def _on_sent(txn: Txn, society: Society, taken: Input) -> str:
    result: Mapping[str, Any] = taken.payload
    if (said := talk.find(txn, result["message"])) is None:
        raise BadInput(f"There is no message {result['message']}.")
    failure, incident = result["failure"], f"channel/{said.place}/posts"
    for key in result["keys"] or [None]:
        txn.insert(
            "channel_receipts", message=said.id, channel=said.channel, key=key, failure=failure
        )
    if failure is None:
        events.end_incident(txn, incident, f"Posts reach {said.place} again.")
        return "Sent."
    lost = f"Your post {quote(clip(said.text, 20))} did not reach the people in {said.place}."
    percepts.notify(txn, said.origin, lost, [taken.source])
    events.alert_once(txn, incident, f"{said.origin}'s post did not reach {said.place}. {failure}")
    return "Not sent."


HANDLERS = {CHAT: _on_chat, RECEIVED: _on_received, SENT: _on_sent}
