"""Finding what two have said to each other, in notes and in rooms. Every query is bounded."""

from collections.abc import Iterator, Sequence

from habitat.agent.context import Agent
from habitat.life import perception
from habitat.records import messages, percepts, talk
from habitat.records.messages import Message
from habitat.records.talk import Said
from habitat.store.db import Db
from society.features.channels import rooms

Utterance = Message | Said
"""A note, or a message in a room."""

_POSTS_SEARCHED = 60
_PARENTS = 4


def find(db: Db, number: int | None) -> Utterance | None:
    return talk.find(db, number) or messages.find(db, number)


def addressees(db: Db, sent: Utterance) -> list[str]:
    """Return whom a message is for. A post is for those it names and the one it answers."""
    if isinstance(sent, Message):
        return [sent.recipient]
    answered = next((p.origin for p in _parents(db, sent) if p.origin != sent.origin), None)
    return list(dict.fromkeys(filter(None, (answered, *sent.mentions))))


def in_one_place(one: Utterance | None, other: Utterance | None) -> bool:
    """Whether both are in one room or thread. Direct messages with no thread may be anyone's."""
    if not (isinstance(one, Said) and isinstance(other, Said)):
        return False
    is_shared = one.party is None or one.thread is not None
    return is_shared and (one.place, one.thread) == (other.place, other.thread)


def behind(agent: Agent, latest: Utterance, count: int) -> list[Utterance]:
    """Return the agent's conversation with the author of a message, newest first.

    What that message replies to is always among it, whoever wrote that.
    """
    db = agent.store
    said: list[Utterance] = [*_notes(db, agent.name, latest.origin, count), *_posts(agent, latest)]
    newest = sorted({each.id: each for each in said}.values(), key=lambda each: -each.id)
    kept = [each for each in newest if each.id != latest.id][:count]
    parents = _parents(db, latest) if isinstance(latest, Said) else ()
    kept += [parent for parent in parents if parent not in kept and _may_read(agent, parent)]
    return sorted(kept, key=lambda each: -each.id)


def _notes(db: Db, agent: str, other: str, count: int) -> list[Message]:
    """Leave out those that the agent has yet to be shown: they will come as news."""
    unread = messages.cited(percepts.first_waiting_note(db, agent, other))
    read_through = min([perception.NOTES_GATHERED.get(db, agent), *(n - 1 for n in unread)])
    mine = messages.between(db, agent, other, count)
    return mine + messages.between(db, other, agent, count, through=read_through)


def _posts(agent: Agent, latest: Utterance) -> Iterator[Said]:
    db, me, other = agent.store, agent.name, latest.origin
    if not rooms.grants_of(agent.society).places[me]:
        return
    theirs = [
        said
        for said in talk.written_by(db, other, _POSTS_SEARCHED)
        if _may_read(agent, said) and (me in said.mentions or in_one_place(said, latest))
    ]
    yield from theirs
    first = min((said.id for said in theirs), default=latest.id)
    mine = [
        said
        for said in talk.written_by(db, me, _POSTS_SEARCHED)
        if other in said.mentions or (said.id > first and _is_open_answer(said, latest))
    ]
    mine += talk.replies(db, me, [said.id for said in theirs])
    yield from (said for said in mine if _may_read(agent, said))


def _is_open_answer(said: Said, latest: Utterance) -> bool:
    """Models often answer in a room without `reply_to`."""
    return in_one_place(said, latest) and said.reply_to is None and not said.mentions


def _parents(db: Db, said: Said) -> Sequence[Said]:
    found = [said]
    while len(found) <= _PARENTS and (parent := talk.find(db, found[-1].reply_to)):
        found.append(parent)
    return found[1:]


def _may_read(agent: Agent, said: Said) -> bool:
    places = rooms.grants_of(agent.society).places[agent.name]
    return (said.channel, said.room) in places and said.party in (None, agent.name)
