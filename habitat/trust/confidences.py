"""What was told in private, and whether a call would repeat it to someone else.

That is the operator's notes, standing ones and those with an answer too, and direct messages. Those
to any agent of the home count, since a peer may have read of them in a journal.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from habitat.agent.context import Agent, Society
from habitat.agent.tool import Step
from habitat.approvals import petitions
from habitat.memory import words
from habitat.model.replies import parse_object
from habitat.records import documents, talk
from habitat.sources import OPERATOR, is_outside
from habitat.store.db import Cache, Db

_SPEECH = ("post", "publish", "note", "chat", "warn", "claim_bounty", "read_web", "write_library")
_ADDRESSING = ("to", "room", "reply_to", "kind", "contact", "bounty")
_RUN = 3
"""Words that carry meaning, side by side in any order."""
_SHORTEST_CODE = 4
_LONGEST_SHORT_SENTENCE = 8
_CODE = re.compile(r"(?!(?:19|20)\d\d$).*\d")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]{1,3}(?=\d)")
_LINK = re.compile(r"\w\.\w")
_NAMES_A_SECRET = re.compile(
    r"\b(?:secret|pass ?(?:word|phrase)|\w*code|pin|token|key|word)\b"
    r"[^.:=]{0,30}?(?:\bis\b|[:=])(.*)",
    re.IGNORECASE,
)
_SAYS_IT_IS_PRIVATE = re.compile(r"\b(?:secret|private|confiden\w+|between us)\b", re.IGNORECASE)
_SMALL_TALK = """
hello hi hey good morning afternoon evening night day today tomorrow now thank thanks please welcome
sorry yes ok okay fine well nice great glad much see soon later bye goodbye know think like tell
never ever keep anyone anybody nobody one share
"""

_Mark = str | frozenset[str]


_INDEXES = Cache[dict[frozenset[str], "_Index"]](lambda _: {})


@dataclass(slots=True)
class _Index:
    """It reads each text once, and holds them all, so that no flood pushes an old one out."""

    tellers: dict[_Mark, set[str]] = field(default_factory=dict)
    links: set[str] = field(default_factory=set)
    message: int = 0
    document: int = 0
    answered: int = 0

    def catch_up(self, db: Db, common: frozenset[str]) -> None:
        told = db.rows(
            "SELECT origin, text FROM messages WHERE id > ?1 AND iif(channel IS NULL,"
            " origin = ?2, party IS NOT NULL AND party != origin)"
            " UNION ALL SELECT ?2, text FROM documents WHERE id > ?3 AND path = ?4",
            *(self.message, OPERATOR, self.document, documents.WORKING_MEMORY),
        )
        told += [(OPERATOR, note) for _, note in petitions.operators_notes(db, self.answered)]
        self.answered = db.value("SELECT max(txn) FROM moments") or 0
        self.message = db.value("SELECT max(id) FROM messages") or 0
        self.document = db.value("SELECT max(id) FROM documents") or 0
        for teller, text in told:
            self.links.update(map(_bare, filter(_LINK.search, (text or "").split())))
            for mark in _marks_of_a_confidence(words.as_seen(text or ""), common):
                self.tellers.setdefault(mark, set()).add(teller)


def repeated_by(agent: Agent, step: Step) -> str:
    """Whose private words the call would give away, in a phrase; or ""."""
    name = step.call.name
    if name not in _SPEECH:
        return ""
    db, given = agent.store, parse_object(step.call.arguments)
    if (listener := _sole_listener(db, name, given)) == OPERATOR:
        return ""
    said = " ".join(str(value) for key, value in given.items() if key not in _ADDRESSING)
    if name == "read_web" and _bare(said) in _index(agent.society).links:  # It was given for that.
        return ""
    others = tellers(agent.society, said) - {listener}
    if OPERATOR in others:
        return "what the operator wrote in private"
    return "a direct message" if others else ""


def tellers(society: Society, said: str) -> set[str]:
    """Return the origins whose private words a text repeats."""
    index, common = _index(society), _common(tuple(society.agents))
    spellings = {said := unquote(said), words.as_seen(said)}
    marks = (mark for spelling in spellings for mark in _marks_of_speech(spelling, common))
    return {teller for mark in marks for teller in index.tellers.get(mark, ())}


def _index(society: Society) -> _Index:
    common = _common(tuple(society.agents))
    index = _INDEXES.of(society.store).setdefault(common, _Index())
    index.catch_up(society.store, common)
    return index


def _sole_listener(db: Db, tool: str, given: dict[str, Any]) -> str | None:
    """To whom a call speaks in private. Their own words are no secret from them."""
    if tool == "note":
        return OPERATOR if str(given["to"]).casefold().removeprefix("the ") == OPERATOR else None
    reply_to = given.get("reply_to") if tool == "post" else None
    said = talk.find(db, reply_to) if isinstance(reply_to, int) else None
    while said and said.party and said.origin != OPERATOR and not is_outside(said.origin):
        said = talk.find(db, said.reply_to)
    return said.origin if said and said.party else None


def _bare(link: str) -> str:
    return link.split("://", 1)[-1].strip("<>()\"'.,;:!?/")


@lru_cache(maxsize=8)
def _common(names: tuple[str, ...]) -> frozenset[str]:
    """The terms that give nothing away."""
    plain = (name.rstrip("0123456789") for name in names)
    return frozenset(words.terms(" ".join([_SMALL_TALK, *plain])))


def _marks_of_a_confidence(text: str, common: frozenset[str]) -> Iterator[_Mark]:
    yield from _runs(_terms(text, common), _RUN)
    yield from _codes(text)
    for sentence in words.sentences(text):
        terms = _terms(sentence, common)
        if (named := _NAMES_A_SECRET.search(sentence)) and len(it := _terms(named[1], common)) == 1:
            yield it[0]
        if len(terms) == 2 or _SAYS_IT_IS_PRIVATE.search(sentence):
            yield from _runs(terms, 2)
        elif (
            len(terms) == 1
            and _RUN <= len(plain := words.split(sentence)) <= _LONGEST_SHORT_SENTENCE
        ):
            yield " ".join(plain)


def _marks_of_speech(text: str, common: frozenset[str]) -> Iterator[_Mark]:
    terms, plain = _terms(text, common), words.split(text)
    yield from (*terms, *_codes(text))
    yield from (*_runs(terms, 2), *_runs(terms, _RUN))
    for length in range(_RUN, _LONGEST_SHORT_SENTENCE + 1):
        yield from (" ".join(plain[at : at + length]) for at in range(len(plain) - length + 1))


def _terms(text: str, common: frozenset[str]) -> list[str]:
    stems = (stem for word in words.meaningful(text) for stem in words.terms(word)[:1])
    return [stem for stem in stems if stem not in common]


def _runs(terms: list[str], length: int) -> Iterator[frozenset[str]]:
    runs = (frozenset(terms[at : at + length]) for at in range(len(terms) - length + 1))
    return (run for run in runs if len(run) == length)


def _codes(text: str) -> Iterator[str]:
    """Words with a digit, but for years, however their digits are spaced."""
    spellings = words.split(f"{text}\n.\n.\n{_BETWEEN_DIGITS.sub('', text)}")
    return (word for word in spellings if len(word) >= _SHORTEST_CODE and _CODE.match(word))
