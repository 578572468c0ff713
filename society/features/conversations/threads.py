"""The record's earlier messages: the thread with each who has just written, and notes sent."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from habitat.agent import contacts, shown, voice
from habitat.life import tail
from habitat.life.sections import shortened
from habitat.records import messages, talk
from habitat.records.messages import Message
from habitat.records.percepts import Percept
from habitat.records.talk import Said
from habitat.settings.trust import Level
from habitat.sources import OPERATOR, is_outside
from habitat.text import clip
from society import ext
from society.features.channels import rooms
from society.features.channels.sections import MENTIONS, TALK, line_of
from society.features.conversations import history
from society.features.conversations.history import Utterance
from society.features.conversations.settings import CONVERSATIONS

EARLIER = shown.Shown[Sequence[Utterance]]("conversations", ())

_ADDRESSED = shown.OPERATOR_NOTES, MENTIONS, shown.PEER_NOTES
_NEWS = tuple(each.section for each in (*_ADDRESSED, TALK))
_MOST_THREADS = 4
_PART_OF_A_PROMPT = 3
_SENT_NOTES, _SENT_NOTE_TOKENS = 6, 100
_STILL_TALKING = 6 * ext.HOUR
_LEAD_UP, _LEAD_UP_LASTS = 3, 2 * ext.DAY


def news(draft: ext.Draft) -> list[Percept]:
    """Return this wake's new notes and mentions, the most pressing first."""
    if draft.facts.keys().isdisjoint(_NEWS):
        return []
    return list(chain(*map(draft.shown, _ADDRESSED)))


def addressed_to(draft: ext.Draft) -> list[Utterance]:
    """Return the messages behind its news."""
    numbers = messages.cited(source for percept in news(draft) for source in percept.sources)
    return [found for n in numbers if (found := history.find(draft.agent.store, n))]


def _gather(draft: ext.Draft) -> ext.Content | None:
    has_news = not draft.facts.keys().isdisjoint(_NEWS)
    in_threads = _in_turn([*_threads(draft), _lead_up(draft)]) if has_news else []
    if not (offered := [*in_threads, *_sent_notes(draft)]):
        return None
    agent = draft.agent
    room = (draft.settings.wake.prompt_tokens or draft.engine.prompt_tokens) // _PART_OF_A_PROMPT
    lines: list[ext.Line] = []
    listed: list[Utterance] = []
    taken = {said.source for said in draft.shown(TALK)}
    taken |= {percept.sources[0] for percept in rooms.mentions_of(agent.store, agent.name)}
    for rank, each in enumerate(offered):
        if each.source in taken or not each.text or not may_show(draft, each.origin, each.source):
            continue
        taken.add(each.source)
        line = _line(draft, each, in_full=rank < len(in_threads))
        if (room := room - line.tokens) < 0 and lines:  # To skip it would leave a gap in a thread.
            break
        lines.append(line)
        listed.append(each)
    return ext.Content("Earlier in your conversations", lines, listed) if lines else None


def may_show(draft: ext.Draft, origin: str, source: str) -> bool:
    is_blocked = is_outside(origin) and contacts.level_of(draft.agent, origin) is Level.BLOCKED
    return not is_blocked and not draft.exposure.hides(origin, [source])


def _threads(draft: ext.Draft) -> Iterator[list[Utterance]]:
    """Yield the conversation with each who has written, and with each person who talks on."""
    agent, count = draft.agent, draft.settings[CONVERSATIONS].messages
    addressed = addressed_to(draft)
    writers: dict[str, Utterance] = {}
    for latest in (*addressed, *(said for said in draft.shown(TALK) if not said.chain)):
        writers.setdefault(latest.origin, latest)
    for latest in list(writers.values())[:_MOST_THREADS]:
        thread = history.behind(agent, latest, count)
        if latest in addressed:
            yield thread
            continue
        here = [each for each in thread if history.in_one_place(each, latest)]
        if any(e.origin == agent.name and latest.time - e.time < _STILL_TALKING for e in here):
            yield here


def _lead_up(draft: ext.Draft) -> list[Said]:
    """Return the posts just before a room's news, if the agent had a part in them.

    Peers who take turns in a room seldom use `reply_to`, since that wakes the other.
    """
    store, name, new = draft.agent.store, draft.agent.name, draft.shown(TALK)
    peers = [said for said in new if said.chain and said.origin != name]
    if not peers or is_outside((latest := max(peers, key=lambda said: said.id)).origin):
        return []
    recent = talk.latest(store, latest.place, 0, len(new) + _LEAD_UP, name)
    first = min(said.id for said in peers if said.place == latest.place)
    before = [
        said
        for said in recent
        if said.id < first
        and history.in_one_place(said, latest)
        and latest.time - said.time < _LEAD_UP_LASTS
        and not is_outside(said.origin)
    ][:_LEAD_UP]
    return before if any(said.origin == name for said in before) else []


def _in_turn(threads: Sequence[Sequence[Utterance]]) -> list[Utterance]:
    """Every thread's newest before any thread's second, so that a cut takes the oldest."""
    return [each for turn in zip_longest(*threads) for each in turn if each is not None]


def _sent_notes(draft: ext.Draft) -> list[Message]:
    """A note stays in the record as long as the entry of the wake that sent it."""
    whole, begun = tail.of(draft)
    if not (entries := begun or whole):
        return []
    return messages.notes_from(draft.agent.store, draft.agent.name, entries[-1].time, _SENT_NOTES)


def _line(draft: ext.Draft, said: Utterance, *, in_full: bool) -> ext.Line:
    if isinstance(said, Said):
        return line_of(draft, said, is_news=False)
    text, remark = clip(said.text, _SENT_NOTE_TOKENS), ""
    if in_full:
        text, remark = shortened(draft, said.text, said.origin)
    mine, theirs = voice.labels(draft)
    if said.origin == draft.agent.name:
        about = f"{mine}, note to {called(said.recipient)}"
    else:
        about = f"{theirs}, {called(said.origin)}'s earlier note to you"
    if messages.crossed(draft.agent.store, said.id):
        about += ", which crossed with the one before"
    label = f"{about}, {voice.when(draft, said.time)}{remark}:"
    return ext.Line(label, text, said.time + said.id, origin=said.origin, rests_on=[said.source])


def called(name: str) -> str:
    return "the operator" if name == OPERATOR else name


SECTION = ext.Section(EARLIER.section, ext.Place.RECORD, 30, _gather)
