"""The memory's part of a wake's prompt: what is to be tested, and what bears on this wake."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice
from operator import attrgetter

from actors.time import HOUR, Instant, spell
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.shown import CARRY_FORWARD, GOALS, JOURNAL, PEER_NOTES, PEERS, Shown
from habitat.memory import beliefs, deeds, earlier, graph, searching, wording, words
from habitat.memory.catalog import Catalog
from habitat.memory.graph import Memory, MemoryKind, Relation
from habitat.memory.in_sight import InSight, all_fit
from habitat.memory.keeper import KEPT_THROUGH
from habitat.memory.recall import QUICK, THOROUGH, Search
from habitat.memory.settings import MEMORY
from habitat.records.life import RHYTHM
from habitat.records.percepts import Percept
from habitat.sources import OPERATOR
from habitat.store.db import Txn
from habitat.store.state import Slot

TITLE = "What you remember"
HEADING = f"{TITLE} (none of it is news)"
_SHOWN = Shown[Sequence[Memory]]("memory", ())

_RETESTS_SHOWN = Slot[Mapping[int, Instant]]("retests shown", dict[int, int], {})
_TOKENS_PER_MEMORY = 100
_CUE_CHARACTERS = 400
_CONFLICTS = 2
_FALL_OFF = 5.0
"""A memory that scores this far under the best is not worth its tokens."""
_UNFAMILIAR = 0.5
_FEW = 40
"""To a memory this small, nearly every word is unfamiliar."""
_SAME = 0.8
_PASSED_OVER = 40
"""Hits that may be left out before the section goes short. The best are often in sight."""
_OF_THE_MEMORY, _OF_A_SENTENCE = 0.3, 0.5
_BYGONES = MemoryKind.ENTRY, MemoryKind.EPISODIC
_text = attrgetter("text")


class _Whole(Line):
    def clipped(self, tokens: int) -> str:
        """Return nothing: half a memory may say the opposite of the whole."""
        return ""


_Offer = tuple[Line, Sequence[Memory]]


def _offer(text: str, *memories: Memory) -> _Offer:
    names = [memory.name for memory in memories]
    origin = max((memory.origin for memory in memories), key=graph.is_outside)
    return _Whole(f"- {text}", origin=origin, rests_on=names), memories


@lru_cache(maxsize=4_096)  # One wake recalls much of what the last did.
def _as_recalled(memory: Memory) -> _Offer:
    return _offer(wording.line(memory), memory)


def _as_offers(draft: Draft, cues: Sequence[str], recalled: Sequence[Memory]) -> list[_Offer]:
    """Return a line for each memory. An earlier entry has its updates in the same line.

    That line goes ahead of an update's own, which is then shown only if the longer does not fit.
    """
    offers = [_as_recalled(memory) for memory in recalled if not memory.is_earlier]
    for entry in (memory for memory in recalled if memory.is_earlier and not draft.engine.small):
        updates = earlier.updates(draft.agent.store, entry)
        if _is_wanted_for_the_rest(entry, updates, cues):
            group = entry, *(update.belief for update in updates)
            place = next((n for n, (_, held) in enumerate(offers) if held[0] in group), len(offers))
            offers.insert(place, _offer(wording.with_updates(entry, updates), *group))
    return offers


def _is_wanted_for_the_rest(
    entry: Memory, updates: Sequence[earlier.Update], cues: Sequence[str]
) -> bool:
    """Return whether the cues touch more of an entry than its mistake, which is not rehearsed."""
    corrections = " ".join(update.belief.text for update in updates if update.is_correction)
    rest = (part for part in words.sentences(entry.text) if not words.overlap(part, corrections))
    return not corrections or any(words.overlap(part, cue) for part in rest for cue in cues)


async def gather(draft: Draft) -> Content | None:
    agent, news = draft.agent, _news(draft)
    asked = [p.text for p in news if p.origin == OPERATOR or graph.is_outside(p.origin)]
    searching.take_in(agent)
    catalog = Catalog.of(agent.store, agent.name)
    looks = bool(news) or _is_time_to_look_back(agent, catalog)
    has_conflicts = graph.has_link(agent.store, agent.name, Relation.CONTRADICTS)
    if not (looks or has_conflicts or catalog.cannots) or not (room := _room(draft, bool(asked))):
        return None
    cues: list[str] = []
    recalled: list[Memory] = []
    if looks:
        cues, limit = asked or _routine_cues(draft, news), max(room // _TOKENS_PER_MEMORY, 3)
        through = None if news else _kept_through(agent)
        recalled = await _recall(draft, cues, limit, through, is_asked=bool(asked))
    if recalled and draft.exposure.is_quiet:
        recalled = [m for m in recalled if not draft.exposure.hides(m.origin, [m.name])]
    conflicts = _conflicts(draft, recalled) if has_conflicts else ()
    offered = [*conflicts, *_retests(draft), *_as_offers(draft, cues, recalled)]
    lines: list[Line] = []
    shown: list[Memory] = []
    for line, memories in offered:
        if line.tokens <= room and _adds_to(shown, memories):
            lines.append(line)
            shown += memories
            room -= line.tokens
    return Content(HEADING, lines, shown) if lines else None


def surely_shown(draft: Draft) -> Sequence[Memory]:
    """Return the memories in this wake's section, unless it may have been cut to fit."""
    is_whole = not draft.engine.small and all_fit(draft.lines, _prompt_tokens(draft))
    return draft.shown(_SHOWN) if is_whole else ()


def in_sight(draft: Draft) -> InSight:
    return InSight(draft.agent.store, draft.agent.name, draft.lines, _prompt_tokens(draft))


def _is_time_to_look_back(agent: Agent, catalog: Catalog) -> bool:
    """Return whether this is the agent's first wake in this hour, and it has something to see.

    With no news, one that wakes every few minutes would pay for the same memories each time.
    """
    last = RHYTHM.get(agent.store, agent.name).last_wake
    if last is not None and last // HOUR == agent.clock.now() // HOUR:
        return False
    through = _kept_through(agent)
    return catalog.size > 0 if through is None else catalog.last_notable > through


def _kept_through(agent: Agent) -> int | None:
    """Return how far the keeper has read, if a look back can go by what it chose to keep.

    What it passes over is mostly noise by the next day, such as old balances.
    """
    return KEPT_THROUGH.get(agent.store, agent.name) if searching.has_a_full_keeper(agent) else None


def _room(draft: Draft, is_asked: bool) -> int:
    """Return the tokens that the memory section may take.

    No provider can cache this section, so it is kept short unless someone wants an answer.
    """
    if (chosen := draft.agent.settings[MEMORY].prompt_tokens) is not None:
        return chosen
    prompt = _prompt_tokens(draft)
    return prompt // 6 if is_asked else max(prompt // 20, min(prompt // 8, _TOKENS_PER_MEMORY))


def _prompt_tokens(draft: Draft) -> int:
    return draft.agent.settings.wake.prompt_tokens or draft.engine.prompt_tokens


def _news(draft: Draft) -> list[Percept]:
    news: list[Percept] = []
    for fact in draft.facts.values():
        if isinstance(fact, list) and fact and isinstance(fact[0], Percept):
            news += fact[:3]
    return news


def _routine_cues(draft: Draft, news: Sequence[Percept]) -> list[str]:
    last_entry = [] if draft.shown(PEER_NOTES) else draft.shown(JOURNAL)[:1]
    return [
        *map(_text, [*news, *last_entry]),
        draft.shown(CARRY_FORWARD),
        *map(_text, draft.shown(PEERS)[:1]),
        *(goal.title for goal in draft.shown(GOALS)[:2]),
    ]


async def _recall(
    draft: Draft, cues: Sequence[str], limit: int, kept_through: int | None, *, is_asked: bool
) -> list[Memory]:
    """Return the memories that bear on these cues.

    Embedding takes time, so it is done only when the cue has words that no memory holds.
    """
    cue = "\n".join([text[:_CUE_CHARACTERS] for text in cues]).strip() or draft.agent.settings.spine
    # The rarest words of the last entry would only find that entry, which is in sight.
    last = [entry.time for entry in draft.shown(JOURNAL)[:1] if entry.text in cues]
    search = searching.begin(draft.agent, cue, THOROUGH if is_asked else QUICK, *last)
    search.kept_through = kept_through
    is_grown = search.size > _FEW
    unfamiliar = search.unknown_share > (0 if is_asked else _UNFAMILIAR if is_grown else 1)
    if is_asked or (unfamiliar and kept_through is None):
        search.read = searching.read_by(draft.agent)
    probe = await searching.probe(draft.agent, search) if unfamiliar else None
    on_the_page: InSight | None = None
    by_words_alone = not is_asked and probe is None
    recalled: list[Memory] = []
    floor = -math.inf
    most = limit + _PASSED_OVER
    for memory, score in islice(search.hits(most, probe), most):
        is_stray = by_words_alone and not _bears_on(memory, search)
        if is_stray or deeds.is_deed(memory):
            continue
        if (on_the_page := on_the_page or in_sight(draft)).shows(memory):
            continue
        floor = floor if recalled else score - _FALL_OFF
        if score > floor:
            recalled.append(memory)
        if len(recalled) == limit or score <= floor:
            break
    return recalled


def _bears_on(memory: Memory, search: Search) -> bool:
    """Return whether a memory has more to do with a routine wake than a stray word.

    What is past must share much of its own words, or of one sentence of the cue. Else whatever
    matter is oldest and longest would fill the section, as it holds the most words.
    """
    if memory.kind not in _BYGONES or memory.id in search.in_place_of:
        return True
    held = words.terms(memory.text)
    if len(shared := set(search.query.terms).intersection(held)) >= _OF_THE_MEMORY * len(held):
        return True
    return len(shared) > 1 and any(
        len(shared.intersection(terms)) >= max(_OF_A_SENTENCE * len(terms), 2)
        for terms in map(words.terms, words.sentences(search.query.text))
    )


def _conflicts(draft: Draft, recalled: Sequence[Memory]) -> Iterator[_Offer]:
    """Yield the conflicts that are new, and those of which either side is recalled."""
    agent = draft.agent
    new_since = agent.clock.now() - agent.settings[MEMORY].retest_after
    pairs = [
        (first, second)
        for first, second in beliefs.conflicts(agent.store, agent.name)
        if max(first.time, second.time) > new_since or first in recalled or second in recalled
    ]
    for first, second in pairs[:_CONFLICTS]:
        both = f"{wording.line(first)} against {wording.line(second)}"
        yield _offer(f"A conflict, to test for yourself: {both}", first, second)


def _retests(draft: Draft) -> Iterator[_Offer]:
    """Yield the longest untested "cannot". Once shown, it rests for as long again."""
    agent = draft.agent
    now, rest = agent.clock.now(), agent.settings[MEMORY].retest_after
    if not (cannots := Catalog.of(agent.store, agent.name).cannots):
        return
    shown = _RETESTS_SHOWN.get(agent.store, agent.name)
    oldest = min((max(at, shown.get(id, 0)), id) for id, at in cannots.items())
    if now - oldest[0] >= rest:
        belief = graph.get(agent.store, oldest[1])
        text = f"Untested for {spell(now - belief.since)}; try it again: {wording.line(belief)}"
        # It commits whether or not the line fits: one that never does must not block the others.
        draft.effects.append(partial(_mark_shown, agent=agent.name, belief=belief.id))
        yield _offer(text, belief)


def _mark_shown(txn: Txn, agent: str, belief: int) -> None:
    cannots = Catalog.of(txn, agent).cannots
    earlier = {id: at for id, at in _RETESTS_SHOWN.get(txn, agent).items() if id in cannots}
    _RETESTS_SHOWN.set(txn, agent, earlier | {belief: txn.time})


def _adds_to(shown: Sequence[Memory], memories: Sequence[Memory]) -> bool:
    """Return whether any of the memories says something that those shown do not."""
    for memory in memories:
        source = memory.first_source
        for other in shown:
            if other.first_source == source and (
                other.id == memory.id or words.overlap(memory.text, other.text) >= _SAME
            ):
                break
        else:
            return True
    return False


SECTION = Section(_SHOWN.section, Place.FRESH, 20, gather)
