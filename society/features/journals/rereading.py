"""The tool `read_journal`: entries by id, by words, by date, or the latest. It calls no model."""

from collections.abc import Iterable, Sequence
from functools import cache

from pydantic import Field

from habitat.life import tail
from habitat.memory import dates, words
from habitat.money import ledger
from habitat.money.ledger import dollars
from habitat.records import journal
from habitat.records.journal import Entry
from habitat.text import clip, estimate_tokens
from society import ext
from society.features.journals import citing, matching
from society.features.journals.settings import JOURNALS

NAME = "read_journal"
SEARCHED = 5_000
"""The most entries that one search reads, so that its work does not grow with the days."""
_HITS = 6
_EXCERPT_TOKENS = 150


class Reading(ext.Arguments):
    query: str = Field(
        "",
        max_length=300,
        description="Words, a date, or an id like Bo#12 for a whole entry. By default the latest.",
    )
    whose: str = Field("", max_length=60, description="By default all your peers'.")


def _read(draft: ext.Draft, wish: Reading) -> ext.Result:
    agent, fee = draft.agent, draft.settings[JOURNALS].fee
    if fee > (free := ledger.available(agent.store, agent.name) - draft.promised_micro_usd) and fee:
        raise ext.BadInput(f"It costs {dollars(fee)}, and you have {dollars(max(free, 0))}.")
    author = _readable(agent, agent.society.agent(wish.whose).name) if wish.whose else None
    bare = wish.query.removeprefix("#")
    is_number = bare.isdecimal() and len(bare) < 10 and (bare != wish.query or len(bare) != 4)
    ids = [(author, int(bare))] if author and is_number else list(citing.ids_in(agent, wish.query))
    text = _by_id(draft, ids) if ids else _search(draft, author, wish.query)
    if fee:
        _charge(draft, fee)
    return ext.Result(text, fee_micro_usd=fee)


def _readable(agent: ext.Agent, author: str) -> str:
    if not citing.may_read(agent, author):
        raise ext.BadInput(f"You may not read {author}'s journal.")
    return author


def _by_id(draft: ext.Draft, ids: Sequence[tuple[str, int]]) -> str:
    agent, entries = draft.agent, []
    for author, number in list(dict.fromkeys(ids))[:_HITS]:
        if (entry := journal.find(agent.store, _readable(agent, author), number)) is None:
            length = journal.length(agent.store, author)
            raise ext.BadInput(f"There is no {author}#{number}. That journal ends at #{length}.")
        entries.append(entry)
    lines = [_line(draft, entry, entry.text) for entry in entries if _admits(draft, entry)]
    return "\n".join(lines) or "This wake leaves that out, as it leads to a stranger's words."


def _search(draft: ext.Draft, author: str | None, query: str) -> str:
    agent = draft.agent
    authors = (author,) if author else agent.peers_read
    periods = dates.periods(query, agent.clock.now(), agent.society.zone)
    wanted = dict.fromkeys(words.terms(query), 1.0)
    limit = SEARCHED if wanted else _HITS
    dated = [
        entry
        for period in periods
        for entry in journal.newest(agent.store, agent.name, authors, limit // len(periods), period)
    ]
    # What looks like a date may be a topic, as in "the flood of 1953".
    entries = list(dict.fromkeys(dated)) or journal.newest(agent.store, agent.name, authors, limit)
    scores = matching.scores(agent.store, entries, wanted)
    ranked = sorted(zip(scores, entries, strict=True), key=lambda s: (-round(s[0], 6), -s[1].time))
    found = [entry for score, entry in ranked if score or dated or not wanted]
    found = [entry for entry in found if not draft.exposure.hides("", [entry.id])]
    hits = sorted((e for e in found[:_HITS] if _admits(draft, e)), key=lambda entry: entry.time)
    lines = [_line(draft, entry, _excerpt(entry.text, wanted)) for entry in hits]
    if not hits:
        lines.append("No entry has those words." if wanted else "There are no entries.")
    elif len(found) > len(hits):
        lines.append(f"({len(found) - len(hits):,} more match, as well or less well.)")
    if len(entries) >= SEARCHED:
        lines.append(f"(Only the newest {SEARCHED:,} were searched. Give whose, or a date.)")
    return "\n".join(lines)


def _excerpt(text: str, wanted: Iterable[str]) -> str:
    """Return a long entry from the sentence that matches best, marked where it is cut."""
    if estimate_tokens(text) <= _EXCERPT_TOKENS:
        return text
    terms = set(wanted)
    best = max(words.sentences(text), key=lambda each: len(terms.intersection(words.terms(each))))
    start = max(text.find(best), 0)
    return "…" * bool(start) + clip(text[start:], _EXCERPT_TOKENS)


def _admits(draft: ext.Draft, entry: Entry) -> bool:
    return draft.exposure.admits(entry.text, "", [entry.id])


def _line(draft: ext.Draft, entry: Entry, text: str) -> str:
    remark = "" if text == entry.text else " (in part; its id gives the whole)"
    return f"{citing.label(draft, entry, remark)} {ext.quote(text)}"


def _charge(draft: ext.Draft, fee: int) -> None:
    """The fee commits with the wake, since a wake that is resumed makes its reads again."""
    name = draft.agent.name
    draft.promised_micro_usd += fee

    def pay(txn: ext.Txn) -> None:
        if paid := min(fee, ledger.available(txn, name)):
            ledger.move(txn, ledger.PostingKind.FEE, name, ledger.WORLD, paid, NAME)

    draft.effects.append(pay)


def _has_any(draft: ext.Draft) -> bool:
    """Whether a peer has written, or the prompt shortens an entry. Otherwise `recall` serves."""
    agent = draft.agent
    peers = agent.peers_read
    for peer in agent.society.agents if peers is None else peers:
        if peer != agent.name and journal.length(agent.store, peer):
            return True
    return bool(tail.of(draft).begun)


@cache
def tool(fee: int) -> ext.Tool:
    about = "Search your journal or your peers'. Cite entries anywhere by id."
    about += f" Each use costs {dollars(fee)}." if fee else ""
    return ext.Tool.of(
        NAME,
        about,
        ext.Effect.READING,
        Reading,
        _read,
        usable=_has_any,
        roomy=["query", "whose"],
        rare=True,
    )
