"""`post`: it is staged with the wake, and a channel that leaves the home sends it afterwards."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from pydantic import Field

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.errors import BadInput
from habitat.records import talk
from habitat.records.talk import Said
from habitat.store.db import Txn
from society.features.channels import grants, outbox, rooms
from society.features.channels.grants import COMMONS, ChannelRoom
from society.features.channels.sections import MENTIONS, TALK
from world.channels.protocol import DIRECT, Outgoing

NAME = "post"
MOST_IN_A_WAKE = 5

_DESCRIPTION = (
    "Say something in a room, where people and peers read it. To mention a peer wakes it early: "
    'reply_to its message, write @Name, or begin with "Name,".'
)


class Words(Arguments):
    text: str = Field(min_length=1, max_length=rooms.MOST_CHARACTERS)


class Post(Words):
    room: str = Field(default="", max_length=100, description="Default: the first.")
    reply_to: int | None = Field(
        default=None,
        description="A message's number. The post goes to its room, thread or private talk.",
    )


@dataclass(frozen=True, slots=True)
class _Posting:
    agent: Agent
    said: Said
    source: str

    def __call__(self, txn: Txn) -> None:
        society, said = self.agent.society, self.said
        if said.room != DIRECT:
            said = said._replace(mentions=tuple(rooms.addressees(txn, society, said)))
        said = rooms.publish(txn, society, said, [self.source])
        if society.is_live and rooms.grants_of(society).tables[said.channel].kind != COMMONS:
            key = f"{said.source}@{said.time}"
            post = Outgoing(key, said.room, said.text, said.origin, said.thread)
            outbox.stage(society, said.channel, post, said.id)


def _post(draft: Draft, post: Post) -> str:
    agent = draft.agent
    if sum(isinstance(effect, _Posting) for effect in draft.effects) >= MOST_IN_A_WAKE:
        raise BadInput(f"You have posted {MOST_IN_A_WAKE} times in this wake, which is the limit.")
    parent = None if post.reply_to is None else _parent(agent, post.reply_to)
    place = ChannelRoom(parent.channel, parent.room) if parent else _room(agent, post.room)
    said = Said(agent.name, *place, post.text, chain=_chain(draft, parent))
    if parent is not None:
        said = said._replace(thread=parent.thread, party=parent.party, reply_to=parent.id)
    draft.say(_Posting(agent, said, draft.call_source))
    return f"It will be posted in {place}."


def _answer(draft: Draft, words: Words) -> str:
    shown = _mentions_shown(draft)
    return _post(draft, Post(text=words.text, reply_to=shown[0].id if shown else None))


def _parent(agent: Agent, number: int) -> Said:
    said = talk.find(agent.store, number)
    places = rooms.grants_of(agent.society).places[agent.name]
    if (
        said is None
        or (said.channel, said.room) not in places
        or said.party not in (None, agent.name)
    ):
        raise BadInput(f"There is no message {number} in your rooms.")
    return said


def _room(agent: Agent, typed: str) -> ChannelRoom:
    if not (places := _open_rooms(agent)):
        raise BadInput("You have no room. Give reply_to, to answer a private message.")
    try:
        return grants.choose(typed, places) if typed else places[0]
    except ValueError as error:
        raise BadInput(f"{typed!r} {error}") from None


def _chain(draft: Draft, parent: Said | None) -> int:
    """One more than what this wake answers, whether or not it says so. A person begins anew."""
    near = draft.shown(TALK)
    heard = _mentions_shown(draft) or [said for said in near if draft.agent.name in said.mentions]
    if any(not said.chain for said in heard):
        return 1
    return 1 + max((said.chain for said in (*heard, parent) if said), default=0)


def _mentions_shown(draft: Draft) -> list[Said]:
    return [talk.cited(draft.agent.store, percept.sources) for percept in draft.shown(MENTIONS)]


def _open_rooms(agent: Agent) -> list[ChannelRoom]:
    return [p for p in rooms.grants_of(agent.society).places[agent.name] if p.room != DIRECT]


@lru_cache(maxsize=256)
def _to(places: tuple[str, ...]) -> Tool:
    tool = Tool.of(NAME, _DESCRIPTION, Effect.STAGED, Post, _post)
    return tool.choosing("room", places) if places else tool


@cache
def _for_a_small_model(*, is_called: bool) -> Tool:
    """It cannot follow numbers, and would answer a person about as often as it does anything."""
    tool = Tool.of(NAME, "Say something to the others.", Effect.STAGED, Words, _answer)
    tool = tool.narrowed(text={"type": "string", "minLength": 20})
    if not is_called:
        return tool
    return replace(tool, spec=replace(tool.spec, description="Say your answer.", expected=True))


def tools(agent: Agent) -> Iterator[Tool]:
    if not agent.engine().small:
        yield _to(tuple(map(str, _open_rooms(agent))))
    elif waiting := rooms.mentions_of(agent.store, agent.name):
        yield _for_a_small_model(is_called=not talk.cited(agent.store, waiting[0].sources).chain)
    elif _open_rooms(agent):
        yield _for_a_small_model(is_called=False)
