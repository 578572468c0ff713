"""The sections that every agent's prompt has."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from actors.time import MINUTE, Instant, spell
from habitat import sources
from habitat.agent import pages, shown
from habitat.agent.draft import Draft
from habitat.agent.news import as_item, percept_section
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.vitals import Vitals, vitals_of
from habitat.agent.voice import Voice, day_and_time, spoken
from habitat.life import reader, tail
from habitat.life.situation import QUESTION, Situation
from habitat.life.tools import files
from habitat.model.bounds import whole
from habitat.money import earnings, ledger
from habitat.money.ledger import dollars
from habitat.prompts import Prompt
from habitat.records import distrust, documents, goals, journal, percepts, workspace
from habitat.records.life import RHYTHM, Rhythm
from habitat.store.db import Cache
from habitat.store.state import EVERYONE
from habitat.text import clip, estimate_tokens, quote

REPLY = Prompt("habitat.life", "reply")

_UNPROMPTED = ("heartbeat", "catch-up", "revival", "play")
"""The triggers that name nothing that came for the agent."""
_ON_TIME = 5 * MINUTE
_FILES_LISTED = 30
_SHORT_NOTE_TOKENS = 150
_SOUL_RECALLED_TOKENS, _NOTE_RECALLED_TOKENS = 50, 40
_LAST_SHOWN = Cache[dict[tuple[str, bool], tuple[Voice, dict[int, Line]]]](lambda _: {})
"""By agent and by whether they are whole: the lines of its own entries, by number."""


@dataclass
class Caller:
    """The person who waits for an answer in this wake. A small model is asked to answer them."""

    name_and_words: str = ""


@lru_cache(maxsize=1_024)  # Each entry is shown to many readers.
def _peers_line(entry: journal.Entry, voice: Voice) -> Line:
    manner = "journal" if voice.zone is None else f"journal #{entry.number}"
    return Line(voice.before(entry.agent, manner, entry.time), entry.text, entry.time, [entry.id])


def _own_line(entry: journal.Entry, voice: Voice, whole: bool) -> Line:
    label, text = voice.before(None, "", entry.time), entry.text
    if not whole and (text := tail.start_of(text)) != entry.text:
        label = f"{label[:-1]}, start of {entry.id}:"
    return Line(label, text, entry.time, rests_on=[entry.id])


def _own_lines(draft: Draft, entries: Sequence[journal.Entry], *, whole: bool) -> list[Line]:
    """Most of them were in its last prompt."""
    voice, last, key = Voice.of(draft), _LAST_SHOWN.of(draft.agent.store), (draft.agent.name, whole)
    before = last[key][1] if key in last and last[key][0] == voice else {}
    lines = {e.number: before.get(e.number) or _own_line(e, voice, whole) for e in entries}
    last[key] = voice, lines
    return _naming_strangers(draft, entries, list(lines.values()))


def _naming_strangers(
    draft: Draft, entries: Sequence[journal.Entry], lines: list[Line]
) -> list[Line]:
    for index, entry in enumerate(entries if draft.exposure.is_possible else ()):
        if stranger := distrust.heard_in(draft.agent.store, entry, distrust.DistrustKind.QUOTED):
            label = f"{lines[index].text[:-1]}, repeating words of {quote(stranger)}:"
            lines[index] = replace(lines[index], text=label)
    return lines


def document(path: str, heading: str, *, shared: bool = False) -> Callable[[Draft], Content | None]:
    def gather(draft: Draft) -> Content | None:
        owner = EVERYONE if shared else draft.agent.name
        if (text := documents.read(draft.agent.store, owner, path)) and (text := text.strip()):
            return Content(heading, [Line(text)], text)
        return None

    return gather


def second_hand(draft: Draft, text: str, rests_on: Sequence[str], mark: str = "") -> Line:
    """Return a line of the agent's own, quoted and marked if written after reading a stranger."""
    if rests_on and (stranger := draft.exposure.distrust.behind(rests_on)):
        return Line(f"{mark}(After reading {quote(stranger)})", text, rests_on=rests_on)
    return Line(mark + text)


def _carry_forward(draft: Draft) -> Content | None:
    path = documents.CARRY_FORWARD
    if not (text := (documents.read(draft.agent.store, draft.agent.name, path) or "").strip()):
        return None
    line = second_hand(draft, text, draft.behind(path))
    return Content("What you left for yourself", [line], text)


def _goals(draft: Draft) -> Content | None:
    current = goals.current(draft.agent.store, draft.agent.name)
    if not current:
        return None
    # In a small prompt each is cut alike, so that none drops out of sight.
    room = 60 if draft.engine.small else 1_000
    lines = [Line(f"- {goal.title}: {goal.progress}"[:room]) for goal in current]
    if draft.exposure.is_possible:
        for line, goal in zip(lines, current, strict=True):
            line.rests_on = [f"goal:{goal.id}"]
    return Content("Your goals, and how far you are", lines, current)


def _workspace(draft: Draft) -> Content | None:
    if not (paths := files.listed(draft)):
        return None
    names = list(map(workspace.name_of, paths))
    more = f", and {len(names) - _FILES_LISTED} more" if len(names) > _FILES_LISTED else ""
    return Content("Your files", [Line(", ".join(names[:_FILES_LISTED]) + more)], names)


def _earlier_entries(draft: Draft) -> Content | None:
    if not (entries := tail.of(draft).begun):
        return None
    return Content("Earlier in your journal", _own_lines(draft, entries, whole=False))


def _journal(draft: Draft) -> Content | None:
    if not (entries := tail.of(draft).whole):
        return None
    return Content("Your journal", _own_lines(draft, entries, whole=True), entries)


def _peers(draft: Draft) -> Content | None:
    agent = draft.agent
    reading = reader.gathered(agent.store, agent.name)
    if not reading.positions:
        return None
    entries = journal.at_positions(agent.store, reading.positions)
    if draft.exposure.hides(rests_on=[entry.id for entry in entries]):
        return None  # One cursor covers them all, so they wait together for the next wake.
    draft.effects.append(partial(reader.mark_read, agent=agent.name, reading=reading))

    def left_out(unshown: Sequence[Line]) -> str:
        counts = reading.left_out
        if unshown:
            counts = Counter(entry.agent for entry in entries[-len(unshown) :]) + Counter(counts)
        return reader.describe_left_out(counts, draft.engine.small)

    voice = Voice.of(draft)
    lines = _naming_strangers(draft, entries, [_peers_line(entry, voice) for entry in entries])
    return Content("Your peers' journals", lines, entries, left_out)


def _note(draft: Draft, note: percepts.Percept) -> tuple[str, str | None]:
    origin = "the operator" if note.origin == sources.OPERATOR else note.origin
    _, remark = shortened(draft, note.text, note.origin)
    return spoken(draft, origin, f"note to you{remark}", note.time), note.text


def shortened(draft: Draft, text: str, origin: str) -> tuple[str, str]:
    """The start of a long text, and a remark on where to read the whole."""
    prompt_tokens = draft.settings.wake.prompt_tokens or draft.engine.prompt_tokens
    if estimate_tokens(text) <= (most := max(prompt_tokens // 10, _SHORT_NOTE_TOKENS)):
        return text, ""
    result = pages.keep(draft, pages.cut(draft, text, origin))
    return clip(text, most), f" (if cut, {pages.TOOL} has it whole as result {result})"


def _why_now(trigger: str, rhythm: Rhythm, last: Instant, now: Instant) -> str:
    """Return why a sleep was not as long as the agent's interval, as the end of a sentence."""
    if trigger == percepts.FROM_OPERATOR:
        return ", until a note from the operator woke you"
    if trigger not in _UNPROMPTED:
        return f", until {'an' if trigger[0] in 'aeiou' else 'a'} {trigger} woke you"
    late = now - last - (rhythm.once or rhythm.interval)
    if late > _ON_TIME:
        return ", since you could not be woken sooner"
    return ", as you asked for that once" if rhythm.once and late >= 0 else ""


def _now(draft: Draft) -> Content:
    agent, small, situation = draft.agent, draft.engine.small, Situation.of(draft)
    now, rhythm = agent.clock.now(), RHYTHM.get(agent.store, agent.name)
    felt = vitals_of(agent.store, draft.settings, now)
    time = f"It is {day_and_time(now, agent.society.zone, '%A' if small else '%A %d %B %Y,')}."
    last = rhythm.began or rhythm.last_wake
    if last is None:
        time += " This is your first wake."
    else:
        why = "" if small else _why_now(draft.trigger, rhythm, last, now)
        time += f" You slept {spell(now - last)}{why}."
    if situation.chooses_its_sleep and not small:
        time += f" Your interval is {spell(rhythm.interval)}."
    money = f"You have {dollars(felt.balance)}"
    if felt.days_left is not None and not situation.is_a_player:
        money += f", enough for {felt.days_left:,.{0 if felt.days_left >= 10 else 1}f} days"
    money += "."
    if not small:
        money += _takings(draft, now) if situation.is_a_player else _rates(felt)
    if last is not None:
        money += f" Your last wake cost {dollars(rhythm.last_cost)}."
    return Content("Now", [Line(time), Line(money)], felt)


def _rates(felt: Vitals) -> str:
    told = f" You get {dollars(felt.income)} a day." if felt.income else ""
    if felt.burn:
        told = f" You get {dollars(felt.income)} a day and spend about {dollars(felt.burn)}"
        told += ", counting your mind's reviewing and remembering between wakes."
    if felt.earnings:
        told += f" You have lately earned {dollars(felt.earnings)} a day."
    return told


def _takings(draft: Draft, now: Instant) -> str:
    """Return sums, and no rates: a game sets the pace of a player's wakes, fees and earnings."""
    store, name, budget = draft.agent.store, draft.agent.name, draft.settings.budget
    told = ""
    if recent := ledger.recent_inference(store, name):
        spent, since = recent
        earned, fees = earnings.dealings_since(store, name, since - 1)
        told += f" In the last {spell(now - since)} you earned {dollars(earned)}, and paid"
        told += f" {dollars(fees)} in fees and" * bool(fees) + f" {dollars(spent)} for thinking."
    if budget.daily_income:
        told += f" Each day you are given {dollars(budget.daily_income)}."
    if budget.daily_upkeep:
        told += f" Each day you pay {dollars(budget.daily_upkeep)} for upkeep."
    return told


def _question(draft: Draft) -> Content:
    situation = Situation.of(draft)
    if situation.question:
        return situation.question
    # A small model heeds what it has read last, so it is told again who it is, and who waits.
    soul, caller = _start_of(draft.shown(shown.SOUL)), draft.state(Caller).name_and_words
    if not caller and (notes := draft.shown(shown.OPERATOR_NOTES)):
        caller = f"the operator: {quote(clip(notes[0].text, _NOTE_RECALLED_TOKENS))}"
    if caller:
        return Content("", [situation.line(REPLY, soul=soul, other=caller)])
    return Content("", [situation.line(QUESTION, soul=soul)])


def _start_of(soul: str) -> str:
    prose = " ".join(line for line in soul.splitlines() if line and not line.startswith("#"))
    start = clip(prose, _SOUL_RECALLED_TOKENS)
    return start if start == prose else whole(start.removesuffix("…"))


def _stable(name: str, share: int, gather: Callable[[Draft], Content | None]) -> Section:
    return Section(name, Place.STABLE, share, gather)


SECTIONS = (
    _stable("how", 30, lambda draft: Situation.of(draft).how),
    _stable("frame", 30, lambda draft: Situation.of(draft).frame),
    _stable(shown.SOUL.section, 25, document(documents.SOUL, "Your SOUL")),
    _stable("identity", 12, document(documents.IDENTITY, "Your IDENTITY")),
    _stable("doctrine", 8, document(documents.DOCTRINE, "Shared rules", shared=True)),
    _stable(
        "working memory", 12, document(documents.WORKING_MEMORY, "The operator's standing notes")
    ),
    _stable("policy", 12, document(documents.POLICY, "Your POLICY")),
    Section("earlier entries", Place.RECORD, 5, _earlier_entries),
    Section(shown.JOURNAL.section, Place.RECORD, 15, _journal),
    Section(shown.PEERS.section, Place.RECORD, 20, _peers),
    percept_section(
        shown.PEER_NOTES.section,
        Place.RECORD,
        20,
        percepts.NOTE,
        "Notes from peers",
        _note,
        precedence=10,
    ),
    percept_section(
        shown.OPERATOR_NOTES.section,
        Place.RECORD,
        40,
        percepts.FROM_OPERATOR,
        "Notes from the operator",
        _note,
        precedence=30,
    ),
    Section(shown.CARRY_FORWARD.section, Place.FRESH, 12, _carry_forward),
    Section(shown.GOALS.section, Place.FRESH, 60, _goals),
    percept_section("notices", Place.FRESH, 10, percepts.NOTICE, "Notices", as_item),
    Section("workspace", Place.FRESH, 3, _workspace),
    Section("now", Place.CLOSING, 60, _now),
    Section("question", Place.CLOSING, 80, _question),
)
