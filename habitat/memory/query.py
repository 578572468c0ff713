"""A query, read for its keywords, the speakers that it names and the days that it names."""

import re
from dataclasses import dataclass
from datetime import UTC, tzinfo

from actors.time import Instant
from habitat.memory import dates, traits, words
from habitat.memory.catalog import Catalog

LONGEST = 10_000
"""Characters of a query that are read."""


@dataclass(frozen=True, slots=True)
class Query:
    topic: str
    """The text without the speakers' names, which say who and not what."""
    terms: list[str]
    names: list[str]
    """The terms of those names."""
    speakers: list[int]
    """In the order named."""
    periods: list[dates.Period]
    asks_time: bool


def read(catalog: Catalog, text: str, now: Instant, zone: tzinfo = UTC) -> Query:
    text = text[:LONGEST]
    terms = list(words.terms(text))
    speakers, named = _speakers(catalog, text)
    names = list(words.terms(" ".join(named)))
    topic = text
    if others := [term for term in terms if term not in names]:
        terms = others
        if named:
            topic = re.sub(
                r"(\w+)(?:['’]s\b)?", lambda at: "" if words.fold(at[1]) in named else at[0], text
            )
    else:
        names = []
    periods = dates.periods(text, now, zone)
    return Query(topic, terms, names, speakers, periods, traits.asks_time(text))


def _speakers(catalog: Catalog, text: str) -> tuple[list[int], list[str]]:
    """A word that several speakers share counts for those of whose names the most was said."""
    known = catalog.speakers_by_term
    named = [word for word in words.meaningful(text) if word in known]
    said = [speaker for word in named for speaker in known[word][:50]]
    speakers: list[int] = []
    for word in named:
        most = max(map(said.count, known[word][:50]))
        speakers += [speaker for speaker in known[word][:50] if said.count(speaker) == most]
    return list(dict.fromkeys(speakers)), named
